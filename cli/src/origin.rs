//! The place of a puzzle in the input.

use std::fmt;

/// Where a puzzle came from. It prints as a prefix for a message, such as `file:3: `.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// None for a puzzle that flags describe. It is never freed, so threads share no counter for it.
    pub source: Option<&'static str>,
    pub line: Option<usize>,
    pub name: Option<String>,
    /// Whether other answers may stand beside this one, so that an error must hold its place.
    pub in_batch: bool,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.source, self.line) {
            (Some(source), Some(line)) => write!(f, "{source}:{line}: "),
            (Some(source), None) => write!(f, "{source}: "),
            (None, _) => Ok(()),
        }
    }
}

impl Origin {
    pub fn of_file(name: &str) -> Self {
        Self { source: Some(String::from(name).leak()), ..Self::default() }
    }
}
