# make test-readme  follows each section of the README's "Get started"

.PHONY: test-readme
test-install: test-readme

test-readme:
	$(PYTHON) tests/readme/readme.py
