# make test-kmers-real  checks kmers on Debian's bowtie2-examples

BOWTIE2_EXAMPLES ?= /usr/share/doc/bowtie2/examples

.PHONY: test-kmers test-kmers-real lint-kmers
test: test-kmers
lint: lint-kmers

build/kmers: $(CORE) $(wildcard examples/kmers/*.go examples/kmers/go.*)
	$(GO) build -C examples/kmers -o ../../$@

test-kmers:
	$(GO) test -C examples/kmers

test-kmers-real: export BOWTIE2_EXAMPLES := $(BOWTIE2_EXAMPLES)
test-kmers-real:
	$(GO) test -C examples/kmers -tags real -run Bowtie2 -v

lint-kmers:
	cd examples/kmers && golangci-lint run --build-tags real
