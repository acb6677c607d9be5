//! The filters, and the ways of calling them.

use std::hash::Hash;

use fastbloom::BloomFilter;
use foldhash::fast::FixedState;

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
