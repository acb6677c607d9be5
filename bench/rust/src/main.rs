//! Times the ohbf crate beside fastbloom. bench/programs.py describes the
//! arguments, the schedule and the output. The random keys are 64-bit integers.
//!
//! usage: ohbf-bench CONTEST KEYS SLICE both|ours [TEXT]

mod contenders;
mod schedule;
mod views;

use std::hash::BuildHasher;
use std::ops::Range;

use contenders::{Batches, Fastbloom, Singles};
use schedule::Schedule;

fn random_keys(numbers: Range<usize>, out: &mut Vec<u64>) {
    let hasher = foldhash::quality::FixedState::default();
    out.extend(numbers.map(|number| hasher.hash_one(number)));
}

fn text_keys<'a>(lines: &[&'a str], numbers: Range<usize>, out: &mut Vec<&'a str>) {
    out.extend_from_slice(&lines[numbers]);
    // Read the keys once, so that the side that goes first does not fetch them for the other.
    std::hint::black_box(out.iter().filter(|key| key.is_ascii()).count());
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [contest, n, slice, sides, text @ ..] = &arguments[..] else {
        panic!("usage: ohbf-bench CONTEST KEYS SLICE both|ours [TEXT]");
    };
    let n = n.parse().expect("KEYS is a number");
    let schedule = Schedule {
        n,
        slice: slice.parse().expect("SLICE is a number"),
        alone: sides != "both",
    };
    match (contest.as_str(), text) {
        ("batch", []) => schedule.run(random_keys, Batches::new, Fastbloom::new),
        ("single", []) => schedule.run(random_keys, Singles::new, Fastbloom::new),
        ("views", []) => views::one_key_against_all(&schedule),
        ("single", [path]) => {
            let text = std::fs::read_to_string(path).expect("TEXT is a readable file");
            let lines: Vec<&str> = text.lines().take(2 * n).collect();
            assert_eq!(lines.len(), 2 * n, "{path} has too few lines");
            let source = |numbers, out: &mut _| text_keys(&lines, numbers, out);
            schedule.run(source, Singles::new, Fastbloom::new);
        }
        _ => panic!("there is no contest named {contest} for these keys"),
    }
}
