.PHONY: test-python test-python-ctypes test-python-extension lint-python test-install-python wheel
test: test-python
lint: lint-python
test-install: test-install-python

# Runs the package from the checkout, on the library that `make lib` built.
WITH_OHBF_PY = PYTHONPATH='$(CURDIR)/bindings/python/src' OHBF_LIBRARY='$(BUILD)/libohbf.so'
# The same with the extension, which is built apart so that the checkout stays without one.
EXTENSION_PY := build/python/extension/ohbf/_native.abi3.so
WITH_OHBF_EXTENSION = PYTHONPATH='$(BUILD)/python/extension' OHBF_LIBRARY='$(BUILD)/libohbf.so'

RUN_PYTEST = build/python/test/bin/python -m pytest -q -c bindings/python/pyproject.toml
PYTEST = $(WITH_OHBF_PY) $(RUN_PYTEST)
PER_KERNEL_PY := bindings/python/tests/test_conformance.py bindings/python/tests/test_model.py

# A recipe: makes a virtual environment around the target, from the first prerequisite.
define make-venv
$(PYTHON) -m venv --clear $(@D)
$(@D)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
touch $@
endef

build/python/%/ready: bindings/python/requirements-%.txt
	$(make-venv)

# A copy of the package, with the extension inside it as a wheel has.
$(EXTENSION_PY): include/ohbf.h $(wildcard bindings/python/native/*) \
		$(wildcard bindings/python/src/ohbf/*.py)
	rm -rf $(@D) && mkdir -p $(@D)
	cp bindings/python/src/ohbf/*.py $(@D)
	sh bindings/python/native/build.sh '$(PYTHON)' include $@ -Wall -Wextra -Werror

# Each run names the back end that it expects, and fails if it gets the other. The slowest test
# and the choice of kernel have nothing to do with the back end, so only one run covers them.
test-python: test-python-ctypes test-python-extension

test-python-ctypes: build/libohbf.so build/python/test/ready
	OHBF_TEST_BACKEND=ctypes $(PYTEST) bindings/python/tests -k 'not over_2_gib'

test-python-extension: build/libohbf.so build/python/test/ready $(EXTENSION_PY)
	export OHBF_TEST_BACKEND=extension $(WITH_OHBF_EXTENSION) && \
	$(RUN_PYTEST) bindings/python/tests $(addprefix --ignore=,$(PER_KERNEL_PY)) && \
	kernels="$(KERNELS)" && for k in $$kernels; do \
		OHBF_KERNEL=$$k $(RUN_PYTEST) $(PER_KERNEL_PY) || exit; \
	done

lint-python: build/python/lint/ready
	build/python/lint/bin/ruff check --no-cache .
	build/python/lint/bin/ruff format --no-cache --check .
	build/python/lint/bin/mypy --config-file bindings/python/pyproject.toml \
		--cache-dir build/python/mypy bindings/python/src

# An sdist, and a wheel built from it, in build/dist.
wheel: build/python/package/ready
	rm -rf build/dist
	build/python/package/bin/python -m build --outdir build/dist bindings/python

test-install-python: wheel
	PYTHON='$(PYTHON)' sh bindings/python/tests/install.sh build/dist $(VERSION)
