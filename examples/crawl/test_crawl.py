import subprocess
import sys
from pathlib import Path


def test_no_page_is_fetched_twice_and_a_kill_costs_one_page_at_most():
    command = [sys.executable, Path(__file__).with_name("crawl.py"), "--pages", "4000"]
    lines = subprocess.check_output(command, text=True, timeout=120).splitlines()
    counts = {name: int(count) for name, count in (line.split(": ") for line in lines)}
    assert (counts["workers killed"], counts["fetched twice"]) == (1, 0)
    assert counts["fetched once"] >= 3999
