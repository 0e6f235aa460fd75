//! Checkpoints: what a long count has finished and what it has left, in a file.

mod checkpointer;
mod fingerprint;
mod job;
mod listing;
mod long_run;
mod memo_file;
mod memo_saves;
mod merge;
mod record;
mod scope;
mod shard;
mod splitter;
mod store;

use std::fmt;
use std::path::{Path, PathBuf};

use num_bigint::BigUint;

pub(crate) use checkpointer::Checkpointer;
pub(crate) use fingerprint::Fingerprint;
pub use job::Job;
pub(crate) use listing::Listing;
pub use long_run::{LongRun, Subtotal};
pub(crate) use memo_file::{Block, Blocks};
pub use merge::merge_checkpoints;
pub(crate) use record::{Big, Choices, Identity, SavedCount, StoredTerm};
pub(crate) use scope::Scope;
pub use shard::{MAX_SHARDS, Shard, ShardError};
pub(crate) use splitter::{RootedCube, SPLITTER_VERSION, UNDIVIDED_VERSION, deal_shards};
pub(crate) use store::CheckpointFile;

use crate::symmetry::SymmetryError;

/// Why a long run could not start or be saved, or why parts could not be merged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// A file is damaged, foreign, newer, in use, or could not be read or written. It is as it was.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The checkpoint.
        path: PathBuf,
        /// What is wrong, and what would cure it.
        cause: String,
    },
    /// The file with a checkpoint's listing is not beside it.
    #[error(
        "{}: this file has the checkpoint's listing, and is missing; \
         move it here too, or delete the checkpoint to start again",
        .0.display()
    )]
    MissingListing(PathBuf),
    /// That file is damaged, or the checkpoint is too old to have one, so the listing starts again.
    #[error("{}: the lines that earlier runs listed are not all here", .0.display())]
    NoListing(PathBuf),
    /// The file with the memo's work cannot be read, so the memo starts again.
    #[error("{}: the memo's work in this file is damaged, or from a newer release", .0.display())]
    NoMemo(PathBuf),
    /// Some shards are not all those of one count, or their sum is not a whole number.
    #[error("{0}")]
    Sum(String),
    /// The symmetries of a count of classes were refused.
    #[error(transparent)]
    Symmetry(#[from] SymmetryError),
}

impl CheckpointError {
    pub(crate) fn uneven(sum: &BigUint, divisor: &BigUint) -> Self {
        Self::Sum(format!("the parts add up to {sum}/{divisor}, which is not whole"))
    }

    pub(crate) fn file(path: &Path, cause: impl fmt::Display) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}
