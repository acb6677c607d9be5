//! The filters, and the ways of calling them.

use std::hash::Hash;
use std::ptr;

use fastbloom::BloomFilter;
use foldhash::fast::FixedState;

// The crate keeps its declarations of the C functions private.
#[rustfmt::skip]
#[path = "../../../bindings/rust/src/sys.rs"]
mod sys;

pub const RATE: f64 = 0.01;

/// A filter and a way of calling it, for keys of type `K`.
pub trait Contender<K> {
    fn bits(&self) -> u64;
    fn clear(&mut self);
    fn add(&mut self, keys: &[K]);
    fn look_up(&self, keys: &[K], out: &mut [bool]);

    /// Sets the same bits as `add`, by the quickest means. It is never timed.
    fn fill(&mut self, keys: &[K]) {
        self.add(keys);
    }
}

fn blocked(n: usize) -> ohbf::Filter {
    let options = ohbf::Options::new().layout(ohbf::Layout::Blocked);
    options.build(n as u64, RATE).unwrap()
}

pub struct Singles(ohbf::Filter);

impl Singles {
    pub fn new(n: usize) -> Self {
        Self(blocked(n))
    }
}

impl<K: ohbf::Key + Copy> Contender<K> for Singles {
    fn bits(&self) -> u64 {
        self.0.bit_count()
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn add(&mut self, keys: &[K]) {
        keys.iter().for_each(|&key| self.0.insert(key));
    }

    fn look_up(&self, keys: &[K], out: &mut [bool]) {
        for (&key, found) in keys.iter().zip(out) {
            *found = self.0.contains(key);
        }
    }

    fn fill(&mut self, keys: &[K]) {
        self.0.insert_many(keys).unwrap();
    }
}

pub struct Batches(ohbf::Filter);

impl Batches {
    pub fn new(n: usize) -> Self {
        Self(blocked(n))
    }
}

impl Contender<u64> for Batches {
    fn bits(&self) -> u64 {
        self.0.bit_count()
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn add(&mut self, keys: &[u64]) {
        self.0.insert_many(keys).unwrap();
    }

    fn look_up(&self, keys: &[u64], out: &mut [bool]) {
        self.0.contains_many_into(keys, out).unwrap();
    }
}

/// The C functions that `Singles` reaches, with nothing around them. The filter is never freed,
/// so its handle is live in every call.
pub struct BareCalls(*mut sys::ohbf_filter);

impl BareCalls {
    pub fn new(n: usize) -> Self {
        let (mut options, mut handle) = (sys::OHBF_OPTIONS_INIT, ptr::null_mut());
        options.layout = sys::OHBF_LAYOUT_BLOCKED;
        #[cfg(current)]
        {
            options.flags = sys::OHBF_SINGLE_WRITER;
        }
        // SAFETY: both pointers are to live values of the right types.
        let status = unsafe { sys::ohbf_new(n as u64, RATE, &options, &mut handle) };
        assert_eq!(status, sys::OHBF_OK, "ohbf_new failed");
        Self(handle)
    }
}

impl Contender<u64> for BareCalls {
    fn bits(&self) -> u64 {
        let mut info = sys::OHBF_INFO_INIT;
        // SAFETY: the handle is live, and `info` states its own size.
        unsafe { sys::ohbf_describe(self.0, &mut info) };
        info.bit_count
    }

    fn clear(&mut self) {
        // SAFETY: the handle is live.
        unsafe { sys::ohbf_clear(self.0) };
    }

    fn add(&mut self, keys: &[u64]) {
        for &key in keys {
            // SAFETY: the handle is live.
            unsafe { sys::ohbf_add_u64(self.0, key) };
        }
    }

    fn look_up(&self, keys: &[u64], out: &mut [bool]) {
        for (&key, found) in keys.iter().zip(out) {
            // SAFETY: the handle is live.
            *found = unsafe { sys::ohbf_contains_u64(self.0, key) } != 0;
        }
    }
}

/// fastbloom with a fast hasher in place of its default, SipHash.
pub struct Fastbloom {
    filter: BloomFilter<FixedState>,
    /// Takes half of the untimed keys on a second thread, and is then merged into `filter`.
    helper: BloomFilter<FixedState>,
}

impl Fastbloom {
    pub fn new(n: usize) -> Self {
        let filter = BloomFilter::with_false_pos(RATE)
            .hasher(FixedState::default())
            .expected_items(n);
        let helper = filter.clone();
        Self { filter, helper }
    }
}

impl<K: Hash + Sync> Contender<K> for Fastbloom {
    fn bits(&self) -> u64 {
        self.filter.num_bits() as u64
    }

    fn clear(&mut self) {
        self.helper.clear();
        self.filter.clear();
    }

    fn add(&mut self, keys: &[K]) {
        self.filter.insert_all(keys);
    }

    fn look_up(&self, keys: &[K], out: &mut [bool]) {
        for (key, found) in keys.iter().zip(out) {
            *found = self.filter.contains(key);
        }
    }

    fn fill(&mut self, keys: &[K]) {
        let (first, second) = keys.split_at(keys.len() / 2);
        std::thread::scope(|scope| {
            scope.spawn(|| self.helper.insert_all(first));
            self.filter.insert_all(second);
        });
        self.filter.union(&self.helper);
    }
}
