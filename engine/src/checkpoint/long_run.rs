//! How a count is cut into shards and saved, and what it then gives.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::{CheckpointError, Shard};
use crate::run::Count;

type Alarm = Arc<dyn Fn(&CheckpointError) + Send + Sync>;

/// Makes a count one shard of several, or keeps it in a checkpoint, or both.
#[derive(Clone)]
#[must_use]
pub struct LongRun {
    pub(crate) shard: Option<Shard>,
    pub(super) checkpoint: Option<PathBuf>,
    pub(super) interval: Duration,
    pub(super) alarm: Option<Alarm>,
}

impl Default for LongRun {
    fn default() -> Self {
        Self { shard: None, checkpoint: None, interval: Duration::from_secs(60), alarm: None }
    }
}

impl LongRun {
    /// The whole count, without a checkpoint.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts only one shard. [`merge_checkpoints`](crate::merge_checkpoints) adds up the shards'
    /// checkpoints.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Goes on from this file if it exists, and saves to it at intervals and at the end.
    pub fn checkpoint(self, file: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(file.into()), ..self }
    }

    /// The checkpoint, if there is one.
    #[doc(hidden)]
    pub fn file(&self) -> Option<&Path> {
        self.checkpoint.as_deref()
    }

    /// Saves at this interval, in place of every minute.
    pub fn every(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// Calls `alarm` when saves start to fail. The run goes on, and tries again at each interval.
    /// It is also called when a listing or the memo has to start again.
    pub fn on_failure(self, alarm: impl Fn(&CheckpointError) + Send + Sync + 'static) -> Self {
        Self { alarm: Some(Arc::new(alarm)), ..self }
    }
}

impl fmt::Debug for LongRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LongRun")
            .field("shard", &self.shard)
            .field("checkpoint", &self.checkpoint)
            .field("interval", &self.interval)
            .finish_non_exhaustive()
    }
}

/// What a [`LongRun`] has counted, with all earlier runs of its checkpoint.
///
/// It prints as a [`Count`] does, or for a shard as `part 2/7: 92`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Subtotal {
    /// The count, or a shard's part of it.
    pub count: Count,
    /// The shard, if the run had one.
    pub shard: Option<Shard>,
    /// What `count` is yet to be divided by. It is 1, but for a shard of a count of classes.
    pub divisor: BigUint,
    /// Whether the first shard has the whole count, since each would have repeated the memo's work.
    pub is_undivided: bool,
    /// Why the checkpoint lacks the latest work, if it does.
    pub unsaved: Option<CheckpointError>,
}

impl Subtotal {
    /// A count, or a shard's part of it, with nothing to divide by or to save.
    #[doc(hidden)]
    pub fn new(count: Count, shard: Option<Shard>) -> Self {
        Self { count, shard, divisor: 1_u8.into(), is_undivided: false, unsaved: None }
    }
}

impl fmt::Display for Subtotal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shard.iter().try_for_each(|shard| write!(f, "part {shard}: "))?;
        write!(f, "{}", self.count)?;
        if self.divisor.bits() > 1 { write!(f, "/{}", self.divisor) } else { Ok(()) }
    }
}
