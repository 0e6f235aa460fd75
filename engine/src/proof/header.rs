//! The comments that open a certificate's formula: the format's version, and what is claimed.

use std::fmt;

/// The first line, before the version.
pub(super) const SIGNATURE: &str = "c quadrille certificate ";
/// Version 2 has weights in place of a proof. Any other certificate keeps version 1, which earlier
/// releases can check.
pub(super) const WITH_PROOF: u32 = 1;
pub(super) const WITH_WEIGHTS: u32 = 2;

/// The second line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Statement {
    pub(super) solutions: u64,
    /// Whether there are no others, which takes a proof.
    pub(super) is_exact: bool,
}

impl Statement {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let solutions = line.split_whitespace().last()?.parse().ok()?;
        let claims = [true, false].map(|is_exact| Self { solutions, is_exact });
        claims.into_iter().find(|claim| claim.to_string().split(' ').eq(line.split_whitespace()))
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = if self.is_exact { "exactly" } else { "at least" };
        write!(f, "c solutions: {bound} {}", self.solutions)
    }
}
