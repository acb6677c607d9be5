"""Rewrites the figures of docs/benchmarks.md.

usage: publish.py RESULTS PAGE

RESULTS is the folder that holds the runs of `make bench`, and arm.md from `make bench-arm`. The
page has a pair of comments around each part that is replaced. They name a section of cases.py,
or `arm` or `machine`.
"""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from cases import CASES, SECTIONS, Case
from samples import OURS, Results
from tables import marked, nanoseconds, table

PART = re.compile(r"(<!-- figures: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def machine(runs: int) -> str:
    """A sentence on this machine, and on how many runs the figures come from."""
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    cpu = {name.strip(): value.strip() for name, _, value in (s.partition(":") for s in lines)}
    flags = cpu["flags"].split()
    return (
        f"The figures are from {'one run' if runs == 1 else f'{runs} runs'} on {os.cpu_count()} "
        f"{'virtual ' if 'hypervisor' in flags else ''}cores of an {cpu['model name']} "
        f"(family {cpu['cpu family']}, model {cpu['model']}), "
        f"{'with' if 'avx512f' in flags else 'without'} AVX-512.\n"
    )


def section(results: Results, cases: Mapping[str, Case]) -> str:
    """A table of ratios, with those that ohbf loses in bold."""
    rows = []
    for name, case in cases.items():
        timed = results.operations(name)
        times = " / ".join(nanoseconds(results.value(name, op, OURS)) for op in timed)
        ratios = " / ".join(marked(results.ratio(name, op), 1) for op in timed)
        rows.append([case.ours, case.peer, times, ratios])
    return table(("ours", "beside", "our ns a key", "ratio"), rows)


def main() -> None:
    """Replace every part, or none."""
    folder, page = map(Path, sys.argv[1:])
    runs = list(folder.glob("run-*.tsv"))
    results = Results(runs)
    if missing := [name for name in CASES if not results.operations(name)]:
        sys.exit(f"the last `make bench` did not time {', '.join(missing)}: run it without ROWS")
    parts = {name: section(results, cases) for name, cases in SECTIONS.items()}
    parts |= {"machine": machine(len(runs)), "arm": (folder / "arm.md").read_text()}
    text = PART.sub(lambda m: f"{m[1]}\n{parts.pop(m[2])}\n{m[3]}", page.read_text())
    if parts:
        sys.exit(f"{page} has no place for {', '.join(parts)}")
    page.write_text(text)


if __name__ == "__main__":
    main()
