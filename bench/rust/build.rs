//! `make bench-against` builds this program on an older crate, which may have no views and
//! no flag for a single writer. It says so with `nokinds` in `BENCH_TAGS`, as it does to the Go
//! program.

fn main() {
    println!("cargo::rerun-if-env-changed=BENCH_TAGS");
    println!("cargo::rustc-check-cfg=cfg(current)");
    if !std::env::var("BENCH_TAGS").is_ok_and(|tags| tags.contains("nokinds")) {
        println!("cargo::rustc-cfg=current");
    }
}
