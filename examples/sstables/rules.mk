.PHONY: test-sstables lint-sstables
test: test-sstables
lint: lint-sstables

build/sstables: $(wildcard examples/sstables/*pp) $(CPP_HEADERS) | build/libohbf.so
	$(CXX) -std=c++17 -O2 $(WARNINGS) -Iinclude -Ibindings/cpp examples/sstables/main.cpp -o $@ $(LINK_OHBF)

# The program checks its own answers.
test-sstables: build/sstables
	build/sstables build/sstables.db

lint-sstables:
	clang-format --dry-run --Werror examples/sstables/*pp
