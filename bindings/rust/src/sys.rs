//! The C interface, name for name. `include/ohbf.h` documents each item.
//!
//! The header's inline `ohbf_keys_*` functions only fill in an [`ohbf_keys`], and
//! have no counterpart here.

#![allow(non_camel_case_types, missing_docs)]

use std::ffi::{c_char, c_int, c_void};

pub type ohbf_status = c_int;

pub const OHBF_OK: ohbf_status = 0;
pub const OHBF_ERR_INVALID_ARGUMENT: ohbf_status = -1;
pub const OHBF_ERR_NOT_COPRIME: ohbf_status = -2;
pub const OHBF_ERR_OUT_OF_MEMORY: ohbf_status = -3;
pub const OHBF_ERR_MISMATCH: ohbf_status = -4;
pub const OHBF_ERR_CORRUPT: ohbf_status = -5;
pub const OHBF_ERR_UNSUPPORTED: ohbf_status = -6;
pub const OHBF_ERR_EXTERNAL_HASH: ohbf_status = -7;
pub const OHBF_ERR_IO: ohbf_status = -8;
pub const OHBF_ERR_BAD_HANDLE: ohbf_status = -9;
pub const OHBF_ERR_FORKED: ohbf_status = -10;
pub const OHBF_ERR_INTERNAL: ohbf_status = -11;

pub const OHBF_LAYOUT_PARTITIONED: u32 = 1;
pub const OHBF_LAYOUT_BLOCKED: u32 = 2;

pub const OHBF_HASH_BLAKE2B: u32 = 1;
pub const OHBF_HASH_XXH3: u32 = 2;
pub const OHBF_HASH_EXTERNAL: u32 = 3;

pub const OHBF_CONCURRENT: u32 = 1;
pub const OHBF_SKIP_CHECKSUM: u32 = 2;

pub const OHBF_MAX_K: usize = 64;
pub const OHBF_MAX_LANES: usize = 64;

pub const OHBF_KEYS_U64: u32 = 1;
pub const OHBF_KEYS_FIXED: u32 = 2;
pub const OHBF_KEYS_PACKED32: u32 = 3;
pub const OHBF_KEYS_PACKED64: u32 = 4;
pub const OHBF_KEYS_SLICES: u32 = 5;
pub const OHBF_KEYS_HASHES: u32 = 6;
pub const OHBF_KEYS_PADDED: u32 = 7;
pub const OHBF_KEYS_SEPARATED: u32 = 8;

/// A pointer to this is a handle, not an address.
#[repr(C)]
#[derive(Debug)]
pub struct ohbf_filter {
    _opaque: [u8; 0],
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ohbf_options {
    pub struct_size: u32,
    pub flags: u32,
    pub layout: u32,
    pub hash: u32,
    pub seed: u64,
    pub blocks: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ohbf_info {
    pub struct_size: u32,
    pub flags: u32,
    pub layout: u32,
    pub hash: u32,
    pub seed: u64,
    pub blocks: u64,
    pub bit_count: u64,
    pub byte_count: u64,
    pub rate: f64,
    pub digest_size: u16,
    pub digest_capped: u16,
    pub k: u32,
    pub sizes: [u64; OHBF_MAX_K],
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ohbf_slice {
    pub data: *const c_void,
    pub len: usize,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ohbf_keys {
    pub kind: u32,
    pub separator: u32,
    pub count: usize,
    pub data: *const c_void,
    pub data_len: usize,
    pub width: usize,
    pub offsets: *const c_void,
}

pub const OHBF_OPTIONS_INIT: ohbf_options = ohbf_options {
    struct_size: size_of::<ohbf_options>() as u32,
    flags: 0,
    layout: 0,
    hash: 0,
    seed: 0,
    blocks: 0,
};

pub const OHBF_INFO_INIT: ohbf_info = ohbf_info {
    struct_size: size_of::<ohbf_info>() as u32,
    flags: 0,
    layout: 0,
    hash: 0,
    seed: 0,
    blocks: 0,
    bit_count: 0,
    byte_count: 0,
    rate: 0.0,
    digest_size: 0,
    digest_capped: 0,
    k: 0,
    sizes: [0; OHBF_MAX_K],
};

pub type ohbf_read_fn =
    unsafe extern "C" fn(context: *mut c_void, out: *mut c_void, len: usize) -> isize;
pub type ohbf_write_fn =
    unsafe extern "C" fn(context: *mut c_void, data: *const c_void, len: usize) -> isize;

unsafe extern "C" {
    pub fn ohbf_new(
        capacity: u64,
        rate: f64,
        options: *const ohbf_options,
        out: *mut *mut ohbf_filter,
    ) -> ohbf_status;
    pub fn ohbf_free(f: *mut ohbf_filter) -> ohbf_status;
    pub fn ohbf_from_sizes(
        sizes: *const u64,
        k: usize,
        options: *const ohbf_options,
        out: *mut *mut ohbf_filter,
    ) -> ohbf_status;
    pub fn ohbf_plan(
        capacity: u64,
        rate: f64,
        options: *const ohbf_options,
        out: *mut ohbf_info,
    ) -> ohbf_status;
    pub fn ohbf_choose_partitions(bits: u64, k: usize, out: *mut u64) -> ohbf_status;
    pub fn ohbf_describe(f: *const ohbf_filter, out: *mut ohbf_info) -> ohbf_status;
    pub fn ohbf_len(f: *const ohbf_filter, out: *mut u64) -> ohbf_status;
    pub fn ohbf_expected_fp_rate(f: *const ohbf_filter, out: *mut f64) -> ohbf_status;
    pub fn ohbf_fill_ratio(f: *const ohbf_filter, out: *mut f64) -> ohbf_status;
    pub fn ohbf_current_fp_rate(f: *const ohbf_filter, out: *mut f64) -> ohbf_status;
    pub fn ohbf_approx_count(f: *const ohbf_filter, out: *mut f64) -> ohbf_status;
    pub fn ohbf_positions(
        f: *const ohbf_filter,
        key: *const c_void,
        len: usize,
        out: *mut u64,
        out_len: usize,
        block: *mut u64,
    ) -> ohbf_status;
    pub fn ohbf_positions_hash(
        f: *const ohbf_filter,
        lanes: *const u64,
        count: usize,
        out: *mut u64,
        out_len: usize,
        block: *mut u64,
    ) -> ohbf_status;
    pub fn ohbf_read_bits(
        f: *const ohbf_filter,
        offset: u64,
        out: *mut c_void,
        len: usize,
    ) -> ohbf_status;
    pub fn ohbf_add(f: *mut ohbf_filter, key: *const c_void, len: usize) -> ohbf_status;
    pub fn ohbf_contains(f: *const ohbf_filter, key: *const c_void, len: usize) -> c_int;
    pub fn ohbf_test_and_add(
        f: *mut ohbf_filter,
        key: *const c_void,
        len: usize,
        was_present: *mut bool,
    ) -> ohbf_status;
    pub fn ohbf_add_u64(f: *mut ohbf_filter, key: u64) -> ohbf_status;
    pub fn ohbf_contains_u64(f: *const ohbf_filter, key: u64) -> c_int;
    pub fn ohbf_test_and_add_u64(
        f: *mut ohbf_filter,
        key: u64,
        was_present: *mut bool,
    ) -> ohbf_status;
    pub fn ohbf_add_hash(f: *mut ohbf_filter, lanes: *const u64, count: usize) -> ohbf_status;
    pub fn ohbf_contains_hash(f: *const ohbf_filter, lanes: *const u64, count: usize) -> c_int;
    pub fn ohbf_test_and_add_hash(
        f: *mut ohbf_filter,
        lanes: *const u64,
        count: usize,
        was_present: *mut bool,
    ) -> ohbf_status;
    pub fn ohbf_add_many(f: *mut ohbf_filter, keys: *const ohbf_keys) -> ohbf_status;
    pub fn ohbf_contains_many(
        f: *const ohbf_filter,
        keys: *const ohbf_keys,
        out: *mut bool,
    ) -> ohbf_status;
    pub fn ohbf_test_and_add_many(
        f: *mut ohbf_filter,
        keys: *const ohbf_keys,
        out: *mut bool,
    ) -> ohbf_status;
    pub fn ohbf_union(f: *mut ohbf_filter, other: *const ohbf_filter) -> ohbf_status;
    pub fn ohbf_intersect(f: *mut ohbf_filter, other: *const ohbf_filter) -> ohbf_status;
    pub fn ohbf_equal(
        f: *const ohbf_filter,
        other: *const ohbf_filter,
        out: *mut bool,
    ) -> ohbf_status;
    pub fn ohbf_copy(
        f: *const ohbf_filter,
        options: *const ohbf_options,
        out: *mut *mut ohbf_filter,
    ) -> ohbf_status;
    pub fn ohbf_clear(f: *mut ohbf_filter) -> ohbf_status;
    pub fn ohbf_save(f: *const ohbf_filter, path: *const c_char) -> ohbf_status;
    pub fn ohbf_load(
        path: *const c_char,
        options: *const ohbf_options,
        out: *mut *mut ohbf_filter,
    ) -> ohbf_status;
    pub fn ohbf_open(
        path: *const c_char,
        options: *const ohbf_options,
        out: *mut *mut ohbf_filter,
    ) -> ohbf_status;
    pub fn ohbf_saved_size(f: *const ohbf_filter, out: *mut u64) -> ohbf_status;
    pub fn ohbf_save_buffer(f: *const ohbf_filter, out: *mut c_void, len: usize) -> ohbf_status;
    pub fn ohbf_load_buffer(
        data: *const c_void,
        len: usize,
        options: *const ohbf_options,
        out: *mut *mut ohbf_filter,
    ) -> ohbf_status;
    pub fn ohbf_save_stream(
        f: *const ohbf_filter,
        write: ohbf_write_fn,
        context: *mut c_void,
    ) -> ohbf_status;
    pub fn ohbf_load_stream(
        read: ohbf_read_fn,
        context: *mut c_void,
        options: *const ohbf_options,
        out: *mut *mut ohbf_filter,
    ) -> ohbf_status;
    pub fn ohbf_kernel() -> *const c_char;
    pub fn ohbf_version() -> *const c_char;
    pub fn ohbf_last_error() -> *const c_char;
    pub fn ohbf_last_errno() -> c_int;
}
