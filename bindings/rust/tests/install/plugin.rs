//! A user's plugin, linked with the static archive. `run.sh` has a C host load and close it.

/// Returns whether a filter holds its key.
#[unsafe(no_mangle)]
pub extern "C" fn use_a_filter() -> bool {
    ohbf::Filter::new(100, 0.01).is_ok_and(|mut f| !f.test_and_insert(7) && f.contains(7))
}
