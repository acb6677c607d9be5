# make install    the C and C++ library; takes PREFIX, DESTDIR, LIBDIR and INCLUDEDIR
# make uninstall  with the same variables

.PHONY: install uninstall

# Variables from the command line reach the script through its environment.
install uninstall: export PREFIX ?= /usr/local

install: build/libohbf.so build/libohbf.a
	VERSION=$(VERSION) sh packaging/install.sh install

uninstall:
	VERSION=$(VERSION) sh packaging/install.sh uninstall
