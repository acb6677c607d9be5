# make demo    five languages, one filter; KEYS=file for your own keys
# make test    every language's tests (docs/design.md lists the longer checks)
# make lib     build/libohbf.so (make static: build/libohbf.a)
# make test-install  installs each package elsewhere and runs a program on it
# make test-release  checks that programs and files from a release still work (part of make test)
# make lint    the linters and formatters
# make bench   the benchmarks, beside the peers
#
# Each part has its own rules.mk, which adds to the `test` and `lint` targets.

GO ?= go
PYTHON ?= python3
CARGO ?= cargo
export GO

BUILD := $(CURDIR)/build
# golangci-lint's cache names files by the checkout that filled it, so checkouts cannot share one.
export GOLANGCI_LINT_CACHE := $(BUILD)/golangci-lint
VERSION := $(shell sed -n 's/^.define OHBF_VERSION "\(.*\)"/\1/p' include/ohbf.h)
WARNINGS := -Wall -Wextra -Werror -pedantic
# -Wl would split the path at a comma.
LINK_OHBF = -Lbuild -lohbf -Xlinker -rpath -Xlinker '$(BUILD)'

# The kernels that this CPU has, weakest first. For use inside a recipe.
KERNELS = $$($(GO) run ./internal/kernel/list)

CORE := go.mod go.sum include/ohbf.h $(shell find capi fastmod internal ohbf -type f \
	-not -name '*_test.go' -not -path '*/testdata/*' -not -path 'capi/tests/*' -not -name '*.mk')

.DEFAULT_GOAL := lib
.DELETE_ON_ERROR:
.PHONY: lib static test test-install lint clean

lib: build/libohbf.so
static: build/libohbf.a

build/libohbf.so: $(CORE)
	sh capi/build.sh shared $@
	ln -sf libohbf.so $@.0

build/libohbf.a: $(CORE)
	sh capi/build.sh static $@

clean:
	rm -rf build

include $(wildcard */rules.mk */*/rules.mk)
