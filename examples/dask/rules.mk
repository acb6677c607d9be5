.PHONY: test-dask
test: test-dask

test-dask: build/libohbf.so build/python/test/ready
	$(PYTEST) examples/dask
