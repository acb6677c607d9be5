# make test-readme  follows the README's "Get started" in each language

.PHONY: test-readme
test-install: test-readme

test-readme:
	$(PYTHON) tests/readme/readme.py
