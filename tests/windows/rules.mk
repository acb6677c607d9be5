# make test-windows  the Go and C tests, built for Windows and run under Wine (not part of make test)
#
# It needs Debian's wine and wine64. For one half only, set PARTS to go or c.

.PHONY: test-windows

WINDOWS := build/windows
FOR_WINDOWS := sh packaging/cross.sh windows-amd64
WINDOWS_CC := $(FOR_WINDOWS) sh -c '$$CC "$$@"' cc

# The C tests that do not rest on forks, signals or shared files.
WINDOWS_TESTS := batch columns cores direct files filter growth kinds misuse threads vectors writers
WINDOWS_SOURCES := $(patsubst %,capi/tests/%.c,check support $(WINDOWS_TESTS:=_test)) \
	tests/windows/system.c tests/windows/windows_test.c

$(WINDOWS)/ohbf.dll: $(CORE) build/zig/ready
	$(FOR_WINDOWS) sh capi/build.sh shared $@

$(WINDOWS)/c-shared.exe: $(WINDOWS_SOURCES) $(CTEST_HEADERS) tests/windows/system.h $(WINDOWS)/ohbf.dll
	$(WINDOWS_CC) -std=c11 -O2 $(CTEST_FLAGS) -Itests/windows $(WINDOWS_SOURCES) $(WINDOWS)/ohbf.dll \
		-lbcrypt -o $@

$(WINDOWS)/%.exe: tests/windows/%.c build/zig/ready
	@mkdir -p $(@D)
	$(WINDOWS_CC) -std=c11 -O2 $(WARNINGS) $< -o $@

$(WINDOWS)/%.dll: tests/windows/%.c build/zig/ready
	@mkdir -p $(@D)
	$(WINDOWS_CC) -std=c11 -O2 $(WARNINGS) -shared $< -o $@

test-windows: PARTS ?= c go
test-windows: $(addprefix $(WINDOWS)/,c-shared.exe unload.exe bcryptprimitives.dll)
	$(FOR_WINDOWS) sh tests/windows/run.sh $(WINDOWS) $(PARTS)
