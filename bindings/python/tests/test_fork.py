import os
from pathlib import Path

from support import output_of


def test_a_fork_pool_works_on_inherited_filters():
    workers = os.environ.get("OHBF_TEST_FORKS", "8")
    program = Path(__file__).with_name("fork_pool.py").read_text(encoding="utf-8")
    assert output_of(program, workers, env=os.environ | {"GOGC": "1"}) == workers


def test_a_child_may_be_the_first_to_load_the_library():
    program = """
        import multiprocessing, ohbf
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(*pool.apply(ohbf.choose_partitions, (23, 3)))
    """
    assert output_of(program) == "5 7 11"


def test_a_fork_does_not_touch_each_filter():
    program = """
        import gc, os, resource, ohbf
        gc.disable()  # A collection in the child would write to every object.

        def pages_touched():
            return resource.getrusage(resource.RUSAGE_SELF).ru_minflt

        filters = []
        for count in 10, 100_000:
            while len(filters) < count:
                filters.append(ohbf.OneHashBloomFilter.from_capacity(10, 0.01))
                filters[-1].add("a")  # This makes its lock.
            if os.fork() == 0:
                by_the_fork = pages_touched()
                assert "a" in filters[0] and not filters[-1].test_and_add("b")
                print(by_the_fork, pages_touched(), flush=True)
                os._exit(0)
            assert os.wait()[1] == 0
    """
    few, few_used, many, many_used = map(int, output_of(program).split())
    # A write to each filter would copy over 20,000 pages. The child's first call also indexes the
    # library's table of handles, at a few bytes a filter.
    assert many - few < 250
    assert many_used - few_used < 1000
