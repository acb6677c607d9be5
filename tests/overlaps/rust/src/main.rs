//! Prints the overlap of each text with a filter. usage: overlaps FILTER TEXT...

use std::{env, error::Error};

use ohbf::Filter;

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = env::args_os().skip(1);
    let f = Filter::load(args.next().ok_or("no filter was named")?)?;
    for text in args {
        let found = match text.to_str() {
            Some(text) => f.overlap(text)?,
            None => f.overlap(text.as_encoded_bytes())?,
        };
        println!("{} {}", found.present, found.total);
    }
    Ok(())
}
