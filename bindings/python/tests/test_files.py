import errno
import gzip
import io
import mmap
import os
import pickle
import signal
import struct
import threading
import zlib
from pathlib import Path

import pytest
import xxhash

from ohbf import OneHashBloomFilter
from support import KINDS, each_kind, make, output_of, python


@pytest.fixture(params=["load", "open", "from_bytes", "read_from"])
def load(request, tmp_path):
    """Each way of making a filter from saved bytes."""

    def load(data, *arguments, **options):
        source = {"from_bytes": data, "read_from": io.BytesIO(data)}.get(request.param)
        if source is None:
            source = tmp_path / "saved"
            source.unlink(missing_ok=True)
            source.write_bytes(data)
        return getattr(OneHashBloomFilter, request.param)(source, *arguments, **options)

    return load


def with_header(data, *fields):
    """A format 1 file with some (offset, format, value) changed, under a valid header checksum."""
    header = bytearray(data[:128])
    for offset, code, value in (*fields, (56, "Q", 0)):
        struct.pack_into(f"<{code}", header, offset, value)
    struct.pack_into("<Q", header, 56, xxhash.xxh3_64_intdigest(header))
    return bytes(header) + data[128:]


@pytest.mark.parametrize("hash", ["blake2b", "xxh3"])
def test_round_trip(load, layout, hash, concurrent, tmp_path):
    f = make(keys=range(100), layout=layout, hash=hash, seed=7)
    stream = io.BytesIO()
    f.write_to(stream)
    f.save(tmp_path / "file")
    data = f.to_bytes()
    assert stream.getvalue() == (tmp_path / "file").read_bytes() == data
    assert len(data) == f.saved_size()
    loaded = load(data, concurrent=concurrent)
    assert (loaded.layout, loaded.hash, loaded.seed, len(loaded)) == (layout, hash, 7, 100)
    assert (loaded.concurrent, loaded.to_bytes()) == (concurrent, data)
    assert all(loaded.contains_many(range(100)))


def test_an_external_hash_must_be_named(load):
    data = make(keys=["a"], hash_fn=zlib.crc32).to_bytes()
    with pytest.raises(ValueError, match=r"external hash.*hash_fn"):
        load(data)
    assert "a" in load(data, zlib.crc32)
    assert load(data, hash="external").contains_hash(zlib.crc32(b"a"))
    with pytest.raises(ValueError, match="blake2b"):
        load(make().to_bytes(), hash_fn=zlib.crc32)
    with pytest.raises(ValueError, match="layout"):
        load(make(hash="external", layout="blocked").to_bytes(), hash_fn=zlib.crc32)


def test_an_unknown_option_is_refused(load):
    for option in "layout", "sharde":
        with pytest.raises(TypeError, match=f"unexpected keyword argument '{option}'"):
            load(make().to_bytes(), **{option: None})


def test_a_filter_with_the_built_in_hash_is_not_stored(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    f = make(keys=["a"], hash_fn=hash)
    for store in (
        lambda: f.save(tmp_path / "file"),
        lambda: f.share(tmp_path / "file"),
        lambda: f.write_to(io.BytesIO()),
        lambda: pickle.dumps(f),
        f.to_bytes,
    ):
        with pytest.raises(ValueError, match="built-in hash"):
            store()
    assert "a" in f.copy() and not os.listdir(tmp_path)


def test_any_cut_or_flipped_bit_is_refused(load):
    data = make(10, 0.1, keys=["a"]).to_bytes()
    for length in range(len(data)):
        with pytest.raises(ValueError, match="corrupt"):
            load(data[:length])
    for bit in range(8 * len(data)):
        flipped = bytearray(data)
        flipped[bit // 8] ^= 1 << bit % 8
        with pytest.raises(ValueError, match=r"corrupt|unsupported"):
            load(flipped)


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ([(64, "Q", 2**43), (32, "Q", 2**43 + 7)], "truncated"),
        ([(64, "Q", 14), (32, "Q", 21)], "coprime"),
        ([(8, "I", 3)], "corrupt"),
        ([(8, "I", 4)], "unsupported.*version 4"),
        ([(12, "B", 9)], "layout"),
        ([(13, "B", 9)], "hash"),
    ],
)
def test_headers_that_lie_or_come_from_the_future(load, fields, text):
    data = Path(__file__).with_name("format-1.ohbf").read_bytes()
    assert load(with_header(data)) == OneHashBloomFilter((5, 7))
    with pytest.raises(ValueError, match=text):
        load(with_header(data, *fields))


def test_the_checksum_of_the_bits_is_optional(load):
    data = bytearray(make(keys=["a"]).to_bytes())
    data[-1] ^= 1
    assert "a" in load(data, verify=False)


def test_from_bytes_takes_any_buffer_and_lets_it_go(tmp_path):
    f = make(keys=["a"])
    data = f.to_bytes()
    f.save(tmp_path / "file")
    strided = memoryview(bytes(byte for byte in data for _ in range(2)))[::2]
    for buffer in memoryview(b"x" + data)[1:], strided, memoryview(data).cast("Q"):
        assert OneHashBloomFilter.from_bytes(buffer) == f
    with (
        open(tmp_path / "file", "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped,
    ):
        assert OneHashBloomFilter.from_bytes(mapped) == f
    with pytest.raises(TypeError, match="bytes-like"):
        OneHashBloomFilter.from_bytes("text")


def test_paths(tmp_path):
    f, odd = make(keys=["a"]), tmp_path / os.fsdecode(b"\xff \xc3\xa9")
    for path in odd, str(odd), bytes(odd):
        f.save(path)
        assert OneHashBloomFilter.load(path) == f
    for call in f.save, OneHashBloomFilter.load, OneHashBloomFilter.open:
        with pytest.raises(ValueError, match="null byte"):
            call(f"{odd}\0more")
        with pytest.raises(TypeError):
            call(3)
        with pytest.raises(FileNotFoundError) as caught:
            call(tmp_path / "no" / "file")
        assert caught.value.filename == str(tmp_path / "no" / "file")
        with pytest.raises(NotADirectoryError):
            call(odd / "file")
    with pytest.raises(IsADirectoryError):
        OneHashBloomFilter.load(tmp_path)
    assert list(tmp_path.iterdir()) == [odd]


@pytest.mark.parametrize("name", [b"no/file", b"\xff \xc3\xa9/file", b"x" * 5000])
def test_an_ordinary_failure_reads_like_pythons_own(tmp_path, name):
    f, path = make(), tmp_path / os.fsdecode(name)
    with pytest.raises(OSError) as expected:
        path.read_bytes()
    for call in f.save, f.share, OneHashBloomFilter.load, OneHashBloomFilter.open:
        with pytest.raises(type(expected.value)) as caught:
            call(path)
        assert str(caught.value) == str(expected.value)


@pytest.mark.parametrize("method", ["save", "share"])
def test_a_file_that_is_written_but_not_durable_says_so(tmp_path, method):
    program = f"""
        import ohbf, os
        f = ohbf.OneHashBloomFilter.from_capacity(100, 0.01)
        f.add("a")
        os.chmod(".", 0o333)  # A directory that cannot be read cannot be synced.
        if os.geteuid() == 0:
            os.seteuid(65534)
        try:
            f.{method}("file")
        except PermissionError as failure:
            print(failure.errno, failure.filename, failure)
    """
    output = output_of(program, cwd=tmp_path)
    tmp_path.chmod(0o700)
    assert output.startswith(f"{errno.EACCES} file ")
    assert "file is written, but a power cut could undo that" in output
    assert "a" in OneHashBloomFilter.load(tmp_path / "file")


def test_a_save_replaces_a_link_and_leaves_its_target(tmp_path):
    old, new, link = make(keys=["old"]), make(keys=["new"]), tmp_path / "link"
    old.save(tmp_path / "target")
    link.symlink_to("target")
    new.save(link)
    assert not link.is_symlink()
    assert [OneHashBloomFilter.load(path) for path in (link, tmp_path / "target")] == [new, old]


def test_filters_opened_from_one_file_do_not_share_their_adds(tmp_path):
    make().save(tmp_path / "file")
    first, second = (OneHashBloomFilter.open(tmp_path / "file") for _ in range(2))
    first.add("a")
    assert "a" in first and "a" not in second


def test_adding_to_a_read_only_file_leaves_it_unchanged(tmp_path):
    path = tmp_path / "file"
    make(keys=["a"]).save(path)
    path.chmod(0o444)
    before = path.read_bytes()
    with OneHashBloomFilter.open(path) as f:
        f.add("b")
        assert f.contains_many(["a", "b"]) == [True, True]
    assert path.read_bytes() == before


@pytest.mark.parametrize("killed", [False, True], ids=["no room", "killed"])
def test_a_save_that_stops_midway_leaves_the_old_file(tmp_path, killed):
    old = make(keys=["old"])
    old.save(tmp_path / "file")
    program = f"""
        import ohbf, resource, signal
        f = ohbf.OneHashBloomFilter.from_capacity(10**6, 0.01)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))
        signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if killed else "SIG_IGN"})
        f.save("file")
    """
    done = python(program, cwd=tmp_path)
    if killed:
        assert done.returncode == -signal.SIGXFSZ
    else:
        assert f"OSError: [Errno {errno.EFBIG}]" in done.stderr
        assert os.listdir(tmp_path) == ["file"]
    assert OneHashBloomFilter.load(tmp_path / "file") == old


def test_a_file_over_2_gib_loads_whole_in_its_own_size(tmp_path):
    path = tmp_path / "file"
    program = """
        import ohbf, resource, sys
        f = ohbf.OneHashBloomFilter.load(sys.argv[1])
        with open("/proc/self/status") as status:
            peak = 1024 * next(int(line.split()[1]) for line in status if "VmHWM" in line)
        print(sum(f.contains_many(range(100))), peak < 1.05 * f.byte_count)
    """
    try:
        with OneHashBloomFilter((2**34 + 1, 101)) as f:
            f.update(range(100))
            f.save(path)
        assert path.stat().st_size > 2**31
        assert output_of(program, path) == "100 True"
    finally:
        path.unlink(missing_ok=True)


class Trickle(io.BytesIO):
    def read(self, size):
        return super().read(min(size, 3))

    def write(self, data):
        return super().write(data[:3])


def test_streams_that_move_a_few_bytes_hold_several_filters():
    filters, stream = [make(100, keys=[key]) for key in "ab"], Trickle()
    for f in filters:
        f.write_to(stream)
    stream.write(b"end")
    stream.seek(0)
    assert [OneHashBloomFilter.read_from(stream) for _ in filters] == filters
    assert stream.read(3) == b"end"


def test_a_compressed_stream(tmp_path):
    f = make(10**6, keys=["a"])
    with gzip.open(tmp_path / "file.gz", "wb", compresslevel=1) as file:
        f.write_to(file)
    with gzip.open(tmp_path / "file.gz") as file:
        assert OneHashBloomFilter.read_from(file) == f


class Stream:
    def __init__(self, move):
        self.read = self.write = move


@each_kind
def test_a_stream_is_used_on_the_callers_thread_and_may_use_the_filter(kind):
    f, threads = make(100, keys=range(2000), hash="xxh3", **KINDS[kind]), set()
    f.write_to(Stream(lambda _: (f.add("a"), threads.add(threading.current_thread()))))
    assert (threads, "a" in f) == ({threading.current_thread()}, True)


@pytest.mark.parametrize("error", [BrokenPipeError, KeyboardInterrupt, SystemExit])
def test_a_streams_exception_reaches_the_caller(error):
    def fail(_):
        raise error

    for call in make().write_to, OneHashBloomFilter.read_from:
        with pytest.raises(error):
            call(Stream(fail))


def test_streams_in_greenlets():
    program = """
        from gevent import monkey; monkey.patch_all()
        import gevent, io, ohbf

        class Yielding(io.BytesIO):
            def write(self, data):
                gevent.sleep()
                return super().write(data)

        def round_trip(capacity):
            f, file = ohbf.OneHashBloomFilter.from_capacity(capacity, 0.01), Yielding()
            f.add("key")
            f.write_to(file)
            file.seek(0)
            return type(f).read_from(file) == f

        print([job.get() for job in [gevent.spawn(round_trip, n * 10**6) for n in (1, 2)]])
    """
    assert output_of(program) == "[True, True]"


def test_a_stream_written_while_python_exits(tmp_path):
    program = """
        import ohbf, sys

        class Saver:
            def __del__(self):
                self.f.write_to(self.file)
                self.file.close()

        saver = Saver()
        saver.f, saver.file = ohbf.OneHashBloomFilter((5, 7)), open(sys.argv[1], "wb")
    """
    output_of(program, tmp_path / "f")
    assert OneHashBloomFilter.load(tmp_path / "f").sizes == (5, 7)


def test_streams_that_misbehave():
    for call in make().write_to, OneHashBloomFilter.read_from:
        for file in io.StringIO(), "path":
            with pytest.raises(TypeError, match="binary mode"):
                call(file)
    with pytest.raises(OSError, match="returned"):
        OneHashBloomFilter.read_from(Stream(lambda size: bytes(size + 1)))
    with pytest.raises(OSError, match="returned 0"):
        make().write_to(Stream(lambda _: 0))
    reading, writing = os.pipe2(os.O_NONBLOCK)
    with io.FileIO(reading) as source, io.FileIO(writing, "w") as sink:
        with pytest.raises(BlockingIOError):
            OneHashBloomFilter.read_from(source)
        with pytest.raises(BlockingIOError):
            make(10**6).write_to(sink)
