"""The class as Python sees it, which must not depend on how it is put together."""

import abc
import ast
import gc
import inspect
import io
import pickle
import pydoc
import tracemalloc
import weakref
import zlib
from pathlib import Path
from typing import Generic, TypeVar, get_type_hints

import pytest

import ohbf
from hashes import signed_hash
from ohbf import OneHashBloomFilter
from support import make, output_of

# The methods that the extension replaces, with an argument for each.
CALLS = {
    "add": {"key": "a"},
    "remove": {"key": "a"},
    "test_and_add": {"key": "a"},
    "update": {"keys": ["a"]},
    "contains_many": {"keys": ["a"]},
    "test_and_add_many": {"keys": ["a"]},
    "remove_many": {"keys": ["a"]},
}


def test_help_shows_one_class_with_no_private_parts():
    text = pydoc.plain(pydoc.render_doc(OneHashBloomFilter))
    assert "A Bloom filter that hashes each key once." in text
    assert "Make an empty filter that holds `capacity` keys" in text
    assert not [word for word in ("inherited", "_handle") if word in text]


@pytest.mark.parametrize("name", CALLS)
def test_a_method_has_its_docstring_and_signature_on_either_back_end(name):
    method = getattr(OneHashBloomFilter, name)
    source = ast.parse(inspect.getsource(ohbf._filter))
    [written] = [n for n in ast.walk(source) if isinstance(n, ast.FunctionDef) and n.name == name]
    assert inspect.getdoc(method) == ast.get_docstring(written)
    named = [argument.arg for argument in written.args.kwonlyargs]
    if name == "contains_many":  # DuckDB must see one parameter
        named.remove("threshold")
    assert list(inspect.signature(method).parameters) == ["self", *CALLS[name], *named]
    assert method.__qualname__ == f"OneHashBloomFilter.{name}"


@pytest.mark.parametrize("options", [{}, {"hash_fn": zlib.crc32}])
@pytest.mark.parametrize("name", CALLS)
def test_arguments_go_by_position_or_by_name(name, options):
    f, g = (make(counting=True, **options) for _ in range(2))
    [(keyword, value)] = CALLS[name].items()
    for _ in range(2):
        assert getattr(f, name)(**CALLS[name]) == getattr(g, name)(value)
    assert f == g
    for positional, named, text in (
        ((), {}, f"missing 1 required positional argument: '{keyword}'"),
        ((value, value), {}, "takes 2 positional arguments but 3"),
        ((value,), {keyword: value}, "multiple values"),
        ((), {"other": value}, "unexpected keyword argument 'other'"),
    ):
        with pytest.raises(TypeError, match=f"OneHashBloomFilter.{name}.*{text}"):
            getattr(f, name)(*positional, **named)


@pytest.mark.parametrize("name", CALLS)
def test_an_uninitialised_filter_raises(name):
    f = OneHashBloomFilter.__new__(OneHashBloomFilter)
    with pytest.raises(AttributeError):
        getattr(f, name)(**CALLS[name])
    with pytest.raises(AttributeError):
        "a" in f  # noqa: B015


def test_a_filter_is_initialised_once_and_takes_no_attributes():
    f = make(keys=["a"])
    with pytest.raises(TypeError, match="twice"):
        f.__init__((5, 7))
    with pytest.raises(AttributeError):
        f.tag = 1
    assert "a" in f


def test_a_constructor_called_on_an_instance_is_an_error(tmp_path):
    f, full = make(), make(keys=["a"])
    full.save(tmp_path / "file")
    for name, arguments in {
        "load": [tmp_path / "file"],
        "open": [tmp_path / "file"],
        "from_bytes": [full.to_bytes()],
        "view": [full.to_bytes()],
        "read_from": [io.BytesIO(full.to_bytes())],
        "from_capacity": [10_000, 1e-6],
    }.items():
        with pytest.raises(TypeError, match=rf"new filter.*f = OneHashBloomFilter\.{name}\("):
            getattr(f, name)(*arguments)
        assert getattr(type(f), name)(*arguments).sizes == f.sizes
    assert "load" in dict(inspect.getmembers(f))


def test_a_subclass_overrides_only_what_it_names():
    class Folded(OneHashBloomFilter):
        def add(self, key):
            super().add(key.lower())

        def __contains__(self, key):
            return super().__contains__(key.lower())

    for options in {}, {"layout": "blocked"}, {"hash_fn": zlib.crc32}:
        f = Folded.from_capacity(100, 1e-6, **options)
        f.add("ALICE")
        f.update(["BOB"])
        assert ("Alice" in f, "BOB" in f) == (True, False)
        assert f.contains_many(["alice", "ALICE", "BOB"]) == [True, False, True]


def test_slots_and_several_bases():
    class Named:
        __slots__ = ()

        def greet(self):
            return self.name

    class Slotted(Named, OneHashBloomFilter):
        __slots__ = ("name",)

        def __init__(self, name):
            super().__init__((101, 103))
            self.name = name

    class Left(OneHashBloomFilter, Generic[TypeVar("T")]):
        pass

    class Diamond(Left, Slotted, abc.ABC):
        pass

    for cls in Slotted, Diamond:
        f = cls("mine")
        f.add("a")
        assert (f.greet(), "a" in f, type(f | f)) == ("mine", True, cls)
        assert hasattr(f, "__dict__") == (cls is Diamond)
        assert weakref.ref(f)() is f


def test_a_method_may_be_patched(monkeypatch):
    f = make()
    with monkeypatch.context() as patch:
        patch.setattr(OneHashBloomFilter, "add", lambda self, key: key)
        assert f.add("a") == "a"
    assert (f.add("b"), f.contains_many(["a", "b"])) == (None, [False, True])


def test_a_hash_fn_that_refers_to_its_filter_is_collected():
    class Owner:
        def __init__(self):
            self.filter = make(hash_fn=self.hash)

        def hash(self, key):
            return len(key)

    reference = weakref.ref(Owner().filter)
    gc.collect()
    assert reference() is None


def test_a_buffer_that_refers_to_its_view_is_collected():
    class Buffer(bytearray):
        pass

    buffer = Buffer(make(keys=["a"]).to_bytes())
    buffer.view = OneHashBloomFilter.view(buffer)
    reference = weakref.ref(buffer)
    gc.collect()
    assert "a" in buffer.view
    del buffer
    gc.collect()
    assert reference() is None


def test_ctrl_c_while_a_filter_is_finalised_is_raised():
    # map runs no Python code between its calls, so the interrupt is waiting as the filters go.
    program = """
        import _thread, operator, signal, ohbf
        signal.signal(signal.SIGINT, signal.default_int_handler)
        f = ohbf.OneHashBloomFilter.from_capacity(100, 0.01)
        filters = [f.copy(), ohbf.OneHashBloomFilter.view(f.to_bytes())]
        try:
            list(map(operator.methodcaller("__call__"), [_thread.interrupt_main, filters.clear]))
            for _ in range(1000):
                pass
        except KeyboardInterrupt:
            print("raised", len(filters))
    """
    assert output_of(program) == "raised 0"


@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_the_first_releases_pickles_load(protocol):
    data = Path(__file__).with_name("pickles").joinpath(f"0.1.0-protocol-{protocol}.pickle")
    blocked, custom, bound_method, add, clear = pickle.loads(data.read_bytes())
    assert blocked == make(10, keys=["alice", 5], layout="blocked", seed=7)
    assert (blocked.concurrent, blocked.threads, custom.hash_fn) == (True, 1, zlib.crc32)
    assert bound_method(["alice", "bob"]) == custom.contains_many([5, 6]) == [True, False]
    assert (add, clear) == (OneHashBloomFilter.add, OneHashBloomFilter.clear)


def test_the_second_releases_pickles_load_and_go_on():
    """Each filter was made for 100 keys at 1%. The growing ones got 3000, and the others 100."""
    frozen = pickle.loads(Path(__file__).with_name("pickles").joinpath("0.1.1.pickle").read_bytes())
    assert len(frozen) == 8
    for (kind, way), f in frozen.items():
        count = 3000 if kind == "growing" else 100
        assert f.kind == kind and all(f.contains_many(range(count)))
        assert sum(f.contains_many(range(-5000, 0))) < 150
        if way == "blocked":
            assert (f.seed, f.threads) == (7, 2)
        else:
            assert (f.hash_fn, f.metadata) == (signed_hash, b"note")
        # That release did not record the capacity of a plain filter without metadata.
        if (kind, way) == ("plain", "blocked"):
            assert (f.growth, f.capacity, f.overfull) == ("fixed", None, None)
            continue
        assert (f.growth, f.capacity) == ("strict" if kind == "growing" else "default", 100)
        f.update(range(count, 10_000))
        f = pickle.loads(pickle.dumps(f))
        assert all(f.contains_many(range(10_000)))
        assert sum(f.contains_many(range(-5000, 0))) < 200


def test_a_small_filter_takes_little_of_pythons_memory():
    data = make(100, 0.01).to_bytes()
    tracemalloc.start()
    try:
        filters = [OneHashBloomFilter.from_bytes(data) for _ in range(1000)]
        assert tracemalloc.get_traced_memory()[0] < 400 * len(filters)
    finally:
        tracemalloc.stop()


def test_filters_of_one_shape_keep_their_own_settings():
    f, g = make(seed=1), make(seed=2, concurrent=True)
    f.close()
    assert (f.seed, f.concurrent, g.seed, g.concurrent) == (1, False, 2, True)
    assert f.sizes == g.sizes


def test_the_import_and_a_first_filter_load_no_slow_module():
    program = """
        import sys
        before = set(sys.modules)
        import ohbf
        f = ohbf.OneHashBloomFilter.from_capacity(100, 0.01)
        f.update({"a", 1})
        assert "a" in ohbf.OneHashBloomFilter.from_bytes(f.to_bytes())
        print(*{"typing", "dataclasses", "datetime", "decimal", "uuid"} & {*sys.modules} - before)
        assert set(ohbf.__all__) <= set(dir(ohbf)) and not hasattr(ohbf, "absent")
        from ohbf import *
        assert Sizing.__module__ == FileInfo.__module__ == "ohbf"
    """
    assert output_of(program) == ""


def test_annotations_can_be_evaluated_as_duckdb_does():
    public = [getattr(OneHashBloomFilter, n) for n in dir(OneHashBloomFilter) if n[0] != "_"]
    public += [getattr(ohbf, name) for name in ohbf.__all__]
    functions = [f for f in public if inspect.isfunction(f) or inspect.ismethod(f)]
    assert len(functions) > 30
    for function in functions:
        assert "return" in get_type_hints(function), function
