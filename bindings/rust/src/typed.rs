//! The bytes that stand for an instant and for a row, which are the same in every language.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::Key;
use crate::key::{RawKey, Sealed};

const NANOSECONDS_IN_A_SECOND: i128 = 1_000_000_000;

/// The key of an instant: its whole seconds since 1970 UTC, rounded down, and then its
/// nanoseconds, each a little-endian `i64`. A date's key is that of its midnight in UTC.
///
/// ```
/// use std::time::{Duration, UNIX_EPOCH};
///
/// let mut f = ohbf::Filter::new(1000, 0.001)?;
/// f.insert(ohbf::instant_key(UNIX_EPOCH + Duration::from_millis(1500)));
/// assert!(f.contains(ohbf::unix_instant_key(1, 500_000_000)));
/// # Ok::<(), ohbf::Error>(())
/// ```
pub fn instant_key(time: SystemTime) -> [u8; 16] {
    encode_instant(match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    })
}

/// [`instant_key`] for the instant that lies `seconds` plus `nanoseconds` after 1970 UTC.
/// Either may be negative, and `nanoseconds` may be more than a second.
///
/// # Panics
///
/// If the sum, in whole seconds, does not fit in an `i64`.
#[track_caller]
pub fn unix_instant_key(seconds: i64, nanoseconds: i64) -> [u8; 16] {
    encode_instant(i128::from(seconds) * NANOSECONDS_IN_A_SECOND + i128::from(nanoseconds))
}

#[track_caller]
fn encode_instant(nanoseconds: i128) -> [u8; 16] {
    let seconds = i64::try_from(nanoseconds.div_euclid(NANOSECONDS_IN_A_SECOND))
        .expect("ohbf: an instant's seconds must fit in an i64");
    let fraction = nanoseconds.rem_euclid(NANOSECONDS_IN_A_SECOND) as i64;
    let mut key = [0; 16];
    key[..8].copy_from_slice(&seconds.to_le_bytes());
    key[8..].copy_from_slice(&fraction.to_le_bytes());
    key
}

/// A key made of several keys, in order: what a tuple or a table's row is in Python.
///
/// Each member is its length as a little-endian `u32` and then its bytes, so `("ab", "c")` and
/// `("a", "bc")` are two keys. A member may be a row. [`Keys::rows`](crate::Keys::rows) is a
/// batch of rows that lie in columns.
///
/// ```
/// use ohbf::{Filter, Row};
///
/// let mut f = Filter::new(1000, 0.001)?;
/// f.insert(Row::new().with("alice").with(7));
///
/// let mut row = Row::new(); // reused, so that the loop allocates only at its start
/// for visit in 0..10 {
///     row.clear();
///     row.push("alice");
///     row.push(visit);
///     assert_eq!(f.contains(&row), visit == 7);
/// }
/// # Ok::<(), ohbf::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Row(Vec<u8>);

impl Row {
    /// A row with no members.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// Appends a member.
    ///
    /// # Panics
    ///
    /// If the member is 4 GiB or longer.
    #[track_caller]
    pub fn push(&mut self, member: impl Key) {
        let bytes = match member.raw() {
            RawKey::Bytes(bytes) => bytes,
            RawKey::Integer(integer) => &integer.to_le_bytes(),
        };
        let len = u32::try_from(bytes.len()).expect("ohbf: a row's member must be under 4 GiB");
        self.0.reserve(4 + bytes.len());
        self.0.extend_from_slice(&len.to_le_bytes());
        self.0.extend_from_slice(bytes);
    }

    /// [`push`](Self::push), for a chain of calls.
    #[must_use]
    #[track_caller]
    pub fn with(mut self, member: impl Key) -> Self {
        self.push(member);
        self
    }

    /// Removes every member, and keeps the memory.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// The key's bytes.
impl AsRef<[u8]> for Row {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Sealed for Row {
    #[inline]
    fn raw(&self) -> RawKey<'_> {
        RawKey::Bytes(&self.0)
    }
}
