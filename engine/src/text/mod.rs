//! Errors that point into a text, and the numbered lines that every reader is built on.

mod error;
mod line;
mod lines;

pub use error::ReadError;
#[doc(hidden)]
pub use {
    line::{Line, offset},
    lines::{Lines, MAX_LINE_BYTES, decode},
};
