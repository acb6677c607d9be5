"""The constants, structs and prototypes of ohbf.h."""

from ctypes import (
    CFUNCTYPE,
    Structure,
    c_char_p,
    c_double,
    c_size_t,
    c_ssize_t,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
)

ERR_INVALID_ARGUMENT = -1
ERR_NOT_COPRIME = -2
ERR_OUT_OF_MEMORY = -3
ERR_MISMATCH = -4
ERR_CORRUPT = -5
ERR_UNSUPPORTED = -6
ERR_EXTERNAL_HASH = -7
ERR_IO = -8
ERR_BAD_HANDLE = -9

LAYOUTS = {"partitioned": 1, "blocked": 2}
HASHES = {"blake2b": 1, "xxh3": 2, "external": 3}

CONCURRENT = 1
SKIP_CHECKSUM = 2

MAX_K = 64
MAX_LANES = 64

KEYS_U64 = 1
KEYS_FIXED = 2
KEYS_PACKED32 = 3
KEYS_PACKED64 = 4
KEYS_HASHES = 6
KEYS_PADDED = 7
KEYS_SEPARATED = 8


class Options(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("flags", c_uint32),
        ("layout", c_uint32),
        ("hash", c_uint32),
        ("seed", c_uint64),
        ("blocks", c_uint64),
    )


class Info(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("flags", c_uint32),
        ("layout", c_uint32),
        ("hash", c_uint32),
        ("seed", c_uint64),
        ("blocks", c_uint64),
        ("bit_count", c_uint64),
        ("byte_count", c_uint64),
        ("rate", c_double),
        ("digest_size", c_uint16),
        ("digest_capped", c_uint16),
        ("k", c_uint32),
        ("sizes", c_uint64 * MAX_K),
    )


class Keys(Structure):
    # A c_char_p field takes an address, or bytes that the struct then keeps alive.
    _fields_ = (
        ("kind", c_uint32),
        ("separator", c_uint32),
        ("count", c_size_t),
        ("data", c_char_p),
        ("data_len", c_size_t),
        ("width", c_size_t),
        ("offsets", c_char_p),
    )


StreamFn = CFUNCTYPE(c_ssize_t, c_void_p, c_void_p, c_size_t)

_p, _n, _u64 = c_void_p, c_size_t, c_uint64

# The functions that return an int, without their "ohbf_".
PROTOTYPES: dict[str, tuple[type, ...]] = {
    "new": (_u64, c_double, _p, _p),
    "free": (_p,),
    "from_sizes": (_p, _n, _p, _p),
    "plan": (_u64, c_double, _p, _p),
    "choose_partitions": (_u64, _n, _p),
    "describe": (_p, _p),
    "len": (_p, _p),
    "expected_fp_rate": (_p, _p),
    "fill_ratio": (_p, _p),
    "current_fp_rate": (_p, _p),
    "approx_count": (_p, _p),
    "positions": (_p, _p, _n, _p, _n, _p),
    "positions_hash": (_p, _p, _n, _p, _n, _p),
    "read_bits": (_p, _u64, _p, _n),
    "add": (_p, _p, _n),
    "contains": (_p, _p, _n),
    "test_and_add": (_p, _p, _n, _p),
    "add_hash": (_p, _p, _n),
    "contains_hash": (_p, _p, _n),
    "test_and_add_hash": (_p, _p, _n, _p),
    "add_many": (_p, _p),
    "contains_many": (_p, _p, _p),
    "test_and_add_many": (_p, _p, _p),
    "union": (_p, _p),
    "intersect": (_p, _p),
    "equal": (_p, _p, _p),
    "copy": (_p, _p, _p),
    "clear": (_p,),
    "save": (_p, _p),
    "load": (_p, _p, _p),
    "open": (_p, _p, _p),
    "saved_size": (_p, _p),
    "save_buffer": (_p, _p, _n),
    "load_buffer": (_p, _n, _p, _p),
    "save_stream": (_p, StreamFn, _p),
    "load_stream": (StreamFn, _p, _p, _p),
    "last_errno": (),
}

# The functions that take nothing and return a string.
STRINGS = ("kernel", "version", "last_error")
