# DEMO_ENV, from examples/demo, points Python and Rust at build/libohbf.so.

INTEROP_CARGO = OHBF_LIB_DIR='$(BUILD)' CARGO_TARGET_DIR='$(BUILD)/interop/rust' $(CARGO)

.PHONY: test-interop lint-interop
test: test-interop
lint: lint-interop

test-interop: build/libohbf.so
	@mkdir -p build/interop
	$(GO) build -o build/interop/go ./interop/go
	$(CC) -std=c99 $(WARNINGS) -Iinclude interop/c/files.c -o build/interop/c $(LINK_OHBF)
	$(CXX) -std=c++11 $(WARNINGS) -Iinclude -Ibindings/cpp interop/cpp/files.cpp -o build/interop/cpp $(LINK_OHBF)
	cd interop/rust && $(INTEROP_CARGO) build --quiet
	$(DEMO_ENV) PYTHON="$$($(PYTHON) -c 'import sys; print(sys.executable)')" sh interop/run.sh

lint-interop: build/libohbf.so
	clang-format --dry-run --Werror interop/c/* interop/cpp/*
	cd interop/rust && $(CARGO) fmt --check -- --config-path ../../bindings/rust
	cd interop/rust && $(INTEROP_CARGO) clippy --quiet -- -D warnings
