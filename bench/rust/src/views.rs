//! The contest of views: filters of 1,000 keys each, saved end to end in one buffer.

use std::ops::Range;

use fastbloom::BloomFilter;
use foldhash::fast::FixedState;
use ohbf::{Filter, Layout, Options, View};

use crate::contenders::RATE;
use crate::random_keys;
use crate::schedule::{SAMPLES, Schedule, timed};

const KEYS_IN_A_FILTER: usize = 1000;
const QUERIES_IN_A_SAMPLE: usize = 1000;

const UNVERIFIED: Options = Options::new().skip_checksum();

/// Writes each filter's answer for one key.
type Side<'a> = &'a dyn Fn(u64, &mut [bool]);

fn keys_numbered(numbers: Range<usize>) -> Vec<u64> {
    let mut keys = Vec::new();
    random_keys(numbers, &mut keys);
    keys
}

fn saved_filter(keys: &[u64]) -> Vec<u8> {
    let options = Options::new().layout(Layout::Blocked);
    let mut filter = options.build(KEYS_IN_A_FILTER as u64, RATE).unwrap();
    filter.insert_many(keys).unwrap();
    filter.to_bytes().unwrap()
}

/// All the saved filters, and the size of each.
fn saved_filters(keys: &[u64]) -> (Vec<u8>, usize) {
    let saved: Vec<_> = keys.chunks(KEYS_IN_A_FILTER).map(saved_filter).collect();
    (saved.concat(), saved[0].len())
}

fn peer_filter(keys: &[u64]) -> BloomFilter<FixedState> {
    let mut filter = BloomFilter::with_false_pos(RATE)
        .hasher(FixedState::default())
        .expected_items(KEYS_IN_A_FILTER);
    filter.insert_all(keys);
    filter
}

/// Asks every filter about one key at a time. A hit is a key that one of them has, and
/// the times are for one key in one filter.
pub fn one_key_against_all(schedule: &Schedule) {
    let n = schedule.n;
    let keys = keys_numbered(0..n);
    let (buffer, size) = saved_filters(&keys);
    let view = |bytes| UNVERIFIED.view(bytes).unwrap();
    let views: Vec<Filter<View>> = buffer.chunks(size).map(view).collect();
    let peers: Vec<_> = keys.chunks(KEYS_IN_A_FILTER).map(peer_filter).collect();

    let ours = |key: u64, out: &mut [bool]| ohbf::contains_each(&views, key, out).unwrap();
    let peer = |key: u64, out: &mut [bool]| {
        let hash = peers[0].source_hash(&key);
        for (filter, found) in peers.iter().zip(out) {
            *found = filter.contains_hash(hash);
        }
    };
    let sides: [Side; 2] = [&ours, &peer];
    let sides = &sides[..if schedule.alone { 1 } else { 2 }];

    let mut answers = vec![true; QUERIES_IN_A_SAMPLE * views.len()];
    // Prints each side's time, and returns the share of its answers that were true.
    let mut ask = |metric: &str, numbers: &[usize]| -> Vec<f64> {
        let queries = numbers.iter().flat_map(|&i| keys_numbered(i..i + 1));
        let queries: Vec<u64> = queries.collect();
        let (mut times, mut shares) = (Vec::new(), Vec::new());
        for side in sides {
            let rows = queries.iter().zip(answers.chunks_mut(views.len()));
            let spent = timed(&queries, || rows.for_each(|(&key, out)| side(key, out)));
            times.push(spent / views.len() as f64);
            for (&number, row) in numbers.iter().zip(answers.chunks(views.len())) {
                assert!(
                    number >= n || row[number / KEYS_IN_A_FILTER],
                    "a key was lost"
                );
            }
            let found = answers.iter().filter(|&&found| found).count();
            shares.push(found as f64 / answers.len() as f64);
        }
        schedule.print(metric, times);
        shares
    };
    schedule.await_turn();
    for sample in 0..SAMPLES {
        let spread = (0..QUERIES_IN_A_SAMPLE).map(|i| (i * n / QUERIES_IN_A_SAMPLE + sample) % n);
        ask("hit", &Vec::from_iter(spread.clone()));
        schedule.print("rate", ask("miss", &Vec::from_iter(spread.map(|i| n + i))));
    }
    let bits = [views[0].bit_count() as f64, peers[0].num_bits() as f64];
    let bits = bits[..sides.len()].iter();
    schedule.print("bits", bits.map(|b| b / KEYS_IN_A_FILTER as f64).collect());
}
