.PHONY: bench-python

# One key a line. The default is the list in Debian's wamerican-insane package.
DEBIAN_WORDS := build/bench/words/usr/share/dict/american-english-insane
WORDS ?= $(DEBIAN_WORDS)

$(DEBIAN_WORDS):
	rm -rf build/bench/words && mkdir -p build/bench/words
	cd build/bench/words && apt-get download wamerican-insane && dpkg-deb -x ./*.deb .

build/bench/venv-python/ready: bench/python/requirements.txt
	$(make-venv)

bench-python: build/libohbf.so $(filter $(DEBIAN_WORDS),$(WORDS)) build/bench/venv-python/ready \
		build/python/extension/ohbf/_native.abi3.so
	$(WITH_OHBF_EXTENSION) build/bench/venv-python/bin/python bench/python/compare.py \
		--words '$(WORDS)' --samples build/bench/python.tsv
