//! The engine's tests, through its public interface.

mod agreement;
mod building;
mod certificates;
mod costs;
mod counting;
mod detection;
mod formats;
mod learning;
mod limits;
mod long_runs;
mod methods;
mod oracle;
mod other_formats;
mod parallel;
mod problems;
mod projection;
mod sampling;
mod scale;
mod symmetric_problems;
mod symmetry;
mod weights;
