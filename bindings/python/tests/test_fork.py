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
