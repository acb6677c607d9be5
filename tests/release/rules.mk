# make test-release  holds today's code to what has been released: Go's API, the C
#                    interface, and the saved files. tests/README.md explains each check.

.PHONY: test-release test-release-go test-release-c test-release-files
test: test-release
test-release: test-release-go test-release-c test-release-files

RELEASES := $(patsubst %/ohbf.h,%,$(wildcard tests/release/*/ohbf.h))
APIDIFF_VERSION := v0.0.0-20261121134650-e1094eeca1b5
APIDIFF := build/release/$(APIDIFF_VERSION)/apidiff

$(APIDIFF):
	GOBIN='$(CURDIR)/$(@D)' $(GO) install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)

test-release-go: $(APIDIFF)
	for release in $(RELEASES); do sh tests/release/go_api.sh $$release '$(CURDIR)/$<' || exit; done

test-release-c: build/libohbf.so
	for release in $(RELEASES); do CC='$(CC)' sh tests/release/c_api.sh $$release || exit; done

test-release-files:
	sha256sum --check --strict --quiet tests/release/frozen.sha256
