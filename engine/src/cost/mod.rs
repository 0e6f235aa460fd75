//! Costs: how many solutions have each total, the best so far, and lower bounds on those of a subtree.

mod distribution;
mod measure;
mod objective;
mod pricing;
mod ranking;

pub(crate) use distribution::Distribution;
pub use distribution::DistributionError;
pub(crate) use measure::{Measure, Selection};
pub use objective::Goal;
pub(crate) use objective::Objective;
pub(crate) use pricing::{Effort, Pricing};
pub(crate) use ranking::Ranking;
