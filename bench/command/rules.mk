build/bench/dcso/usr/bin/bloom:
	rm -rf build/bench/dcso && mkdir -p build/bench/dcso
	cd build/bench/dcso && apt-get download golang-github-dcso-bloom-cli && dpkg-deb -x ./*.deb .

build/bench/command/urls-%.txt: bench/command/urls.py
	mkdir -p $(@D)
	$(PYTHON) $< $* > $@

bench-inputs: build/bench/dcso/usr/bin/bloom build/bench/command/urls-10000000.txt
