# Benchmarks beside the peers. Run them on a quiet machine with 12 GB to spare.

.PHONY: bench bench-peers bench-avx2 bench-huge-pages bench-go charts lint-bench

BENCH_KEYS ?= 1000000 100000000
BENCH := $(BUILD)/bench
BENCH_RUST = OHBF_LIB_DIR='$(BUILD)' CARGO_TARGET_DIR='$(BENCH)/target' $(CARGO)
BENCH_RUN = LD_LIBRARY_PATH='$(BUILD):$(BENCH):$(BENCH)/peers'

bench:
	$(MAKE) -j1 bench-peers bench-avx2 bench-huge-pages bench-go bench-python

# Arguments: the samples' name, the environment, the sizes, the cases (or all).
define compare
	for keys in $(3); do for program in cpp go target/release/ohbf-bench; do \
		$(2) $(BENCH_RUN) build/bench/$$program $$keys $(4) || exit; \
	done; done > build/bench/$(1).tsv
	@$(PYTHON) bench/report.py build/bench/$(1).tsv
endef

bench-peers bench-avx2 bench-huge-pages: build/bench/cpp build/bench/go build/bench/target/release/ohbf-bench

bench-peers:
	$(call compare,best,,$(BENCH_KEYS),)

bench-avx2:
	$(call compare,avx2,OHBF_KERNEL=avx2,$(BENCH_KEYS),c-blocked c-partitioned go-single go-batch go-default)

# ohbf asks for huge pages and Boost does not; here malloc asks on its behalf.
bench-huge-pages:
	$(call compare,huge-pages,GLIBC_TUNABLES=glibc.malloc.hugetlb=1,$(lastword $(BENCH_KEYS)),c-blocked c-partitioned)

bench-go:
	$(GO) test -p 1 -run '^$$' -bench . ./fastmod ./ohbf

build/bench/peers/bloom.h:
	sh bench/install-peers build/bench/peers

build/bench/libempty.so: bench/empty/main.go
	$(GO) -C bench build -buildmode=c-shared -o '$(BENCH)/libempty.so' ./empty

build/bench/cpp: bench/cpp/main.cpp build/bench/peers/bloom.h build/bench/libempty.so build/libohbf.so
	$(CXX) -std=c++20 -O3 -march=native -DNDEBUG $(WARNINGS) -Iinclude -isystem build/bench/peers \
		-isystem build/bench/peers/boost/include $< -o $@ \
		$(LINK_OHBF) -Lbuild/bench -lempty -Lbuild/bench/peers -lbloom

build/bench/go: $(wildcard bench/go/*.go) $(CORE)
	GOAMD64=v3 $(GO) -C bench build -o '$(BENCH)/go' ./go

build/bench/target/release/ohbf-bench: bench/rust/src/main.rs build/libohbf.so
	RUSTFLAGS='-C target-cpu=native' $(BENCH_RUST) build --release --manifest-path bench/rust/Cargo.toml

# Redraws the docs' charts from the last runs of bench-peers and sweep.
charts:
	$(PYTHON) -m venv build/bench/venv-charts
	build/bench/venv-charts/bin/pip install -q matplotlib
	build/bench/venv-charts/bin/python bench/charts.py build/bench docs/images

lint: lint-bench
lint-bench: lib
	cd bench && golangci-lint run ./...
	$(CARGO) fmt --check --manifest-path bench/rust/Cargo.toml
	$(BENCH_RUST) clippy --manifest-path bench/rust/Cargo.toml -- -D warnings
