"""Copy gzipped JSON Lines files on Dask, without the texts that have a window of a filter's."""

import argparse
import gzip
import json
import sys
from itertools import islice
from pathlib import Path

from dask.distributed import Client, LocalCluster, WorkerPlugin, get_worker

from ohbf import OneHashBloomFilter

BATCH = 10_000


class Questions(WorkerPlugin):
    """Dask sends a plugin to each worker once, also to one that joins or restarts later."""

    name = "questions"

    def __init__(self, f: OneHashBloomFilter) -> None:
        self.filter = f


def check_file(source: Path, output: Path) -> int:
    """Runs on a worker, and returns how many texts it dropped."""
    f = get_worker().plugins[Questions.name].filter
    dropped = 0
    with gzip.open(source) as lines, gzip.open(output / source.name, "wb", 6) as kept:
        while batch := list(islice(lines, BATCH)):
            present, _ = f.overlap_many([json.loads(line)["text"] for line in batch])
            kept.writelines(line for line, found in zip(batch, present, strict=True) if not found)
            dropped += len(batch) - present.count(0)
    return dropped


def check(client: Client, f: OneHashBloomFilter, sources: list[Path], output: Path) -> int:
    client.register_plugin(Questions(f))
    return sum(client.gather(client.map(check_file, sources, output=output, pure=False)))


def local_cluster() -> LocalCluster:
    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=2, host="127.0.0.1", **loopback)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", help="the filter of the test set's questions")
    parser.add_argument("documents", type=Path, help="a folder of *.jsonl.gz")
    parser.add_argument("output", type=Path, help="a new folder for the copies")
    args = parser.parse_args()
    try:
        f = OneHashBloomFilter.load(args.filter)
        sources = sorted(args.documents.resolve().glob("*.jsonl.gz"))
        if not sources:
            raise FileNotFoundError(f"{args.documents} has no *.jsonl.gz")
        args.output.mkdir()
        with local_cluster() as cluster, Client(cluster) as client:
            dropped = check(client, f, sources, args.output.resolve())
    except (OSError, ValueError) as error:
        sys.exit(f"{parser.prog}: {error}")
    print(f"dropped {dropped:,} texts from {len(sources)} files")


if __name__ == "__main__":
    main()
