# make bench-windows  texts and sequences beside dolma, btllib and BBDuk, which needs Java
#
# PARTS limits it to some of dolma, btllib, bbduk and sizes. `make bench` runs it, unless given ROWS.

.PHONY: bench-windows lint-bench-windows
bench: $(if $(value ROWS),,bench-windows)
lint: lint-bench-windows

BENCH_WINDOWS := build/bench/windows
BTLLIB := build/debian/libbtllib-dev

bench-windows: build/ohbf $(addprefix $(BENCH_WINDOWS)/,kmers dolma/ready inputs/ready) \
		build/debian/bbmap/ready
	$(PYTHON) -B -u bench/windows/compare.py $(PARTS)

# The deduper is a compiled module, which needs none of the package's dependencies.
$(BENCH_WINDOWS)/dolma/ready:
	rm -rf $(@D)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --no-deps --target $(@D) dolma==1.2.1
	touch $@

$(BENCH_WINDOWS)/kmers: bench/windows/kmers.cpp include/ohbf.h $(BTLLIB)/ready \
		build/debian/libcpptoml-dev/ready | build/libohbf.so
	mkdir -p $(@D)
	$(CXX) -std=c++17 -O3 -march=native -fopenmp $(WARNINGS) -Iinclude -isystem $(BTLLIB)/usr/include \
		-isystem build/debian/libcpptoml-dev/usr/include $< $(BTLLIB)/usr/lib/*/libbtllib.a -o $@ $(LINK_OHBF)

$(BENCH_WINDOWS)/inputs/ready: bench/windows/inputs.py build/corpus/questions.jsonl \
		build/debian/bowtie-examples/ready
	mkdir -p $(@D)
	$(PYTHON) $< build/corpus/documents \
		build/debian/bowtie-examples/usr/share/doc/bowtie/examples/genomes/NC_008253.fna.gz $(@D)
	touch $@

lint-bench-windows:
	clang-format --dry-run --Werror bench/windows/kmers.cpp
