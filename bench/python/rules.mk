.PHONY: bench-python bench-python-tables

# One key a line. The default is the list in Debian's wamerican-insane package.
DEBIAN_WORDS := build/bench/words/usr/share/dict/american-english-insane
WORDS ?= $(DEBIAN_WORDS)

$(DEBIAN_WORDS):
	rm -rf build/bench/words && mkdir -p build/bench/words
	cd build/bench/words && apt-get download wamerican-insane && dpkg-deb -x ./*.deb .

build/bench/venv-python/ready: bench/python/requirements.txt
	$(make-venv)

BENCH_TABLES = $(WITH_OHBF_EXTENSION) build/bench/venv-python/bin/python bench/python/tables.py

bench-python: build/libohbf.so $(filter $(DEBIAN_WORDS),$(WORDS)) build/bench/venv-python/ready \
		build/python/extension/ohbf/_native.abi3.so
	$(WITH_OHBF_EXTENSION) build/bench/venv-python/bin/python bench/python/compare.py \
		--words '$(WORDS)' --samples build/bench/python.tsv
	$(BENCH_TABLES) --samples build/bench/python.tsv

# Only the rows for timestamps, keys of two columns and categories.
bench-python-tables: build/libohbf.so build/bench/venv-python/ready \
		build/python/extension/ohbf/_native.abi3.so
	$(BENCH_TABLES)
