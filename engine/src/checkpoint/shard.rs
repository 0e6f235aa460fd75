//! One of several parts of a count.

use std::fmt;
use std::str::FromStr;

/// The most shards of one count.
pub const MAX_SHARDS: u32 = 10_000;

/// The ith of n parts of a count, with i from 1. It prints and parses as `2/7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shard {
    number: u32,
    shards: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { number: 1, shards: 1 };

    /// The shard with some number, of so many.
    pub fn new(number: u32, shards: u32) -> Result<Self, ShardError> {
        let fits = (1..=shards).contains(&number) && shards <= MAX_SHARDS;
        fits.then_some(Self { number, shards }).ok_or(ShardError)
    }

    /// Its number, from 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// How many shards the count has.
    pub fn shards(self) -> u32 {
        self.shards
    }
}

/// A shard is malformed or out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a shard is I/N, with I from 1 to N, and N at most {MAX_SHARDS}")]
#[non_exhaustive]
pub struct ShardError;

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let number = |text: &str| text.trim().parse().map_err(|_| ShardError);
        let (own, all) = text.split_once('/').ok_or(ShardError)?;
        Self::new(number(own)?, number(all)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.shards)
    }
}
