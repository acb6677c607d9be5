//! Rust's row of the demo's table. See ../../../README.md for what it prints.

use std::{env, error::Error, fs, time::Instant};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, source, target] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: keys KEYS FILTER".into());
    };
    let text = fs::read(source)?;
    let keys: Vec<&[u8]> = text.split(|&byte| byte == b'\n').collect();
    let half = keys.len().div_ceil(2);
    let mut f = ohbf::Filter::new(half as u64, 0.01)?;

    let start = Instant::now();
    f.insert_many(&keys[..half])?;
    let added = Instant::now();
    let present = f.contains_many(&keys)?;
    let queried = Instant::now();

    let lost = present[..half].iter().filter(|&&found| !found).count();
    let wrong = present[half..].iter().filter(|&&found| found).count();
    f.save(target)?;
    let (adding, querying) = ((added - start).as_secs_f64(), (queried - added).as_secs_f64());
    println!("{} {lost} {wrong} {} {adding} {querying}", ohbf::kernel(), f.expected_fp_rate());
    Ok(())
}
