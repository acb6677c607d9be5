"""Runs the code in docs/recipes.md."""

import re
from pathlib import Path
from types import SimpleNamespace

PAGE = Path(__file__).resolve().parents[2] / "docs/recipes.md"


def recipe(heading):
    """What the page's introduction and the section with this heading define."""
    introduction, *sections = PAGE.read_text(encoding="utf-8").split("\n## ")
    (section,) = (text for text in sections if text.startswith(heading + "\n"))
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", introduction + section, re.DOTALL)), names)
    return SimpleNamespace(**names)
