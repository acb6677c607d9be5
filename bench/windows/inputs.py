"""Writes the inputs of compare.py.

usage: inputs.py DOCUMENTS GENOME OUTPUT

The reads and the chromosome are model-made. Half of the reads come from the genome, with one
error each, and the rest is random.
"""

import gzip
import json
import random
import shutil
import sys
from pathlib import Path

READS, READ_LENGTH = 1_000_000, 150
CHROMOSOME = 60_000_000
BASES = b"ACGT" * 64
COMPLEMENT = bytes.maketrans(b"ACGT", b"TGCA")
# Most qualities are the highest of a few levels, as today's Illumina machines write them.
QUALITIES = b"F" * 236 + b":" * 12 + b"," * 8


def write_reads(path: Path, genome: bytes, draw: random.Random) -> None:
    strands = genome, genome.translate(COMPLEMENT)[::-1]

    def record(number: int) -> bytes:
        read = bytearray(draw.randbytes(READ_LENGTH).translate(BASES))
        if number % 2:
            start, error = draw.randrange(len(genome) - READ_LENGTH), draw.randrange(READ_LENGTH)
            read[:] = draw.choice(strands)[start : start + READ_LENGTH]
            read[error] = draw.choice(BASES)
        quality = draw.randbytes(READ_LENGTH).translate(QUALITIES)
        return b"@read.%d\n%s\n+\n%s\n" % (number, read, quality)

    with gzip.open(path, "wb", 3) as file:
        for first in range(0, READS, 1000):
            file.write(b"".join(map(record, range(first, first + 1000))))


def write_fasta(path: Path, bases: bytes, length: int) -> None:
    with path.open("wb") as file:
        for start in range(0, len(bases), length):
            file.write(b">record\n")
            file.writelines(bases[i : i + 75] + b"\n" for i in range(start, start + length, 75))


def write_texts(path: Path, texts: list[str], joined: int) -> None:
    with path.open("w") as file:
        for i in range(0, len(texts), joined):
            print(json.dumps({"text": "\n".join(texts[i : i + joined])}), file=file)


def main(documents: Path, genome: Path, output: Path) -> None:
    draw = random.Random(1)
    shutil.copy(genome, output / "genome.fa.gz")
    sequence = b"".join(gzip.decompress(genome.read_bytes()).splitlines()[1:])
    write_reads(output / "reads.fq.gz", sequence, draw)

    # A record's first 30 bases and 12 words end no window. The usual records are long enough
    # that the same input has nearly as many windows in them as in longer ones.
    bases = draw.randbytes(CHROMOSOME).translate(BASES)
    for name, length in ("usual", 1500), ("tenfold", 15_000), ("chromosome", CHROMOSOME):
        write_fasta(output / f"{name}.fa", bases, length)
    lines = b"".join(gzip.decompress(path.read_bytes()) for path in sorted(documents.iterdir()))
    texts = [json.loads(line)["text"] for line in lines.splitlines()]
    for name, joined in ("usual", 10), ("tenfold", 100):
        write_texts(output / f"{name}.jsonl", texts, joined)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
