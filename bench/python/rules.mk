.PHONY: bench-python

# One key a line. Debian's wamerican-insane package has this list.
WORDS ?= /usr/share/dict/american-english-insane

build/bench/venv-python/ready: bench/python/requirements.txt
	$(make-venv)

bench-python: build/libohbf.so build/bench/libempty.so build/bench/venv-python/ready \
		build/python/extension/ohbf/_native.abi3.so
	$(WITH_OHBF_EXTENSION) build/bench/venv-python/bin/python bench/python/compare.py \
		--empty build/bench/libempty.so --words '$(WORDS)' --samples build/bench/python.tsv
