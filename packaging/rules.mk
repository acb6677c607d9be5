# make install    the C and C++ library; takes PREFIX, DESTDIR, LIBDIR and INCLUDEDIR
# make uninstall  with the same variables

.PHONY: install uninstall test-install-c
test-install: test-install-c

# Variables from the command line reach the script through its environment.
install uninstall: export PREFIX ?= /usr/local

install: build/libohbf.so build/libohbf.a
	VERSION=$(VERSION) sh packaging/install.sh install

uninstall:
	VERSION=$(VERSION) sh packaging/install.sh uninstall

test-install-c: build/libohbf.so build/libohbf.a
	MAKE='$(MAKE)' CC='$(CC)' CXX='$(CXX)' sh packaging/tests/test.sh $(VERSION)
