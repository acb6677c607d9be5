"""Worker processes crawl a made-up site, and share one expiring filter of the pages seen.

One worker is killed with SIGKILL and restarted, and still no page is fetched twice.
"""

import argparse
import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from ohbf import OneHashBloomFilter

WORKERS = 4


def links(worker: int, pages: int) -> Iterator[str]:
    """The URLs that a worker comes across: every page twice, in an order of its own."""
    numbers = [*range(pages)] * 2
    random.Random(worker).shuffle(numbers)
    return (f"https://example.org/page/{number}" for number in numbers)


def work(seen: OneHashBloomFilter, worker: int, pages: int, log: Path) -> None:
    """Fetch each page that no worker has claimed. To fetch is to log the URL and wait a little."""
    with log.open("a", buffering=1) as fetched:
        for url in links(worker, pages):
            if not seen.test_and_add(url):
                print(url, file=fetched)
                time.sleep(0.001)


def crawl(folder: Path, pages: int) -> tuple[Counter[str], bool]:
    """Return how often each page was fetched, and whether a worker was killed at its work."""
    # A crawler cannot know the size of a site, so the filter starts small and grows in its file.
    empty = OneHashBloomFilter.from_capacity(1000, 1e-6, layout="blocked", ttl=timedelta(days=1))
    seen = empty.share(folder / "seen.ohbf")
    logs = [folder / f"worker-{worker}.log" for worker in range(WORKERS)]
    for log in logs:
        log.write_text("")

    def start(worker: int) -> multiprocessing.process.BaseProcess:
        # The filter is pickled as its file's path, so the new process attaches to the same file.
        arguments = seen, worker, pages, logs[worker]
        process = multiprocessing.get_context("spawn").Process(target=work, args=arguments)
        process.start()
        return process

    victim, *others = (start(worker) for worker in range(WORKERS))
    while victim.is_alive() and logs[0].stat().st_size < 1000:
        time.sleep(0.001)
    victim.kill()
    victim.join()
    for process in start(0), *others:  # The restarted worker reads its links from the beginning.
        process.join()
        if process.exitcode:
            sys.exit(f"a worker failed with status {process.exitcode}")
    seen.sync()
    return Counter(url for log in logs for url in log.read_text().split()), bool(victim.exitcode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=4000, help="the size of the site")
    pages = parser.parse_args().pages
    if pages < 1:
        parser.error("--pages must be at least 1")
    with tempfile.TemporaryDirectory() as folder:
        fetches, killed = crawl(Path(folder), pages)
    print(f"workers killed: {int(killed)}")
    print(f"fetched once: {sum(count == 1 for count in fetches.values())}")
    print(f"fetched twice: {sum(count > 1 for count in fetches.values())}")
    print(f"missed: {pages - len(fetches)}")


if __name__ == "__main__":
    main()
