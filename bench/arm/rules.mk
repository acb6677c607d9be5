# make bench-arm  counts the instructions of single C calls on arm64, under qemu-user

.PHONY: bench-arm
bench-arm: build/bench/arm.md
	@cat $<

build/bench/arm/libohbf.so.0: $(CORE) build/zig/ready
	mkdir -p $(@D)
	sh packaging/cross.sh linux-arm64 sh capi/build.sh shared $@

build/bench/arm/calls: bench/arm/main.c build/bench/arm/libohbf.so.0
	sh packaging/cross.sh linux-arm64 sh -c '$$CC -O2 $(WARNINGS) -Iinclude $^ -o $@'

build/bench/arm.md: bench/arm/count.py build/bench/arm/calls
	LD_LIBRARY_PATH=build/bench/arm $(BENCH_PYTHON) $^ > $@
