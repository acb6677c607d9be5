# make corpus       makes the example's corpus in build/corpus
# make test-corpus  runs the example on a part of it

.PHONY: corpus test-corpus
test-real: test-corpus

CORPUS_SOURCES := build/debian/dict-gcide/ready build/debian/fortunes-min/ready

corpus: build/corpus/questions.jsonl

build/corpus/questions.jsonl: examples/corpus/prepare.py $(CORPUS_SOURCES)
	rm -rf $(@D)
	$(PYTHON) $< build/debian $(@D)

test-corpus: $(CORPUS_SOURCES) build/ohbf build/libohbf.so build/python/test/ready
	$(PYTEST_WITH_COMMAND) examples/corpus
