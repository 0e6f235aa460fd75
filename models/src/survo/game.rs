//! The quick game: name a cell and its number, against the clock.

use std::fmt;
use std::time::Duration;

use quadrille_engine::{Settings, Verdict};

use super::Survo;
use crate::drawing::Drawing;
use crate::error::refuse;
use crate::{Cell, Error, Model, Runner, Table};

const RIGHT: i64 = 10;
const WRONG: i64 = 5;
const SECONDS_PER_POINT: u64 = 10;

/// A puzzle that is being played.
#[derive(Clone, Debug)]
pub struct Game {
    /// Right guesses become givens.
    puzzle: Survo,
    solution: Table<u32>,
    points: i64,
}

/// What a guess was worth. It prints as the player is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reply {
    /// What the guess has over the right number.
    excess: i64,
}

impl Game {
    /// Starts a game. The puzzle must have exactly one solution.
    pub fn new(puzzle: Survo, settings: &Settings) -> Result<Self, Error> {
        match Runner::new(settings.clone()).verdict(&puzzle)? {
            Verdict::Unique(solution) => Ok(Self { puzzle, solution, points: 0 }),
            Verdict::Unknown(stop) => Err(stop.into()),
            _ => refuse!("a game needs a puzzle with exactly one solution"),
        }
    }

    /// How the score is made, as a sentence.
    pub fn rules() -> String {
        format!(
            "A right number earns {RIGHT} points, a wrong one costs {WRONG}, and every {SECONDS_PER_POINT} seconds cost 1."
        )
    }

    /// The puzzle with the numbers so far.
    pub fn board(&self) -> Drawing {
        self.puzzle.drawing()
    }

    /// The solution.
    pub fn solution(&self) -> Drawing {
        self.puzzle.draw(&self.solution)
    }

    /// Whether every cell is filled.
    pub fn is_won(&self) -> bool {
        self.puzzle.givens == self.solution
    }

    /// The score after this much time.
    pub fn score(&self, time: Duration) -> i64 {
        self.points - (time.as_secs() / SECONDS_PER_POINT) as i64
    }

    /// The cell and the number in what a player has typed, such as `r2c3 14` or `2 3 14`.
    pub fn read_guess(text: &str) -> Option<(Cell, u32)> {
        let text = text.strip_prefix('r').map_or(text.into(), |rest| rest.replacen('c', " ", 1));
        let words = text.split([' ', '\t', ',', '=']).filter(|word| !word.is_empty());
        let numbers: Vec<u32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let [row, column, number] = numbers[..] else { return None };
        Some((Cell::new(row.checked_sub(1)? as usize, column.checked_sub(1)? as usize), number))
    }

    /// Judges a guess. One that could be seen to be impossible is an error, and costs nothing.
    pub fn guess(&mut self, cell: Cell, number: u32) -> Result<Reply, Error> {
        let (cells, givens) = (self.puzzle.cells(), &mut self.puzzle.givens);
        if cell.row >= givens.rows() || cell.column >= givens.columns() {
            refuse!("the table has {} rows and {} columns", givens.rows(), givens.columns());
        }
        if !(1..=cells).contains(&(number as usize)) {
            refuse!("the numbers are 1 to {cells}");
        }
        if let Some((at, held)) = givens.numbers().find(|&(at, held)| at == cell || held == number)
        {
            refuse!("{at} already holds {held}");
        }
        let reply = Reply { excess: i64::from(number) - i64::from(self.solution[cell]) };
        if reply.is_right() {
            givens[cell] = number;
        }
        self.points += if reply.is_right() { RIGHT } else { -WRONG };
        Ok(reply)
    }
}

impl Reply {
    /// Whether the guess was the cell's number.
    pub fn is_right(self) -> bool {
        self.excess == 0
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let distance = match self.excess.abs() {
            0 => return f.write_str("right"),
            1..=2 => "1 or 2",
            3..=6 => "3 to 6",
            _ => "7 or more",
        };
        write!(f, "too {}, by {distance}", if self.excess > 0 { "high" } else { "low" })
    }
}
