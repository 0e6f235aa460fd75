//! The parts of a worked solution.

use serde_json::{Value, json};

use super::Report;
use crate::drawing::Drawing;

#[derive(Debug)]
pub(crate) struct NumberedStep {
    pub(crate) number: u64,
    /// Its technique, and the guesses that it rests on.
    pub(crate) level: String,
    pub(crate) depth: usize,
    pub(crate) text: String,
    /// Its moves in words.
    pub(crate) made: Option<String>,
    pub(crate) struck: Vec<String>,
}

impl Report for NumberedStep {
    fn line(&self) -> String {
        let Self { level, depth, text, .. } = self;
        format!("{level}\t{depth}\t{text}")
    }

    fn text(&self) -> String {
        let Self { number, level, depth, text, .. } = self;
        format!("{number:3}  {level:7}  {}{text}", "| ".repeat(*depth))
    }

    fn data(&self) -> Value {
        let Self { level, depth, text, made, struck, .. } = self;
        json!({"level": level, "depth": depth, "made": made, "struck": struck, "text": text})
    }
}

/// How a solution path ends, in a word, and the grid that it has reached.
#[derive(Debug)]
pub(crate) struct EndOfPath(pub(crate) &'static str, pub(crate) Drawing);

impl Report for EndOfPath {
    fn line(&self) -> String {
        format!("{}\t{}", self.0, self.1.line())
    }

    fn text(&self) -> String {
        format!("\n{}\n{}", self.0, self.1.text(false))
    }

    fn data(&self) -> Value {
        json!({"ending": self.0, "solution": self.1})
    }
}
