//! How a filter grows, and what becomes of a failure to.

use std::ffi::c_int;
use std::panic::AssertUnwindSafe;

use crate::error::{ErrorKind, Result, check, or_panic};
use crate::{Access, Filter};

/// # Growth
impl<M: Access> Filter<M> {
    /// Gives the first [`CannotGrow`](ErrorKind::CannotGrow) that a call with no `Result`, such
    /// as `insert`, `contains` or `extend`, has met on this filter.
    ///
    /// Reading it does not reset it, so every thread can learn of it. It costs one load.
    pub fn check_growth(&self) -> Result<()> {
        self.failure_to_grow.get().map_or(Ok(()), |error| Err(error.0.clone()))
    }

    /// Leaves a failure to grow for `check_growth`, and passes any other error on.
    pub(crate) fn leave_failure_to_grow(&self, result: Result<()>) -> Result<()> {
        match result {
            Err(error) if error.kind() == ErrorKind::CannotGrow => {
                let _ = self.failure_to_grow.set(Box::new(AssertUnwindSafe(error))); // the first stays
                Ok(())
            }
            result => result,
        }
    }

    /// Settles the status of a call on one key that has no `Result`, and returns it. A failure
    /// to grow is not 0, so a lookup reads it as "present". Any other error panics.
    #[inline]
    #[track_caller]
    pub(crate) fn settle(&self, status: c_int) -> c_int {
        if status < 0 {
            self.settle_error(status);
        }
        status
    }

    /// Stays out of line, so that a single call inlines to the C call and one test.
    #[cold]
    #[inline(never)]
    #[track_caller]
    fn settle_error(&self, status: c_int) {
        or_panic(self.leave_failure_to_grow(check(status)));
    }
}
