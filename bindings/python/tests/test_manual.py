import re

import pytest

from support import ROOT, output_of


@pytest.mark.parametrize("page", ["docs/python.md", "bindings/python/README.md"])
def test_the_snippets_run(page, tmp_path):
    snippets = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    assert snippets
    assert output_of("".join(snippets), cwd=tmp_path) == ""
