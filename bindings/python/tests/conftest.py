import os

import pytest

import ohbf
from ohbf._extension import native

pytest.register_assert_rewrite("columns", "support")


BACKEND = "ctypes" if native is None else "extension"


def pytest_configure():
    expected = os.environ.get("OHBF_TEST_BACKEND", BACKEND)
    if expected != BACKEND:
        raise pytest.UsageError(f"the back end is {BACKEND}, but OHBF_TEST_BACKEND is {expected}")


def pytest_report_header():
    return f"ohbf {ohbf.version()}, kernel {ohbf.kernel()}, back end {BACKEND}"


@pytest.fixture(params=["partitioned", "blocked"])
def layout(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["turns", "concurrent"])
def concurrent(request):
    return request.param
