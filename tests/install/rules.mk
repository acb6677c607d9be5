# make test-install-c  installs the C and C++ library, and builds programs on it

.PHONY: test-install-c
test-install: test-install-c

test-install-c: build/libohbf.so build/libohbf.a
	MAKE='$(MAKE)' CC='$(CC)' CXX='$(CXX)' sh tests/install/run.sh $(VERSION)
