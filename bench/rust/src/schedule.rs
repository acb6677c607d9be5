//! Takes the samples of one contest.

use std::io::Read;
use std::ops::Range;
use std::time::Instant;

use crate::contenders::Contender;

pub const SAMPLES: usize = 11;

/// Ours, and then the peer unless we run alone.
type Sides<'a, K> = Vec<Box<dyn Contender<K> + 'a>>;

/// Keys 0 to `n - 1` are added, and the next `n` are absent.
pub struct Schedule {
    pub n: usize,
    pub slice: usize,
    pub alone: bool,
}

impl Schedule {
    /// `source` appends the keys with the numbers given; `ours` and `peer` take a capacity.
    pub fn run<K, Ours: Contender<K>, Peer: Contender<K>>(
        &self,
        source: impl Fn(Range<usize>, &mut Vec<K>),
        ours: fn(usize) -> Ours,
        peer: fn(usize) -> Peer,
    ) {
        let mut sides: Sides<K> = vec![Box::new(ours(self.n))];
        if !self.alone {
            sides.push(Box::new(peer(self.n)));
        }
        // Replaces `keys` with some slices of the `n` keys that begin at number `first`.
        let load = |first: usize, slices: Range<usize>, keys: &mut Vec<K>| {
            let number = |slice: usize| first + self.n.min(slice * self.slice);
            keys.clear();
            source(number(slices.start)..number(slices.end), keys);
        };
        self.await_turn();
        self.time_adds(&mut sides, load);
        self.time_lookups(&sides, load);
        let bits = sides.iter().map(|side| side.bits() as f64 / self.n as f64);
        self.print("bits", bits.collect());
    }

    fn time_adds<K>(&self, sides: &mut Sides<K>, load: impl Fn(usize, Range<usize>, &mut Vec<K>)) {
        let count = self.n.div_ceil(self.slice);
        let stretches = count.min(SAMPLES);
        let fill = |sides: &mut Sides<K>, slices: Range<usize>, keys: &mut Vec<K>| {
            if !slices.is_empty() {
                load(0, slices, keys);
                sides.iter_mut().for_each(|side| side.fill(keys));
            }
        };
        let mut keys = Vec::new();
        for _ in 0..SAMPLES.div_ceil(stretches) {
            sides.iter_mut().for_each(|side| side.clear());
            let mut next = 0;
            for stretch in 0..stretches {
                let middle = (stretch * count / stretches + (stretch + 1) * count / stretches) / 2;
                fill(sides, next..middle, &mut keys);
                next = middle + 1;
                load(0, middle..next, &mut keys);
                let times = sides
                    .iter_mut()
                    .map(|side| timed(&keys, || side.add(&keys)));
                self.print("add", times.collect());
            }
            fill(sides, next..count, &mut keys);
        }
    }

    fn time_lookups<K>(&self, sides: &Sides<K>, load: impl Fn(usize, Range<usize>, &mut Vec<K>)) {
        let (mut keys, mut answers) = (Vec::new(), vec![true; self.slice]);
        // Prints each side's time, and returns the share of the keys that each found.
        let mut look_up = |metric: &str, first: usize, slice: usize| -> Vec<f64> {
            load(first, slice..slice + 1, &mut keys);
            let out = &mut answers[..keys.len()];
            let (times, shares) = sides
                .iter()
                .map(|side| {
                    let spent = timed(&keys, || side.look_up(&keys, out));
                    let found = out.iter().filter(|&&found| found).count();
                    (spent, found as f64 / keys.len() as f64)
                })
                .unzip();
            self.print(metric, times);
            shares
        };
        for sample in 0..SAMPLES {
            let slice = sample * self.n.div_ceil(self.slice) / SAMPLES;
            let shares = look_up("hit", 0, slice);
            assert!(shares.iter().all(|&share| share == 1.0), "a key was lost");
            self.print("rate", look_up("miss", self.n, slice));
        }
    }

    pub fn print(&self, metric: &str, values: Vec<f64>) {
        let fields: Vec<String> = values.iter().map(f64::to_string).collect();
        println!("{metric}\t{}", fields.join("\t"));
        self.await_turn();
    }

    /// Lets a program that runs alone alternate with another.
    pub fn await_turn(&self) {
        if self.alone {
            // Once the input ends, every turn is ours.
            let _ = std::io::stdin().read_exact(&mut [0]);
        }
    }
}

/// The nanoseconds that `work` takes for each key.
pub fn timed<K>(keys: &[K], work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as f64 / keys.len() as f64
}
