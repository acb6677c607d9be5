//! The filter type: its ownership of a handle, its parameters and its copies.

use std::marker::PhantomData;
use std::{fmt, ptr};

use crate::error::{Result, check, or_panic, require};
use crate::sys::newest;
use crate::{Concurrent, Hash, Layout, Mode, Options, Plain, Plan, sys};

/// A Bloom filter in either layout.
///
/// A `Filter` is written through `&mut self`, and a [`Filter<Concurrent>`](Concurrent)
/// through `&self`. They have the same methods, and both are `Send` and `Sync`.
/// A method that returns no `Result` [panics](crate#errors-and-panics) on failure.
pub struct Filter<M: Mode = Plain> {
    handle: Handle,
    /// The parameters, which never change. Its `rate` is not used.
    shape: Plan,
    seed: u64,
    threads: usize,
    mode: PhantomData<M>,
}

/// The one owner of a handle, which is therefore live in every call on a `Filter`.
struct Handle(*mut sys::ohbf_filter);

// SAFETY: the library ties no handle to a thread.
unsafe impl Send for Handle {}
// SAFETY: readers may share any handle. Writes take `&mut Filter`, except on a
// `Filter<Concurrent>`, whose handle allows any mix of calls.
unsafe impl Sync for Handle {}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: the handle is NULL or live, and nothing else has it. This fails
        // only in a forked child, where the memory goes with the process.
        unsafe { sys::ohbf_free(self.0) };
    }
}

impl Filter {
    /// Makes an empty filter that holds `capacity` keys at a false-positive `rate`.
    ///
    /// More keys can be inserted, at a rising rate. The filter is partitioned and
    /// uses BLAKE2b; [`Options`] makes the others.
    pub fn new(capacity: u64, rate: f64) -> Result<Self> {
        Options::new().build(capacity, rate)
    }

    /// Makes an empty filter from 1 to 64 pairwise coprime sizes, each at least 2.
    pub fn from_sizes(sizes: &[u64]) -> Result<Self> {
        Options::new().build_from_sizes(sizes)
    }
}

impl<M: Mode> Filter<M> {
    /// Calls `make` to store a new handle, and wraps it. The handle must have the
    /// flags of `M`.
    pub(crate) fn create(
        make: impl FnOnce(&mut *mut sys::ohbf_filter) -> Result<()>,
    ) -> Result<Self> {
        let mut handle = Handle(ptr::null_mut());
        make(&mut handle.0)?;
        let mut info = newest::OHBF_INFO_INIT;
        // SAFETY: the handle is live, and `info` states its own size.
        check(unsafe { sys::ohbf_describe(handle.0, (&raw mut info).cast()) })?;
        debug_assert_eq!(info.flags & M::FLAGS, M::FLAGS);
        let mut threads = 0;
        // SAFETY: the handle and `threads` are live.
        check(unsafe { sys::ohbf_threads(handle.0, &mut threads) })?;
        Ok(Self {
            handle,
            shape: Plan::from_info(&info)?,
            seed: info.seed,
            threads: threads as usize,
            mode: PhantomData,
        })
    }

    #[inline]
    pub(crate) fn handle(&self) -> *mut sys::ohbf_filter {
        self.handle.0
    }

    /// The arrangement of the bits.
    pub fn layout(&self) -> Layout {
        self.shape.layout
    }

    /// The function applied to keys.
    pub fn hash(&self) -> Hash {
        self.shape.hash
    }

    /// The hash's seed, or 0.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The most threads that one large batch uses. See [`Options::threads`].
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The partitions' sizes, in bits. A key sets one bit in each.
    pub fn sizes(&self) -> &[u64] {
        &self.shape.sizes
    }

    /// The number of blocks, or 0 for the partitioned layout.
    pub fn block_count(&self) -> u64 {
        self.shape.block_count
    }

    /// The length of the bit array.
    pub fn bit_count(&self) -> u64 {
        self.shape.bit_count
    }

    /// The length of the bit array, rounded up to bytes.
    pub fn byte_count(&self) -> u64 {
        self.shape.byte_count
    }

    /// The bytes of hash that a key gets, or 0 for [`Hash::External`].
    pub fn digest_size(&self) -> usize {
        self.shape.digest_size
    }

    /// Whether the product of the sizes is too great for BLAKE2b's 64 bytes to
    /// bound the bias of the positions at 2⁻⁶⁴. The filter still works.
    pub fn digest_capped(&self) -> bool {
        self.shape.digest_capped
    }

    /// Makes an independent copy. Unlike `clone`, it reports a lack of memory.
    ///
    /// Beside concurrent inserts, it has at least the keys that `self` had at the start.
    pub fn try_clone(&self) -> Result<Self> {
        Options::for_mode().copy(self)
    }

    /// Makes an independent copy that threads can write through `&self`.
    pub fn to_concurrent(&self) -> Result<Filter<Concurrent>> {
        Options::new().concurrent().copy(self)
    }
}

/// Panics where [`Filter::try_clone`] gives an error.
impl<M: Mode> Clone for Filter<M> {
    #[track_caller]
    fn clone(&self) -> Self {
        or_panic(self.try_clone())
    }
}

/// Compares parameters and bits, not `len`. Beside concurrent inserts it compares
/// each word at a different time.
impl<M: Mode, N: Mode> PartialEq<Filter<N>> for Filter<M> {
    #[track_caller]
    fn eq(&self, other: &Filter<N>) -> bool {
        let mut equal = false;
        // SAFETY: both handles and `equal` are live.
        require(unsafe { sys::ohbf_equal(self.handle(), other.handle(), &mut equal) });
        equal
    }
}

impl Eq for Filter {}

/// Shows the parameters, except the seed, which may be a secret.
impl<M: Mode> fmt::Debug for Filter<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter")
            .field("layout", &self.layout())
            .field("hash", &self.hash())
            .field("sizes", &self.sizes())
            .field("block_count", &self.block_count())
            .field("concurrent", &(M::FLAGS != 0))
            .finish_non_exhaustive()
    }
}
