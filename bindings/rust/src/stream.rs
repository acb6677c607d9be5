//! Lends a `Read` or a `Write` to the library's callbacks.

use std::ffi::c_void;
use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::{slice, thread};

use crate::error::{Error, Result, check};
use crate::sys;

/// A stream, and how it failed. Nothing may unwind through Go, and errno cannot
/// hold an `io::Error`, so both wait here until the library has returned.
pub(crate) struct Stream<S> {
    inner: S,
    failure: Option<thread::Result<io::Error>>,
}

impl<S> Stream<S> {
    /// Gives `call` the context for [`Self::read`] or [`Self::write`].
    pub(crate) fn run(inner: S, call: impl FnOnce(*mut c_void) -> sys::ohbf_status) -> Result<()> {
        let mut stream = Self { inner, failure: None };
        let status = call((&raw mut stream).cast());
        match stream.failure {
            None => check(status),
            Some(Ok(error)) => Err(Error::stream(error)),
            Some(Err(payload)) => panic::resume_unwind(payload),
        }
    }

    fn step(&mut self, transfer: impl FnOnce(&mut S) -> io::Result<usize>) -> isize {
        if self.failure.is_none() {
            // Unwind safety: the stream is not used again, and the panic resumes.
            self.failure = match panic::catch_unwind(AssertUnwindSafe(|| transfer(&mut self.inner)))
            {
                Ok(Ok(moved)) => return moved as isize,
                Ok(Err(error)) => Some(Ok(error)),
                Err(payload) => Some(Err(payload)),
            };
        }
        -1
    }
}

impl<R: Read> Stream<R> {
    /// # Safety
    ///
    /// `context` comes from [`Self::run`], and `out` is `len` initialised bytes.
    pub(crate) unsafe extern "C" fn read(
        context: *mut c_void,
        out: *mut c_void,
        len: usize,
    ) -> isize {
        // SAFETY: the library makes one callback at a time, on the caller's thread.
        // Go memory is always initialised, and no one else has a filter that is loading.
        let (stream, out) =
            unsafe { (&mut *context.cast::<Self>(), slice::from_raw_parts_mut(out.cast(), len)) };
        stream.step(|reader| {
            loop {
                match reader.read(out) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Ok(n) if n > len => {
                        return Err(io::Error::other(format!(
                            "the reader returned {n} for {len} bytes"
                        )));
                    }
                    result => return result,
                }
            }
        })
    }
}

impl<W: Write> Stream<W> {
    /// # Safety
    ///
    /// `context` comes from [`Self::run`], and `data` is `len` bytes that do not change.
    pub(crate) unsafe extern "C" fn write(
        context: *mut c_void,
        data: *const c_void,
        len: usize,
    ) -> isize {
        // SAFETY: the library makes one callback at a time, on the caller's thread.
        // It passes a copy of the filter's bits, which no other thread or process can change.
        let (stream, data) =
            unsafe { (&mut *context.cast::<Self>(), slice::from_raw_parts(data.cast(), len)) };
        stream.step(|writer| writer.write_all(data).map(|()| len))
    }
}
