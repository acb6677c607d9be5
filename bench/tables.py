"""Writes Markdown tables."""

from collections.abc import Iterable, Sequence


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table, with a newline after each line."""
    rule = "|---" * len(heads) + "|\n"
    first, *rest = (f"| {' | '.join(cells)} |\n" for cells in (heads, *rows))
    return "".join([first, rule, *rest])


def marked(value: float, limit: float | None, form: str = "") -> str:
    """A figure, in bold if it is over its limit. A small ratio gets a third decimal."""
    text = format(value, form or (".3f" if value < 0.1 else ".2f"))
    return f"**{text}**" if limit is not None and value > limit else text


def nanoseconds(time: float) -> str:
    """A time to the nanosecond, or to a tenth of one if it is short."""
    return format(time, ".1f" if time < 10 else ".0f")
