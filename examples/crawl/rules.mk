.PHONY: test-crawl
test: test-crawl

test-crawl: build/libohbf.so build/python/test/ready
	$(PYTEST) examples/crawl
