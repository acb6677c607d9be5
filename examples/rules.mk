# make test-real  the examples and tests that run on real data, which it fetches from Debian

.PHONY: test-real

# A package is unpacked, not installed: that needs no root, and slim images would drop what it
# puts in /usr/share/doc.
build/debian/%/ready:
	rm -rf $(@D) && mkdir -p $(@D)
	cd $(@D) && apt-get download $* && dpkg-deb -x ./*.deb .
	touch $@

# Runs the tests with the command on their PATH.
PYTEST_WITH_COMMAND = PATH='$(BUILD)':"$$PATH" $(PYTEST)
