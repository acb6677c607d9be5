.PHONY: test-readme
test-install: test-readme

test-readme:
	$(PYTHON) docs/tests/readme.py
