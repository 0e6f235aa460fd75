//! The engine's tests, through its public interface.

mod agreement;
mod building;
mod certificates;
mod costs;
mod counting;
mod formats;
mod learning;
mod limits;
mod long_runs;
mod methods;
mod oracle;
mod other_formats;
mod parallel;
mod problems;
mod sampling;
mod scale;
mod symmetry;
mod weights;
