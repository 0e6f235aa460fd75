//! Problems as text.

mod read_dlx;
mod read_libexact;
mod write_cnf;
mod write_dlx;
mod write_knuth;

pub use crate::proof::formula::MAX_CLAUSES;
pub use read_dlx::read_dlx;
pub use read_libexact::read_libexact;
pub use write_cnf::write_cnf;
pub use write_dlx::write_dlx;
pub use write_knuth::write_knuth;
