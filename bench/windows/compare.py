"""Times windows of words and bases beside their peers, and prints each ratio beside its floor.

usage: compare.py [dolma] [btllib] [bbduk] [sizes]

Run it with `make bench-windows`. A time is the CPU time of whole processes, but for btllib's rows.
A peer is so slow that it runs once, beside the median of three runs of ours.
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

WORK = Path("build/bench/windows")
INPUTS = WORK / "inputs"
CORPUS = Path("build/corpus")
OHBF = "build/ohbf"
SAMPLES = 3
# Work that costs the same may seem to cost this much more.
SAME = 1.1


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Row(NamedTuple):
    name: str
    ours: float
    other: float
    floor: float
    unit: str = "s"


def run(command: str, output: Path | str = os.devnull) -> Cost:
    """Run a command whose arguments have no spaces."""
    words = [sys.executable if word == "python" else word for word in command.split()]
    with open(output, "wb") as stdout, open(WORK / "stderr", "wb") as stderr:
        process = subprocess.Popen(words, stdout=stdout, stderr=stderr)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{(WORK / 'stderr').read_text()}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def seconds(command: str) -> float:
    return median(run(command).seconds for _ in range(SAMPLES))


def score(name: str, kept: Path) -> None:
    print(f"{name}:")
    script = "examples/corpus/score.py"
    subprocess.run([sys.executable, script, CORPUS / "documents", kept], check=True)


def dolma() -> Iterator[Row]:
    """Dolma must be told a size. We run with the same size and rate, and with neither."""
    files = sorted((CORPUS / "documents").iterdir())
    windows, rate, kept = 10_000_000, 1e-4, WORK / "kept.jsonl"
    shutil.rmtree(CORPUS / "attributes", ignore_errors=True)
    peer = run(f"python bench/windows/run_dolma.py {WORK}/dolma {CORPUS} {windows} {rate}")
    with kept.open("wb") as output:
        for path in files:
            marks = CORPUS / "attributes/copies" / path.name
            with gzip.open(path) as lines, gzip.open(marks) as verdicts:
                for line, verdict in zip(lines, verdicts, strict=True):
                    if not json.loads(verdict)["attributes"].get("copy"):
                        output.write(line)
    score("dolma", kept)

    dedup = f"{OHBF} dedup --keys words:13 --field text --threshold 0.8 {' '.join(map(str, files))}"
    run(dedup, kept)
    score("ohbf dedup", kept)
    sized = seconds(f"{dedup} --capacity {windows} --rate {rate}")
    yield Row("dedup, at dolma's size and rate / dolma", sized, peer.seconds, 0.07)
    yield Row("dedup, growing at 1e-9 / dolma", seconds(dedup), peer.seconds, 0.07)


def btllib() -> Iterator[Row]:
    for line in subprocess.check_output([WORK / "kmers"], text=True).splitlines():
        operation, ours, peer = line.split()
        yield Row(f"31-mers of reads, {operation} / btllib", float(ours), float(peer), 0.05)


def bbduk() -> Iterator[Row]:
    """BBDuk indexes the genome in each run, so our time includes the build."""
    genome, reads, host = INPUTS / "genome.fa.gz", INPUTS / "reads.fq.gz", WORK / "host.ohbf"
    theirs, ours = WORK / "bbduk.fq", WORK / "ohbf.fq"
    java = "java -Xmx2g -cp build/debian/bbmap/usr/share/java/bbmap.jar jgi.BBDuk"
    options = "k=31 maskmiddle=f minkmerfraction=0.2 threads=1 unpigz=f unbgzip=f interleaved=f"
    peer = run(f"{java} {options} ref={genome} in={reads} out=stdout.fq", theirs)
    build = seconds(f"{OHBF} build --keys dna:31 {host} {genome}")
    check = f"{OHBF} check -v --threshold 0.2 {host} {reads}"
    checking = median(run(check, ours).seconds for _ in range(SAMPLES))
    if subprocess.run(["cmp", ours, theirs], check=False).returncode:
        sys.exit("BBDuk and ohbf kept different reads")
    ours.unlink()
    theirs.unlink()
    yield Row("build and check of FASTQ / BBDuk", build + checking, peer.seconds, 0.5)


def sizes() -> Iterator[Row]:
    """Each command gets the same text or bases, in records of the usual size and in longer ones."""
    path = WORK / "sizes.ohbf"
    words, dna = "--keys words:13 --field text", "--keys dna:31"
    for job, command, suffix in (
        ("dedup of texts", f"dedup {words} --threshold 0.8 --capacity 10M --rate 1e-4", "jsonl"),
        ("build of bases", f"build {dna} --capacity 60M {path}", "fa"),
        ("check of bases", f"check --threshold 0.2 {path}", "fa"),
    ):
        runs: dict[str, list[Cost]] = {file.stem: [] for file in sorted(INPUTS.glob(f"*.{suffix}"))}
        for _ in range(SAMPLES):
            for name, costs in runs.items():
                costs.append(run(f"{OHBF} {command} {INPUTS}/{name}.{suffix}"))
        least = {name: Cost(*map(min, zip(*costs, strict=True))) for name, costs in runs.items()}
        usual = least.pop("usual")
        for name, cost in least.items():
            title = f"{job}, {name} / usual"
            yield Row(title, cost.seconds, usual.seconds, SAME)
            if name == "chromosome":
                yield Row(f"{title}, memory", cost.megabytes, usual.megabytes, SAME, "MB")


def main() -> None:
    parts = {part.__name__: part for part in (dolma, btllib, bbduk, sizes)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    rows = [row for name in sys.argv[1:] or parts for row in parts[name]()]
    print(f"\n{'row':44} {'ratio':>6} {'floor':>6}  measured")
    for name, ours, other, floor, unit in rows:
        print(f"{name:44} {ours / other:6.3f} {floor:6}  {ours:.2f} / {other:.2f} {unit}")
    missed = [row.name for row in rows if row.ours / row.other > row.floor]
    print(f"Floors missed: {'; '.join(missed) or 'none'}.")


if __name__ == "__main__":
    main()
