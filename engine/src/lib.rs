//! Exact cover: count solutions, list or sample them, prove one unique, or find the cheapest.
//!
//! A [`Problem`] has *items* and *options*; each option names some items. A solution is a set of
//! options that covers each primary item exactly once (or within its bounds), and each secondary
//! item at most once (or any number of times in one colour). A [`Solver`] searches for solutions
//! with Knuth's Algorithm X.
//!
//! ```
//! use quadrille_engine::{Builder, Solver, Verdict};
//!
//! let mut builder = Builder::new();
//! for name in ["north", "south", "east"] {
//!     builder.primary(name)?;
//! }
//! builder.option_by_names("Ann", ["north", "south"])?;
//! builder.option_by_names("Ben", ["south", "east"])?;
//! builder.option_by_names("Cyd", ["east"])?;
//! let problem = builder.build();
//!
//! let Verdict::Unique(solution) = Solver::new(&problem).verdict() else { panic!("not unique") };
//! assert_eq!(problem.values(&solution).copied().collect::<Vec<_>>(), ["Ann", "Cyd"]);
//! # Ok::<(), quadrille_engine::BuildError>(())
//! ```
//!
//! The names that the manual shows keep working in later releases. Others may move or go, with a
//! line in the changelog.

mod argument;
mod bits;
mod checkpoint;
mod cost;
mod decomposition;
pub mod formats;
mod frontier;
mod graph;
mod learning;
mod links;
mod lock;
mod memo;
mod merging;
#[doc(hidden)]
pub mod parallel;
mod portfolio;
mod problem;
mod proof;
mod reduction;
mod representation;
mod run;
mod search;
mod solver;
mod symmetry;
pub mod text;
mod union_find;

pub use checkpoint::{
    CheckpointError, Job, LongRun, MAX_SHARDS, Shard, ShardError, Subtotal, merge_checkpoints,
};
pub use cost::{DistributionError, Goal};
pub use num_bigint::BigUint;
pub use problem::{
    BuildError, Builder, ItemId, NoSuchOption, NotASolution, OptionId, Problem, Solution,
    Subproblem, Use,
};
pub use problem::{MAX_ENTRIES, MAX_ITEMS, MAX_MULTIPLICITY, MAX_OPTIONS};
pub use proof::{CertificateError, LockedFolder, MAX_CERTIFIED_SOLUTIONS, Verification};
pub use run::{
    Backend, Best, Budget, Cancel, Count, Instructions, Learning, Limits, MAX_THREADS, Memo,
    Orbits, Progress, Settings, Stats, Step, Stop, Verdict,
};
pub use solver::{CountingMethod, Estimate, Figure, Marginals, ProjectedSolver, Solutions, Solver};
pub use symmetry::{Automorphisms, Symmetries, SymmetryError};
