//! The settings that shape a run without limiting it. None of them can change an answer.

use std::sync::LazyLock;

use fearless_simd::Level;

use super::{Policy, Tracer};

#[derive(Clone, Default)]
pub(crate) struct Method {
    pub(crate) backend: Backend,
    pub(crate) instructions: Instructions,
    pub(crate) memo: Memo,
    pub(crate) learning: Learning,
    pub(crate) orbits: Orbits,
    pub(crate) seed: Option<u64>,
    pub(crate) tracer: Option<Tracer>,
    pub(crate) policy: Policy,
}

/// The data structure that a search runs on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Links while the problem is wide and sparse, then bits.
    #[default]
    Auto,
    /// Dancing links throughout.
    Links,
    /// Bit masks, as soon as they fit in 256 MB.
    Bits,
}

/// The instructions that a search may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Instructions {
    /// The best that the CPU has.
    #[default]
    Best,
    /// Only what every CPU of the target has.
    Portable,
}

impl Instructions {
    /// The best level of `fearless_simd` that is allowed, for a model's own vector code.
    #[doc(hidden)]
    pub fn level(self) -> Level {
        static BEST: LazyLock<Level> = LazyLock::new(Level::new);
        if self == Self::Best { *BEST } else { Level::baseline() }
    }
}

/// When a solver counts with the memo, which merges partial solutions that leave the same problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Memo {
    /// Where it finds enough to merge.
    #[default]
    Auto,
    /// Always, unless the state of a partial solution is too long for it.
    On,
    /// Never.
    Off,
}

/// When a run uses clause learning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Learning {
    /// Beside a search that lasts and has few solutions. The first to finish answers.
    #[default]
    Auto,
    /// In place of the search, for as long as its solutions fit in memory.
    On,
    /// Never.
    Off,
}

/// When counts, samples and marginals use a problem's symmetries. Classes always do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Orbits {
    /// Once a run turns out to be long.
    #[default]
    Auto,
    /// Never.
    Off,
}
