//! Making a problem smaller: by its forced moves, and by its components. Symmetries do the same in
//! [`crate::symmetry`].

mod components;
mod residual;

pub(crate) use components::{Component, Components, product};
pub(crate) use residual::Residual;
