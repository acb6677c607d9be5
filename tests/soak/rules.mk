# make test-shared  kills and stops Go, C and Python processes that share a file of each kind
#
# `make test` runs it with 24 kills, and `make test-soak` with 1,000.

.PHONY: soak-programs test-shared test-shared-long
test: test-shared
test-soak: test-shared-long

# The argument is the number of kills.
soak = $(DEMO_ENV) build/soak/driver -kills $(1) build/soak/go build/soak/c \
	"$$($(PYTHON) -c 'import sys; print(sys.executable)') tests/soak/python/worker.py"

soak-programs: build/libohbf.so
	$(GO) build -o build/soak/ ./tests/soak/driver ./tests/soak/go
	$(CC) -std=c99 $(WARNINGS) -Iinclude tests/soak/c/worker.c -o build/soak/c $(LINK_OHBF)

test-shared: soak-programs
	$(call soak,24)

test-shared-long: soak-programs
	$(call soak,1000)
