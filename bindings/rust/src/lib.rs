//! A One-Hashing Bloom Filter: a set that answers "certainly absent" or "probably
//! present" in about ten bits a key.
//!
//! ```
//! use ohbf::{Layout, Options};
//!
//! let mut f = Options::new().layout(Layout::Blocked).build(100_000, 0.01)?;
//! f.insert("alice");
//! assert!(f.contains("alice"));
//!
//! f.insert_many(&[2, 3, 5])?;
//! assert_eq!(f.contains_many(&[3, 4])?, [true, false]);
//! # Ok::<(), ohbf::Error>(())
//! ```
//!
//! The blocked layout is the fastest. [`Filter::new`] makes the default, which takes
//! the least memory. Either grows if it gets more keys than it was made for.
//!
//! | To | See |
//! |---|---|
//! | choose a layout, hash or seed, or size a filter without making it | [`Options`] |
//! | set the same bits as another language does | [`Key`] |
//! | use a time, or several values together, as a key | [`instant_key`], [`Row`] |
//! | ignore case, read hex or digits, or find near copies of texts and reads | [`KeyFormat`], [`Filter::overlap`] |
//! | handle many keys at once, which is fastest | [`Batch`] |
//! | spread one large batch over several cores | [`Options::threads`] |
//! | insert from several threads | [`Concurrent`] |
//! | keep or ship a filter | [`Filter::save`], [`Filter::load`], [`Filter::open`] |
//! | hold the memory fixed, or the rate strictly | [`Growth`] |
//! | remove keys, or let them expire | [`Kind`] |
//! | use one filter from several processes | [`Filter::share`] |
//! | query saved filters where they lie | [`contains_saved`], [`View`], [`contains_each`] |
//!
//! # Errors and panics
//!
//! Bad data gives an [`Error`]. A method that returns no `Result` panics if the
//! library refuses the call, so a failure never reads as "absent" or "seen".
//! That has three causes:
//!
//! - A mistake in the program: a key for a filter with a [`Hash::External`], a
//!   hash for any other filter, or a hash with no lanes or more than 64.
//! - A write to a shared file that the process may only read: see [`Details::read_only`].
//! - A forked child in which the library cannot restart: [`ErrorKind::Forked`].
//!
//! A filter that cannot grow, as on a full disk, does the call all the same and does not panic.
//! A method with a `Result` then gives [`ErrorKind::CannotGrow`], and one without leaves
//! that error for [`Filter::check_growth`].
//!
//! Nor does a text that is no key of the filter's [`KeyFormat`] panic. A method with a `Result`
//! gives an error, and one without leaves it for [`Filter::check_keys`].
//!
//! # Serde
//!
//! With the `serde` feature, a [`Filter`] is `Serialize` and `Deserialize`. A binary format gets
//! the bytes of [`Filter::to_bytes`], and a human-readable one gets them as base64 text.
//!
//! # Linking
//!
//! The filter is a Go library. The build compiles it and links it statically,
//! which needs Go and a C compiler. If `OHBF_LIB_DIR` names a folder with
//! `libohbf.so`, the build links that instead. Only the shared library works in
//! a child that forks and does not exec.

mod batch;
mod details;
mod each;
mod error;
mod files;
mod filter;
mod growth;
mod key;
mod key_format;
mod mode;
mod options;
mod overlap;
mod plan;
mod read;
#[cfg(feature = "serde")]
mod serialize;
mod shared;
mod stream;
mod sys;
mod typed;
mod view;
mod write;

pub use batch::{Batch, Keys, Offset};
pub use details::{Details, Kind, inspect};
pub use each::contains_each;
pub use error::{Error, ErrorKind, Result};
pub use filter::Filter;
pub use growth::Growth;
pub use key::Key;
pub use key_format::KeyFormat;
pub use mode::{Access, Concurrent, Exclusive, Mode, View};
pub use options::Options;
pub use overlap::Overlap;
pub use plan::{Hash, Layout, Plan, choose_partitions};
pub use typed::{Row, instant_key, unix_instant_key};
pub use view::contains_saved;

use std::ffi::CStr;

/// Names the code that runs: `"portable"`, `"avx2"` or `"avx512"`.
///
/// It is the best that the CPU has, unless `OHBF_KERNEL` named a lower one in the
/// environment that the process started with. All set the same bits. It is `""`
/// where other calls give [`ErrorKind::Forked`].
pub fn kernel() -> &'static str {
    // SAFETY: the library returns a C string that it never changes or frees.
    unsafe { CStr::from_ptr(sys::ohbf_kernel()) }.to_str().expect("the name is ASCII")
}

/// The version of the linked library, such as `"0.2.0"`.
pub fn version() -> &'static str {
    // SAFETY: the library returns a C string literal.
    unsafe { CStr::from_ptr(sys::ohbf_version()) }.to_str().expect("the version is ASCII")
}
