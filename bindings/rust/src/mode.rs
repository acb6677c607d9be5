//! Whether a filter takes one writer or many, as a type.

use crate::sys;

/// [`Plain`] or [`Concurrent`]. It belongs to the value, not to the bits, and is not saved.
pub trait Mode: Sealed + Copy + Send + Sync + 'static {}

pub trait Sealed {
    const FLAGS: u32;
}

/// The default mode. Writes take `&mut self`, so there are many readers or one writer.
///
/// ```compile_fail,E0596
/// fn write(f: &ohbf::Filter) {
///     f.insert("alice");
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub enum Plain {}

/// Writes take `&self`, at the price of atomic instructions.
///
/// No key is lost, and racing test-and-inserts report a key as new at most once.
///
/// ```
/// let f = ohbf::Options::new().concurrent().build(1000, 0.01)?;
/// std::thread::scope(|s| {
///     s.spawn(|| f.insert("alice"));
///     s.spawn(|| f.insert("bob"));
/// });
/// assert!(f.contains("alice") && f.contains("bob"));
/// # Ok::<(), ohbf::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub enum Concurrent {}

impl Mode for Plain {}
impl Sealed for Plain {
    const FLAGS: u32 = 0;
}

impl Mode for Concurrent {}
impl Sealed for Concurrent {
    const FLAGS: u32 = sys::OHBF_CONCURRENT;
}
