//! `make bench-against` builds this program on an older crate, which has no views. It says so
//! with `nokinds` in `BENCH_TAGS`, as it does to the Go program.

fn main() {
    println!("cargo::rerun-if-env-changed=BENCH_TAGS");
    println!("cargo::rustc-check-cfg=cfg(views)");
    if !std::env::var("BENCH_TAGS").is_ok_and(|tags| tags.contains("nokinds")) {
        println!("cargo::rustc-cfg=views");
    }
}
