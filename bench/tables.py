"""Prints Markdown tables."""

from collections.abc import Sequence


def table(title: str, heads: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a table under a heading, unless it has no rows."""
    if rows:
        print(f"\n### {title}\n")
        for cells in heads, ["---"] * len(heads), *rows:
            print("|", " | ".join(cells), "|")


def marked(value: float, limit: float | None, form: str = "") -> str:
    """A figure, in bold if it is over its limit. A small ratio gets a third decimal."""
    text = format(value, form or (".3f" if value < 0.1 else ".2f"))
    return f"**{text}**" if limit is not None and value > limit else text


def nanoseconds(time: float) -> str:
    """A time to three figures, or to the nanosecond if it has more."""
    return format(time, ".3g" if time < 100 else ".0f")


def size(keys: int) -> str:
    """A number of keys, in millions."""
    return f"{keys / 1e6:g}M"
