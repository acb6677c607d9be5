# make install    the C and C++ library; takes PREFIX, DESTDIR, LIBDIR and INCLUDEDIR
# make uninstall  with the same variables

.PHONY: install uninstall

# Variables from the command line reach the script through its environment.
install uninstall: export PREFIX ?= /usr/local

install: build/libohbf.so build/libohbf.a
	VERSION=$(VERSION) sh packaging/install.sh install

uninstall:
	VERSION=$(VERSION) sh packaging/install.sh uninstall

# A C cross compiler, for packaging/cross.sh.
build/zig/ready: packaging/zig/requirements.txt
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile -r $<
	cd $(@D) && ln -s lib/python*/site-packages/ziglang .
	touch $@
