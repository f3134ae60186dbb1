//! The protocol's three refusals.

use std::{
    fmt::Display,
    panic::{AssertUnwindSafe, catch_unwind},
};

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub enum Failure {
    Unsupported(String),
    Rejected(String),
    Error(String),
}

impl<E: Display> From<E> for Failure {
    #[cold]
    fn from(error: E) -> Self {
        Self::Error(error.to_string())
    }
}

pub trait OrReject<T> {
    /// Takes a failure as the library's refusal of `what`: a tag, a signature or padding.
    fn or_reject(self, what: &str) -> Result<T>;
}

impl<T, E> OrReject<T> for std::result::Result<T, E> {
    #[inline]
    fn or_reject(self, what: &str) -> Result<T> {
        self.map_err(|_| Failure::Rejected(format!("bad {what}")))
    }
}

/// Turns a panic into an error. Some crates panic at misuse, such as an XTS message shorter than a block.
pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|cause| {
        let text = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref::<&str>().copied());
        Err(text.unwrap_or("the library panicked").into())
    })
}
