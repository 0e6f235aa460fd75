//! What the searches that models run for themselves share.

pub(crate) mod attempts;
mod campaign;
mod sought;

pub(crate) use campaign::Campaign;
pub use sought::Sought;
