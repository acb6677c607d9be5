.PHONY: test-python lint-python test-install-python wheel
test: test-python
lint: lint-python
test-install: test-install-python

# Runs the package from the checkout, on the library that `make lib` built.
WITH_OHBF_PY = PYTHONPATH='$(CURDIR)/bindings/python/src' OHBF_LIBRARY='$(BUILD)/libohbf.so'
PYTEST = $(WITH_OHBF_PY) build/python/test/bin/python -m pytest -q -c bindings/python/pyproject.toml
PER_KERNEL_PY := bindings/python/tests/test_conformance.py bindings/python/tests/test_model.py

# A recipe: makes a virtual environment around the target, from the first prerequisite.
define make-venv
$(PYTHON) -m venv --clear $(@D)
$(@D)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
touch $@
endef

build/python/%/ready: bindings/python/requirements-%.txt
	$(make-venv)

test-python: build/libohbf.so build/python/test/ready
	$(PYTEST) bindings/python/tests $(addprefix --ignore=,$(PER_KERNEL_PY))
	kernels="$(KERNELS)" && for k in $$kernels; do \
		OHBF_KERNEL=$$k $(PYTEST) $(PER_KERNEL_PY) || exit; \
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
