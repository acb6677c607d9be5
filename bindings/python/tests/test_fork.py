import os
from pathlib import Path

from support import output_of


def test_a_fork_pool_works_on_inherited_filters():
    workers = os.environ.get("OHBF_TEST_FORKS", "8")
    program = Path(__file__).with_name("fork_pool.py").read_text(encoding="utf-8")
    assert output_of(program, workers, env=os.environ | {"GOGC": "1"}) == workers


def test_a_child_forked_during_another_threads_turn_writes():
    program = """
        import os, signal, threading, numpy, ohbf
        keys, statuses = numpy.arange(130_000) % 1000, []
        for options in {}, {"counting": True}, {"ttl": 3600}, {"grow": True}:
            f = ohbf.OneHashBloomFilter.from_capacity(1000, 1e-4, **options)
            done = threading.Event()

            def write():
                while not done.is_set():
                    f.update(keys)

            writer = threading.Thread(target=write)
            writer.start()
            while not len(f):
                pass
            for _ in range(5):
                if (child := os.fork()) == 0:
                    signal.alarm(120)
                    f.add("child")
                    f.update(range(-5000, 0))
                    os._exit("child" not in f or not all(f.contains_many(range(-5000, 0))))
                statuses.append(os.waitpid(child, 0)[1])
            done.set()
            writer.join()
        print(len(statuses), any(statuses))
    """
    assert output_of(program) == "20 False"


def test_a_child_that_closes_its_descriptors_may_attach_again(tmp_path):
    program = """
        import os, ohbf
        f = ohbf.OneHashBloomFilter.from_capacity(100, 0.01).share("file")
        if (child := os.fork()) == 0:
            os.closerange(3, 1024)
            f = ohbf.OneHashBloomFilter.open("file", shared=True)  # This frees the old one.
            f.update(range(20_000))
            f.sync()
            os._exit(0)
        print(os.waitpid(child, 0)[1], all(f.contains_many(range(20_000))), f.stages > 1)
    """
    assert output_of(program, cwd=tmp_path) == "0 True True"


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
                filters[-1].add("a")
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
