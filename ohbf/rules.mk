# The Go core: every package of the root module, and the kernels' generator.

.PHONY: test-go test-race test-cross fuzz sweep generate lint-go

GO_CORE := ./fastmod/... ./internal/... ./ohbf/...

test: test-go
lint: lint-go

# The tests force every kernel up to the active one, so one run covers them all.
# The short runs then check that OHBF_KERNEL and purego choose as they should.
test-go:
	$(GO) test ./...
	for kernel in $(KERNELS); do \
		OHBF_KERNEL=$$kernel $(GO) test -count=1 -run 'Choice|Vectors' ./internal/kernel ./ohbf || exit; \
	done
	CGO_ENABLED=0 $(GO) test -tags purego -short $(GO_CORE)

test-race:
	$(GO) test -race -short $(GO_CORE) ./capi

# Needs qemu-user. Arguments: GOARCH, the kernel to expect, the emulator, and flags for the tests.
cross = GOARCH=$(1) CGO_ENABLED=0 OHBF_EXPECT_KERNEL=$(2) OHBF_EMULATED=1 \
	$(GO) test -count=1 -short -exec '$(3)' $(4) $(GO_CORE)

# qemu-arm scatters mappings over its 4 GB. These tests need a large gap, so each gets a new process.
LARGE_MAPPING_TESTS := TestVectorsKeys TestMoreThanFourBillionBits

test-cross:
	$(call cross,arm64,portable,qemu-aarch64)
	$(call cross,s390x,portable,qemu-s390x)
	$(call cross,arm,portable,qemu-arm,-skip '$(subst $() ,|,$(LARGE_MAPPING_TESTS))')
	for test in $(LARGE_MAPPING_TESTS); do $(call cross,arm,portable,qemu-arm,-run $$test) || exit; done
	$(call cross,amd64,portable,qemu-x86_64 -cpu Nehalem)
	$(call cross,amd64,avx2,qemu-x86_64 -cpu max)
	for target in linux/386 darwin/arm64 windows/amd64; do \
		GOOS=$${target%/*} GOARCH=$${target#*/} CGO_ENABLED=0 $(GO) vet $(GO_CORE) || exit; \
	done

FUZZTIME ?= 20s
fuzz:
	$(GO) test ./ohbf -run '^$$' -fuzztime $(FUZZTIME) -fuzz FuzzLoad
	$(GO) test ./ohbf -run '^$$' -fuzztime $(FUZZTIME) -fuzz FuzzOldFormats
	$(GO) test ./ohbf -run '^$$' -fuzztime $(FUZZTIME) -fuzz FuzzLiveFile
	$(GO) test ./ohbf -run '^$$' -fuzztime $(FUZZTIME) -fuzz FuzzPackedKeys
	$(GO) test ./capi -run '^$$' -fuzztime $(FUZZTIME) -fuzz FuzzBatchArguments

sweep:
	mkdir -p build/bench
	$(GO) test ./ohbf -v -timeout 0 -run Sweep -sweep '$(BUILD)/bench/sweep.csv'

generate:
	$(GO) -C internal/asmgen run . ../..
	$(GO) generate ./capi

GENERATED_ASSEMBLY = $$(git grep -l 'DO NOT EDIT' -- '*.s')

lint-go:
	golangci-lint run ./...
	golangci-lint run --build-tags purego,race $(GO_CORE)
	cd internal/asmgen && golangci-lint run ./...
	for file in $(GENERATED_ASSEMBLY); do mkdir -p build/asm/$${file%/*}; done
	$(GO) -C internal/asmgen run . '$(BUILD)/asm'
	for file in $(GENERATED_ASSEMBLY); do \
		cmp $$file build/asm/$$file || { echo "$$file is stale: run make generate"; exit 1; }; \
	done
