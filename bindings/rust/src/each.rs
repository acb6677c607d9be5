//! One key against many filters.

use std::ptr;

use crate::error::{Deferred, Error, Result};
use crate::key::RawKey;
use crate::{Access, Filter, Key, batch, sys};

/// The handles of this many filters are gathered on the stack for one call.
const PIECE: usize = 1024;

/// Sets `out[i]` to whether filter `i` may have the key, without allocating.
///
/// It is faster than a loop of [`contains`](Filter::contains), and hashes the key once for
/// up to 1,024 filters that have the same hash and seed. The answers go to the start
/// of `out`, and it is an error if they do not fit.
///
/// ```
/// let mut filters = [ohbf::Filter::new(100, 0.001)?, ohbf::Filter::new(5000, 0.001)?];
/// filters[1].insert("alice");
///
/// let mut found = [false; 2];
/// ohbf::contains_each(&filters, "alice", &mut found)?;
/// assert_eq!(found, [false, true]);
/// # Ok::<(), ohbf::Error>(())
/// ```
pub fn contains_each<'f, A: Access + 'f>(
    filters: impl IntoIterator<Item = &'f Filter<A>>,
    key: impl Key,
    out: &mut [bool],
) -> Result<()> {
    let bytes = match key.raw() {
        RawKey::Bytes(key) => key,
        RawKey::Integer(key) => &key.to_le_bytes(),
    };
    let (room, mut filters) = (out.len(), filters.into_iter().peekable());
    let (mut handles, mut deferred, mut done) = ([ptr::null(); PIECE], Deferred::default(), 0);
    while let Some(first) = filters.next() {
        if done == room {
            return Err(Error::invalid(format_args!(
                "out has room for {room} answers, and there are more filters than that"
            )));
        }
        let (answers, mut count) = (out[done..].as_mut_ptr(), 1);
        deferred.check(if first.is_formatted() {
            // SAFETY: `keys` describes one borrowed key, and `answers` has room for one.
            batch::alone(&key, |keys| unsafe {
                sys::ohbf_contains_many(first.handle(), keys, answers)
            })
        } else {
            handles[0] = first.handle().cast_const();
            for handle in &mut handles[1..PIECE.min(room - done)] {
                let Some(next) = filters.next_if(|next| !next.is_formatted()) else { break };
                *handle = next.handle().cast_const();
                count += 1;
            }
            let (key, len) = (bytes.as_ptr().cast(), bytes.len());
            // SAFETY: the first `count` handles are of borrowed filters, `answers` has room
            // for as many, and the key's pointer and length are those of one slice.
            unsafe { sys::ohbf_contains_each(handles.as_ptr(), count, key, len, answers) }
        })?;
        done += count;
    }
    deferred.finish()
}
