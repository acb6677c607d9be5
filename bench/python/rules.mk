BENCH_WORDS := build/bench/words/usr/share/dict/american-english-insane

$(BENCH_WORDS):
	rm -rf build/bench/words && mkdir -p build/bench/words
	cd build/bench/words && apt-get download wamerican-insane && dpkg-deb -x ./*.deb .

build/bench/venv-python/ready: bench/python/requirements.txt
	$(make-venv)

bench-inputs: $(BENCH_WORDS) build/bench/venv-python/ready
