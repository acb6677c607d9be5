//! Read-only filters over the caller's memory.

use crate::error::{Result, check};
use crate::{Filter, Options, View, sys};

impl Filter {
    /// Reads `data`, which is exactly one saved filter at any alignment, where it lies.
    ///
    /// It verifies the bits; with [`Options::skip_checksum`], [`Options::view`] reads only
    /// the header. [`Options::copy`] makes a filter that owns its bits from a view.
    ///
    /// ```
    /// let mut f = ohbf::Filter::new(1000, 0.01)?;
    /// f.insert("alice");
    /// let saved = f.to_bytes()?;
    /// assert!(ohbf::Filter::view(&saved)?.contains("alice"));
    /// # Ok::<(), ohbf::Error>(())
    /// ```
    pub fn view(data: &[u8]) -> Result<Filter<View<'_>>> {
        Options::new().view(data)
    }
}

impl Options {
    /// [`Filter::view`] with these options.
    pub fn view<'a>(&self, data: &'a [u8]) -> Result<Filter<View<'a>>> {
        Filter::wrap(|out| {
            // SAFETY: the pointer and the length are those of one slice, which stays
            // borrowed until the handle has been freed.
            check(unsafe { sys::ohbf_view(data.as_ptr().cast(), data.len(), &self.raw, out) })
        })
    }
}
