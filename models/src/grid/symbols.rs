//! What stands for each number in a grid.

use std::fmt;
use std::sync::Arc;

use crate::error::refuse;
use crate::{BoxShape, Error};

/// How each number from 1 is written. The default is 1 to 9, A to Z, and then 0.
///
/// Symbols that were named with [`Self::new`] never equal the default, or any that a reader chose.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symbols(Alphabet);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Alphabet {
    /// A batch copies these without touching a counter that its threads share.
    Ascii(&'static str),
    Own(Arc<[char]>),
    /// Decimal numbers from this one.
    Decimal(u32),
}

/// One of some symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symbol {
    Character(char),
    Decimal(u32),
}

impl Default for Symbols {
    fn default() -> Self {
        Self::from_one(false)
    }
}

impl Symbols {
    /// The given characters, which must be distinct letters or digits.
    pub fn new(symbols: &str) -> Result<Self, Error> {
        let symbols: Vec<char> = symbols.chars().collect();
        if !(1..=BoxShape::MAX_SIDE).contains(&symbols.len()) {
            refuse!("there must be from 1 to {} symbols", BoxShape::MAX_SIDE);
        }
        for (place, symbol) in symbols.iter().enumerate() {
            if !symbol.is_alphanumeric() || symbols[..place].contains(symbol) {
                refuse!("symbols must be distinct letters or digits, and {symbol:?} is not");
            }
        }
        Ok(Self(Alphabet::Own(symbols.into())))
    }

    fn ascii(is_small: bool, range: std::ops::Range<usize>) -> Self {
        let all = match is_small {
            true => "0123456789abcdefghijklmnopqrstuvwxyz0",
            false => "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ0",
        };
        Self(Alphabet::Ascii(&all[range]))
    }

    pub(crate) fn from_zero(is_small: bool) -> Self {
        Self::ascii(is_small, 0..36)
    }

    pub(crate) fn from_one(is_small: bool) -> Self {
        Self::ascii(is_small, 1..37)
    }

    pub(crate) fn letters(is_small: bool) -> Self {
        Self::ascii(is_small, 10..36)
    }

    pub(crate) fn decimal(first: u32) -> Self {
        Self(Alphabet::Decimal(first))
    }

    pub(crate) fn are_decimal(&self) -> bool {
        matches!(self.0, Alphabet::Decimal(_))
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        match &self.0 {
            Alphabet::Ascii(symbols) => symbols.len(),
            Alphabet::Own(symbols) => symbols.len(),
            Alphabet::Decimal(_) => BoxShape::MAX_SIDE,
        }
    }

    /// The symbol of a number from 1.
    pub(crate) fn of(&self, number: u32) -> Symbol {
        match &self.0 {
            Alphabet::Ascii(symbols) => {
                Symbol::Character(symbols.as_bytes()[number as usize - 1].into())
            }
            Alphabet::Own(symbols) => Symbol::Character(symbols[number as usize - 1]),
            Alphabet::Decimal(first) => Symbol::Decimal(first + number - 1),
        }
    }

    /// Some numbers in a row, with `.` for 0. Decimal ones have spaces between them.
    pub(crate) fn line(&self, numbers: &[u32]) -> String {
        if let Alphabet::Ascii(symbols) = self.0 {
            // A table spares a jump for each cell.
            let mut bytes = [b'.'; 64];
            bytes[1..=symbols.len()].copy_from_slice(symbols.as_bytes());
            let byte = |&number: &u32| bytes[number as usize % 64];
            return String::from_utf8(numbers.iter().map(byte).collect()).expect("they are ASCII");
        }
        let text =
            |&number: &u32| if number == 0 { ".".into() } else { self.of(number).to_string() };
        let texts: Vec<String> = numbers.iter().map(text).collect();
        texts.join(if self.are_decimal() { " " } else { "" })
    }

    /// The number of a character. A letter that is not a symbol itself may be one in the other case.
    pub(crate) fn number(&self, symbol: char) -> Option<u32> {
        let place = match &self.0 {
            Alphabet::Ascii(known) => known.chars().position(|it| it.eq_ignore_ascii_case(&symbol)),
            Alphabet::Own(known) => (known.iter().position(|&it| it == symbol))
                .or_else(|| known.iter().position(|it| it.eq_ignore_ascii_case(&symbol))),
            Alphabet::Decimal(first) => Some(symbol.to_digit(10)?.checked_sub(*first)? as usize),
        };
        place.map(|place| place as u32 + 1)
    }

    /// The number of a text that is one symbol.
    pub(crate) fn parse(&self, text: &str) -> Option<u32> {
        match self.0 {
            Alphabet::Decimal(first) => {
                text.parse::<u32>().ok()?.checked_sub(first)?.checked_add(1)
            }
            _ => self.number(text.parse().ok()?),
        }
    }

    /// The first `count` symbols, for a message.
    pub(crate) fn first(&self, count: usize) -> String {
        match self.0 {
            Alphabet::Decimal(first) => format!("{first} to {}", self.of(count as u32)),
            _ => self.line(&Vec::from_iter(1..=count.min(self.count()) as u32)),
        }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Character(symbol) => symbol.fmt(f),
            Self::Decimal(number) => number.fmt(f),
        }
    }
}
