.PHONY: bench-command

# The targets are for this many. Fewer make a quick run.
COMMAND_KEYS ?= 10000000
COMMAND_URLS := build/bench/command/urls-$(COMMAND_KEYS).txt
DCSO_BLOOM := build/bench/dcso/usr/bin/bloom

$(DCSO_BLOOM):
	rm -rf build/bench/dcso && mkdir -p build/bench/dcso
	cd build/bench/dcso && apt-get download golang-github-dcso-bloom-cli && dpkg-deb -x ./*.deb .

$(COMMAND_URLS): bench/command/urls.py
	mkdir -p $(@D)
	$(PYTHON) $< $(COMMAND_KEYS) > $@

bench-command: build/ohbf $(DCSO_BLOOM) $(COMMAND_URLS)
	$(BENCH_PYTHON) bench/command/compare.py build/bench/$(RUN)/command.tsv \
		--urls $(COMMAND_URLS) --ohbf build/ohbf --bloom $(DCSO_BLOOM)
	$(BENCH_PART_REPORT)
