"""The recipe for Scrapy, on a site that the test serves on loopback."""

import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

PAGES = 40


class Site(BaseHTTPRequestHandler):
    """Each page links to the next, to itself under another spelling, and to page 0."""

    def do_GET(self):
        page = int(self.path[1:].partition("?")[0])
        self.server.fetched.append(page)
        following = (page + 1) % PAGES if page < PAGES else 0
        links = f"/{following}?a=1&b=2", f"/{page}?b=2&a=1#top", "/0?a=1&b=2"
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write("".join(f'<a href="{link}">link</a>' for link in links).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def crawl():
    """A function that crawls from a page, and gives the pages fetched and the requests dropped."""

    def run(page, *job):
        server.fetched = []
        url = f"http://127.0.0.1:{server.server_port}/{page}?a=1&b=2"
        command = [sys.executable, Path(__file__).with_name("crawl.py"), url, *job]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert (result.returncode, result.stderr) == (0, "")
        return server.fetched, int(result.stdout)

    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever).start()
        yield run
        server.shutdown()


def test_each_page_is_fetched_once(crawl):
    assert crawl(0) == (list(range(PAGES)), 2 * PAGES + 1)


def test_a_job_remembers_its_pages(crawl, tmp_path):
    assert crawl(0, tmp_path)[0] == list(range(PAGES))
    assert crawl(PAGES, tmp_path) == ([PAGES], 3)
