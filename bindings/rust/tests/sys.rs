//! Uses `sys` as a program written against a release would. The struct literals
//! name every field, so they stop compiling if a released struct changes.

use std::ptr;

use ohbf::sys::*;

#[test]
fn the_first_structs_work_with_this_library() {
    let options = ohbf_options {
        struct_size: 32,
        flags: OHBF_CONCURRENT,
        layout: OHBF_LAYOUT_BLOCKED,
        hash: OHBF_HASH_BLAKE2B,
        seed: 7,
        blocks: 3,
    };
    let mut info = ohbf_info {
        struct_size: 576,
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
    assert_eq!((OHBF_OPTIONS_INIT.struct_size, OHBF_INFO_INIT.struct_size), (32, 576));
    let slice = ohbf_slice { data: c"alice".as_ptr().cast(), len: 5 };
    let keys = ohbf_keys {
        kind: OHBF_KEYS_SLICES,
        separator: 0,
        count: 1,
        data: (&raw const slice).cast(),
        data_len: 0,
        width: 0,
        offsets: ptr::null(),
    };

    let mut f = ptr::null_mut();
    // SAFETY: every pointer is to a live value, and comes with that value's size.
    unsafe {
        assert_eq!(ohbf_from_sizes([5, 7].as_ptr(), 2, &options, &mut f), OHBF_OK);
        assert_eq!(ohbf_add_many(f, &keys), OHBF_OK);
        assert_eq!(ohbf_contains(f, slice.data, slice.len), 1);
        assert_eq!(ohbf_describe(f, &mut info), OHBF_OK);
        assert_eq!(ohbf_free(f), OHBF_OK);
    }
    assert_eq!((info.flags, info.layout, info.hash), (options.flags, options.layout, options.hash));
    assert_eq!((info.seed, info.blocks, info.bit_count, info.byte_count), (7, 3, 1536, 192));
    assert!(0.0 < info.rate && info.rate < 0.1, "{}", info.rate);
    assert_eq!(info.sizes[..info.k as usize], [5, 7]);
}

#[test]
fn the_crate_has_the_version_of_the_library() {
    assert_eq!(env!("CARGO_PKG_VERSION"), ohbf::version());
}
