# KEYS is a file's name, whatever is in it: make does not expand it, and the
# shell gets it from the environment.
override KEYS := $(value KEYS)
export KEYS

DEMO_CARGO = OHBF_LIB_DIR='$(BUILD)' CARGO_TARGET_DIR='$(BUILD)/demo/rust' $(CARGO)
DEMO_ENV = PYTHONPATH=bindings/python/src OHBF_LIBRARY='$(BUILD)/libohbf.so' \
	LD_LIBRARY_PATH='$(BUILD)'"$${LD_LIBRARY_PATH:+:$$LD_LIBRARY_PATH}"
DEMO_HAS_CARGO = $$(command -v $(CARGO) >/dev/null && echo true || echo false)

.PHONY: demo demo-programs test-demo lint-demo
test: test-demo
lint: lint-demo

# A toolchain that the go command downloaded for itself has no api folder.
demo: demo-programs
	@root=$$($(GO) env GOROOT); default=$$root/api/go1.txt; \
	test -f "$$default" || default=$$root/src/unicode/tables.go; \
	$(DEMO_ENV) build/demo/go/demo -python '$(PYTHON)' -rust=$(DEMO_HAS_CARGO) -- "$${KEYS:-$$default}"

demo-programs: build/libohbf.so build/demo/c/steps build/demo/c/keys build/demo/cpp/keys
	@$(GO) build -o build/demo/go/ ./examples/demo/...
	@if $(DEMO_HAS_CARGO); then \
		$(DEMO_CARGO) build --quiet --release --manifest-path examples/demo/rust/Cargo.toml; fi

build/demo/c/%: examples/demo/c/%.c examples/demo/c/check.h include/ohbf.h | build/libohbf.so
	@mkdir -p $(@D)
	$(CC) -std=c99 -O2 $(WARNINGS) -Iinclude $< -o $@ $(LINK_OHBF)

build/demo/cpp/%: examples/demo/cpp/%.cpp $(CPP_HEADERS) | build/libohbf.so
	@mkdir -p $(@D)
	$(CXX) -std=c++11 -O2 $(WARNINGS) -Iinclude -Ibindings/cpp $< -o $@ $(LINK_OHBF)

test-demo: demo-programs
	sh examples/demo/test.sh $(KERNELS)
	seq -f 'clé-%g' 8000 >build/demo/numbered
	$(DEMO_ENV) build/demo/go/demo -every-kind -python "$$($(PYTHON) -c 'import sys; print(sys.executable)')" \
		build/demo/numbered | grep '5 languages agree on 12 different filters'

lint-demo: build/libohbf.so
	clang-format --dry-run --Werror examples/demo/c/* examples/demo/cpp/*
	cd examples/demo/rust && $(CARGO) fmt --check -- --config-path ../../../bindings/rust
	cd examples/demo/rust && $(DEMO_CARGO) clippy --quiet -- -D warnings
