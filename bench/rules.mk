# Benchmarks beside the peers. Run them on a quiet machine with 4 GB to spare.
#
# make bench              whole runs (RUNS=3 for three), then every row and the targets
# make bench-report       that report again, from the samples in build/bench/run-*
# make bench-against      this checkout over the revision REV, row by row
# make bench-peers        one part of a run: Go, C and Rust with the best kernel
# make bench-avx2         another part: OHBF_KERNEL=avx2, at the first size
# make bench-command      another part: the command beside DCSO's bloom and awk, in about four minutes
# make bench-huge-pages   Boost again, with huge pages for its array
# make bench-go           the parts: reduction, hashing, whole-filter operations and files
# make charts             the docs' charts, from the last `make bench` and `make sweep`
#
# BENCH_KEYS chooses the sizes. CASES names rows of bench/cases.py to run in place of the usual ones.

.PHONY: bench bench-run bench-report bench-against bench-peers bench-avx2 bench-huge-pages \
	bench-go bench-programs charts lint-bench

BENCH_KEYS ?= 1000000 100000000
RUNS ?= 1
REV ?= 7a8f709
# The folder under build/bench for the samples.
RUN ?= latest

BENCH := $(BUILD)/bench
BENCH_PEERS ?= build/bench/peers
BENCH_TEXT := build/bench/uuids.txt build/bench/urls.txt
BENCH_RUST = OHBF_LIB_DIR='$(BUILD)' CARGO_TARGET_DIR='$(BENCH)/target' $(CARGO)
BENCH_PYTHON = $(PYTHON) -B -u

bench:
	rm -rf build/bench/run-*
	for run in $$(seq $(RUNS)); do $(MAKE) -j1 bench-run RUN=run-$$run || exit; done
	@$(BENCH_PYTHON) bench/report.py build/bench/run-*

bench-run: bench-peers bench-avx2 bench-command bench-python
	cp build/bench/python.tsv build/bench/$(RUN)/

bench-report:
	@$(BENCH_PYTHON) bench/report.py build/bench/run-*

bench-peers bench-avx2 bench-huge-pages bench-against: bench-programs $(BENCH_TEXT)

# A part that is run by itself prints its own report.
BENCH_PART_REPORT = $(if $(filter run-%,$(RUN)),,@$(BENCH_PYTHON) bench/report.py build/bench/$(RUN))

bench-peers:
	$(BENCH_PYTHON) bench/run.py build/bench/$(RUN)/best.tsv --keys $(BENCH_KEYS) --cases $(CASES)
	$(BENCH_PART_REPORT)

bench-avx2:
	$(BENCH_PYTHON) bench/run.py build/bench/$(RUN)/avx2.tsv --kernel avx2 \
		--keys $(firstword $(BENCH_KEYS)) --cases $(CASES)
	$(BENCH_PART_REPORT)

# ohbf asks for huge pages and Boost does not; here malloc asks on its behalf.
bench-huge-pages:
	GLIBC_TUNABLES=glibc.malloc.hugetlb=1 $(BENCH_PYTHON) bench/run.py build/bench/huge-pages/best.tsv \
		--keys $(lastword $(BENCH_KEYS)) --cases c-blocked c-partitioned
	@$(BENCH_PYTHON) bench/report.py build/bench/huge-pages

bench-go:
	$(GO) test -p 1 -run '^$$' -bench . ./fastmod ./ohbf

# The old revision gets today's harness, and builds it against its own library and bindings.
BENCH_OLD = build/against/$(shell git rev-parse --short --verify '$(REV)^{commit}')

bench-against:
	git rev-parse --verify '$(REV)^{commit}'
	[ -f $(BENCH_OLD)/Makefile ] || { mkdir -p $(BENCH_OLD) && git archive '$(REV)' | tar -x -C $(BENCH_OLD); }
	rm -rf $(BENCH_OLD)/bench
	cp -pR bench $(BENCH_OLD)/
	$(MAKE) -C $(BENCH_OLD) bench-programs BENCH_TAGS=nothreads,nokinds BENCH_PEERS='$(abspath $(BENCH_PEERS))'
	$(BENCH_PYTHON) bench/against.py $(BENCH_OLD) --keys $(BENCH_KEYS) --cases $(CASES)

bench-programs: $(addprefix build/bench/,cpp go rust small-c small-go)

$(BENCH_PEERS)/bloom.h:
	sh bench/install-peers $(BENCH_PEERS)

$(BENCH_TEXT): build/bench/%.txt: bench/textkeys.py
	mkdir -p $(@D)
	$(PYTHON) $< $* > $@

build/bench/cpp: $(wildcard bench/cpp/* bindings/cpp/*.hpp bindings/cpp/ohbf/*) \
		$(BENCH_PEERS)/bloom.h build/libohbf.so
	mkdir -p $(@D)
	$(CXX) -std=c++20 -O3 -march=native -DNDEBUG -pthread $(WARNINGS) -Iinclude -Ibindings/cpp \
		-isystem $(BENCH_PEERS) -isystem $(BENCH_PEERS)/boost/include bench/cpp/main.cpp -o $@ \
		$(LINK_OHBF) -L$(BENCH_PEERS) -lbloom

build/bench/small-c: bench/small/c/main.c build/libohbf.so
	mkdir -p $(@D)
	$(CC) -O2 $(WARNINGS) -Iinclude $< -o $@ $(LINK_OHBF)

build/bench/go: $(wildcard bench/go/*.go) $(CORE)
	GOAMD64=v3 $(GO) -C bench build -tags '$(BENCH_TAGS)' -o '$(BENCH)/go' ./go

build/bench/small-go: bench/small/go/main.go $(CORE)
	GOAMD64=v3 $(GO) -C bench build -o '$(BENCH)/small-go' ./small/go

build/bench/rust: $(wildcard bench/rust/src/*.rs bindings/rust/src/*.rs) build/libohbf.so
	RUSTFLAGS='-C target-cpu=native' $(BENCH_RUST) build --release --manifest-path bench/rust/Cargo.toml
	cp build/bench/target/release/ohbf-bench $@

charts:
	$(PYTHON) -m venv build/bench/venv-charts
	build/bench/venv-charts/bin/pip install -q matplotlib
	build/bench/venv-charts/bin/python -B bench/charts.py build/bench docs/images

lint: lint-bench
lint-bench: lib
	cd bench && golangci-lint run ./...
	clang-format --dry-run --Werror bench/cpp/* bench/small/c/*
	$(CARGO) fmt --check --manifest-path bench/rust/Cargo.toml
	$(BENCH_RUST) clippy --manifest-path bench/rust/Cargo.toml -- -D warnings
