# make test-interop  each language reads the files that every language writes
#
# DEMO_ENV, from examples/demo, points Python and Rust at build/libohbf.so.

INTEROP_CARGO = OHBF_LIB_DIR='$(BUILD)' CARGO_TARGET_DIR='$(BUILD)/interop/rust' $(CARGO)

.PHONY: test-interop lint-interop
test: test-interop
lint: lint-interop

test-interop: build/libohbf.so
	@mkdir -p build/interop
	$(GO) build -o build/interop/go ./tests/interop/go
	$(CC) -std=c99 $(WARNINGS) -Iinclude tests/interop/c/files.c -o build/interop/c $(LINK_OHBF)
	$(CXX) -std=c++11 $(WARNINGS) -Iinclude -Ibindings/cpp tests/interop/cpp/files.cpp -o build/interop/cpp $(LINK_OHBF)
	cd tests/interop/rust && $(INTEROP_CARGO) build --quiet
	$(DEMO_ENV) PYTHON="$$($(PYTHON) -c 'import sys; print(sys.executable)')" sh tests/interop/run.sh

lint-interop: build/libohbf.so
	clang-format --dry-run --Werror tests/interop/c/* tests/interop/cpp/*
	cd tests/interop/rust && $(CARGO) fmt --check -- --config-path ../../../bindings/rust
	cd tests/interop/rust && $(INTEROP_CARGO) clippy --quiet -- -D warnings
