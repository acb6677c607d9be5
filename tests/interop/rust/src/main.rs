//! Rust's side of ../../run.sh, which gives the commands.

use std::time::{Duration, UNIX_EPOCH};

use ohbf::{Filter, Hash, Kind, Layout, Options};

const COUNT: u64 = 1000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if args[0] == "write" {
        let layout = if args[2] == "blocked" { Layout::Blocked } else { Layout::Partitioned };
        let hash = if args[3] == "xxh3" { Hash::Xxh3 } else { Hash::Blake2b };
        let options = Options::new().layout(layout).hash(hash).seed(args[4].parse()?);
        let mut f = match args[5].as_str() {
            "counting" => options.kind(Kind::Counting).build(2 * COUNT, 0.01),
            "expiring" => {
                options.ttl(Duration::from_secs(3600)).manual_clock().build(2 * COUNT, 0.01)
            }
            "growing" => options.kind(Kind::Growing).build(COUNT, 0.01),
            _ => options.build(2 * COUNT, 0.01),
        }?;
        if f.kind() == Kind::Expiring {
            f.advance(UNIX_EPOCH + Duration::from_secs(1_700_000_000))?;
        }
        if f.kind() == Kind::Counting {
            f.extend(["gone"]);
            f.remove("gone")?;
        }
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
