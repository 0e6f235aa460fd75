//! What the searches that models run for themselves share.

pub(crate) mod attempts;
pub(crate) mod nested;
mod result;

pub use result::SearchResult;
