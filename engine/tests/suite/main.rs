//! The engine's tests, through its public interface.

mod agreement;
mod building;
mod costs;
mod counting;
mod formats;
mod limits;
mod lint;
mod oracle;
mod other_formats;
mod problems;
mod sampling;
mod scale;
mod symmetry;
