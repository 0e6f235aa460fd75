//! Text as people save it, and errors that point into it. Every reader is built on this.

mod error;
mod lines;

pub use error::ReadError;
pub use lines::{Line, Lines, MAX_LINE_BYTES, is_comment};
