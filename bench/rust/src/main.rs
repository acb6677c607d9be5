//! Times the ohbf crate beside fastbloom, on 64-bit keys at a rate of 1%.
//! It prints samples for report.py, which describes their format and schedule.
//!
//! usage: ohbf-bench KEYS [CASE...]

use std::hash::BuildHasher;
use std::time::Instant;

use foldhash::fast::FixedState;

const RATE: f64 = 0.01;
const SLICE_KEYS: usize = 4_000_000;
const SAMPLES: usize = 11;

trait Contender {
    fn bits(&self) -> u64;
    fn clear(&mut self);
    fn add(&mut self, keys: &[u64]);
    fn look_up(&self, keys: &[u64], out: &mut [bool]);
}

struct Ours {
    filter: ohbf::Filter,
    batch: bool,
}

impl Contender for Ours {
    fn bits(&self) -> u64 {
        self.filter.bit_count()
    }

    fn clear(&mut self) {
        self.filter.clear();
    }

    fn add(&mut self, keys: &[u64]) {
        if self.batch {
            self.filter.insert_many(keys).unwrap();
        } else {
            keys.iter().for_each(|&key| self.filter.insert(key));
        }
    }

    fn look_up(&self, keys: &[u64], out: &mut [bool]) {
        if self.batch {
            self.filter.contains_many_into(keys, out).unwrap();
        } else {
            for (&key, found) in keys.iter().zip(out) {
                *found = self.filter.contains(key);
            }
        }
    }
}

/// fastbloom with a fast hasher in place of its default, SipHash.
impl Contender for fastbloom::BloomFilter<FixedState> {
    fn bits(&self) -> u64 {
        self.num_bits() as u64
    }

    fn clear(&mut self) {
        fastbloom::BloomFilter::clear(self);
    }

    fn add(&mut self, keys: &[u64]) {
        self.insert_all(keys);
    }

    fn look_up(&self, keys: &[u64], out: &mut [bool]) {
        for (key, found) in keys.iter().zip(out) {
            *found = self.contains(key);
        }
    }
}

fn random_keys(seed: u64, n: usize) -> Vec<u64> {
    let hasher = foldhash::quality::FixedState::with_seed(seed);
    (0..n).map(|i| hasher.hash_one(i)).collect()
}

fn timed(keys: &[u64], work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as f64 / keys.len() as f64
}

fn compare(name: &str, mut sides: [&mut dyn Contender; 2], added: &[u64], absent: &[u64]) {
    let n = added.len();
    let emit =
        |metric: &str, [ours, peer]: [f64; 2]| println!("{name}\t{n}\t{metric}\t{ours}\t{peer}");
    for _ in 0..SAMPLES.div_ceil(n.div_ceil(SLICE_KEYS)) {
        sides.iter_mut().for_each(|side| side.clear());
        for keys in added.chunks(SLICE_KEYS) {
            emit(
                "add",
                sides.each_mut().map(|side| timed(keys, || side.add(keys))),
            );
        }
    }
    let mut buffer = vec![true; SLICE_KEYS];
    let mut look_up = |metric: &str, keys: &[u64]| {
        let out = &mut buffer[..keys.len()];
        let results = sides.each_ref().map(|side| {
            let spent = timed(keys, || side.look_up(keys, out));
            (
                spent,
                out.iter().filter(|&&found| found).count() as f64 / keys.len() as f64,
            )
        });
        emit(metric, results.map(|(spent, _)| spent));
        results.map(|(_, found)| found)
    };
    let slices = added
        .chunks(SLICE_KEYS)
        .cycle()
        .zip(absent.chunks(SLICE_KEYS).cycle());
    for (hits, misses) in slices.take(SAMPLES) {
        assert_eq!(look_up("hit", hits), [1.0; 2], "a key was lost");
        emit("rate", look_up("miss", misses));
    }
    emit("bits", sides.map(|side| side.bits() as f64 / n as f64));
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (n, cases) = arguments
        .split_first()
        .expect("usage: ohbf-bench KEYS [CASE...]");
    let n: usize = n.parse().expect("KEYS is a number");
    let (added, absent) = (
        random_keys(1, n),
        random_keys(2, n.min(SAMPLES * SLICE_KEYS)),
    );
    for (name, batch) in [("rust-batch", true), ("rust-single", false)] {
        if cases.is_empty() || cases.iter().any(|case| case == name) {
            let filter = ohbf::Options::new()
                .layout(ohbf::Layout::Blocked)
                .build(n as u64, RATE)
                .unwrap();
            let mut peer = fastbloom::BloomFilter::with_false_pos(RATE)
                .hasher(FixedState::default())
                .expected_items(n);
            compare(
                name,
                [&mut Ours { filter, batch }, &mut peer],
                &added,
                &absent,
            );
        }
    }
}
