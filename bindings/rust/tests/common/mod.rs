//! What the test programs share. None of them uses all of it.
#![allow(dead_code)]

use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, process};

use ohbf::{Error, ErrorKind, Filter, Hash, Kind, Layout, Options};

pub const LAYOUTS: [Layout; 2] = [Layout::Partitioned, Layout::Blocked];

/// Each layout with each built-in hash.
pub fn every_kind() -> impl Iterator<Item = Options> {
    LAYOUTS.into_iter().flat_map(|layout| {
        [Hash::Blake2b, Hash::Xxh3].map(|hash| Options::new().layout(layout).hash(hash))
    })
}

/// Plain, counting and expiring filters, with default and with strict growth. No key expires.
pub fn every_growing_kind(layout: Layout) -> impl Iterator<Item = Options> {
    let plain = Options::new().layout(layout).hash(Hash::Xxh3);
    let expiring = plain.ttl(Duration::from_secs(3600)).manual_clock();
    [plain, plain.kind(Kind::Counting), expiring].into_iter().flat_map(|kind| [kind, kind.strict()])
}

/// A filter for 1,000 keys at 1%, holding the given integers.
pub fn holding(options: Options, keys: std::ops::Range<u64>) -> Filter {
    let mut f = options.build(1000, 0.01).unwrap();
    f.extend(keys);
    f
}

pub fn numbered(prefix: &str, count: u64) -> Vec<String> {
    (0..count).map(|i| format!("{prefix}{i}")).collect()
}

pub fn count_true(answers: ohbf::Result<Vec<bool>>) -> u64 {
    answers.unwrap().into_iter().map(u64::from).sum()
}

pub fn bit_is_set(f: &Filter, bit: u64) -> bool {
    let mut byte = [0];
    f.read_bits(bit / 8, &mut byte).unwrap();
    byte[0] >> (bit % 8) & 1 == 1
}

/// Turns positions within partitions into indexes of the whole array.
pub fn bit_indexes(f: &Filter, block: u64, positions: &[u64]) -> Vec<u64> {
    let start = |i| 512 * block + f.sizes()[..i].iter().sum::<u64>();
    positions.iter().enumerate().map(|(i, position)| start(i) + position).collect()
}

#[track_caller]
pub fn refused<T: Debug>(result: ohbf::Result<T>, kind: ErrorKind, words: &str) -> Error {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "{words:?} is not in: {error}");
    error
}

#[track_caller]
pub fn panic_message<T: Debug>(call: impl FnOnce() -> T) -> String {
    let payload = panic::catch_unwind(AssertUnwindSafe(call)).unwrap_err();
    match payload.downcast_ref::<&str>() {
        Some(text) => text.to_string(),
        None => *payload.downcast().unwrap(),
    }
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// An empty folder that is removed when dropped.
pub struct Folder(pub PathBuf);

impl Folder {
    pub fn new(name: &str) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", process::id()));
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    pub fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).unwrap();
    }
}

/// A small file of format 1 whose header, with a right checksum, says that it has 2⁴³ bits.
pub fn claiming_a_terabyte() -> Vec<u8> {
    let mut bytes = fs::read(in_repository("ohbf/testdata/v1/partitioned-blake2b.ohbf")).unwrap();
    let (k, bit_count, checksum, first_size, padding) = (14, 32..40, 56..64, 64..72, 72..128);
    bytes[k] = 1;
    bytes[padding].fill(0);
    bytes[bit_count].copy_from_slice(&(1_u64 << 43).to_le_bytes());
    bytes[first_size].copy_from_slice(&(1_u64 << 43).to_le_bytes());
    bytes[checksum.clone()].fill(0);
    let sum = xxh3(&bytes[..128]);
    bytes[checksum].copy_from_slice(&sum.to_le_bytes());
    bytes
}

/// XXH3-64 of `data`, recovered from its positions by the Chinese Remainder Theorem.
pub fn xxh3(data: &[u8]) -> u64 {
    let sizes = [233, 239, 241, 251, 257, 263, 269, 271, 277];
    let f = Options::new().hash(Hash::Xxh3).build_from_sizes(&sizes).unwrap();
    let (mut hash, mut step) = (0_u128, 1_u128);
    for (size, position) in sizes.into_iter().zip(f.positions(data)) {
        while hash % u128::from(size) != u128::from(position) {
            hash += step;
        }
        step *= u128::from(size);
    }
    hash.try_into().unwrap()
}
