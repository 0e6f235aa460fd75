//! The techniques, from the easiest.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::error::by_name;

/// A technique, or a puzzle that needs it and no harder one. It prints and parses as its name in small
/// letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// A cell's last candidate, or a digit's last place in a house.
    Singles,
    /// A candidate that clashes with each place that a digit has left in a house.
    Locked,
    /// Two to four cells of a house that have as many digits, or digits that have as many cells.
    Subsets,
    /// Two to four rows that have a digit in as many columns, or the other way round.
    Fish,
    /// A sum and difference of the equations of one digit.
    Linear,
    /// A candidate that singles alone refute.
    Trials,
    /// A candidate that is assumed, and taken back if any of these refutes it.
    Guesses,
}

const NAMES: [(Level, &str); 7] = [
    (Level::Singles, "singles"),
    (Level::Locked, "locked"),
    (Level::Subsets, "subsets"),
    (Level::Fish, "fish"),
    (Level::Linear, "linear"),
    (Level::Trials, "trials"),
    (Level::Guesses, "guesses"),
];

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        by_name(&NAMES, text, "levels")
    }
}
