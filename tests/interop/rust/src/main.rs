//! Rust's side of ../../run.sh, which gives the commands.

use ohbf::{Filter, Hash, Layout, Options};

const COUNT: u64 = 1000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if args[0] == "write" {
        let layout = if args[2] == "blocked" { Layout::Blocked } else { Layout::Partitioned };
        let hash = if args[3] == "xxh3" { Hash::Xxh3 } else { Hash::Blake2b };
        let options = Options::new().layout(layout).hash(hash).seed(args[4].parse()?);
        let mut f = options.build(2 * COUNT, 0.01)?;
        f.extend(0..COUNT);
        f.extend((0..COUNT).map(|i| format!("clé-{i}")));
        f.save(&args[1])?;
    } else {
        let f = match args[0].as_str() {
            // SAFETY: nothing changes the file while this program runs.
            "open" => unsafe { Filter::open(&args[1]) }?,
            _ => Filter::load(&args[1])?,
        };
        for i in 0..COUNT {
            assert!(f.contains(i) && f.contains(format!("clé-{i}")), "lost key {i}");
        }
        f.save(&args[2])?;
    }
    Ok(())
}
