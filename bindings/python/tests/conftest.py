import pytest

import ohbf

pytest.register_assert_rewrite("support")


def pytest_report_header():
    return f"ohbf {ohbf.version()}, kernel {ohbf.kernel()}"


@pytest.fixture(params=["partitioned", "blocked"])
def layout(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["plain", "concurrent"])
def concurrent(request):
    return request.param
