//! One square of a drawing.

use std::fmt;
use std::sync::Arc;

use crate::grid::{Symbol, Symbols};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Content {
    /// Not part of the board.
    Hole,
    Empty,
    Number(u32),
    Symbol(char),
    Name(Arc<str>),
    /// Pencil marks, each after its place among so many.
    Marks(Arc<[(usize, Symbol)]>, usize),
}

/// What a square holds, and how it stands out. It prints as in the one-line form.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Square {
    pub(super) content: Content,
    pub(super) given: bool,
    pub(super) shaded: bool,
    pub(super) marked: bool,
    pub(super) colour: Option<usize>,
    pub(super) piece: Option<usize>,
    /// How dark it is in a heat map.
    pub(super) heat: Option<u8>,
    /// What stands for it in a file of its model, if that is not its content.
    pub(super) sign: Option<char>,
}

impl Square {
    fn new(content: Content) -> Self {
        Self {
            content,
            given: false,
            shaded: false,
            marked: false,
            colour: None,
            piece: None,
            heat: None,
            sign: None,
        }
    }

    /// A place that is not part of the board, printed as `-`.
    pub fn hole() -> Self {
        Self::new(Content::Hole)
    }

    /// An empty square, printed as `.`.
    pub fn empty() -> Self {
        Self::new(Content::Empty)
    }

    /// A square with a number.
    pub fn number(number: u32) -> Self {
        Self::new(Content::Number(number))
    }

    /// A square with a character.
    pub fn symbol(symbol: char) -> Self {
        Self::new(Content::Symbol(symbol))
    }

    /// A square with a number in some symbols, or for 0 an empty one.
    pub(crate) fn in_symbols(number: u32, symbols: &Symbols) -> Self {
        match (number > 0).then(|| symbols.of(number)) {
            None => Self::empty(),
            Some(Symbol::Character(symbol)) => Self::symbol(symbol),
            Some(Symbol::Decimal(number)) => Self::number(number),
        }
    }

    /// A square with the pencil marks for some of the numbers up to the greatest.
    pub(crate) fn marks(numbers: &[u32], greatest: u32, symbols: &Symbols) -> Self {
        let marks = numbers.iter().map(|&number| (number as usize - 1, symbols.of(number)));
        Self::new(Content::Marks(marks.collect(), greatest as usize))
    }

    /// Shows a character in its place in the text, so that this reads back.
    pub(crate) fn signed(self, sign: char) -> Self {
        Self { sign: Some(sign), ..self }
    }

    /// Makes it stand out, as one that differs between two solutions does.
    pub(crate) fn marked(self) -> Self {
        Self { marked: true, ..self }
    }

    /// A square with a word.
    pub fn name(name: impl Into<Arc<str>>) -> Self {
        Self::new(Content::Name(name.into()))
    }

    /// Shows a given in bold.
    pub fn given(self, given: bool) -> Self {
        Self { given, ..self }
    }

    /// Makes the square grey in a picture.
    pub fn shaded(self, shaded: bool) -> Self {
        Self { shaded, ..self }
    }

    /// Gives the square a colour of the palette, which repeats after twelve.
    pub fn coloured(self, colour: usize) -> Self {
        Self { colour: Some(colour), ..self }
    }

    /// Makes the square part of a piece, which a picture outlines.
    pub fn in_piece(self, piece: usize) -> Self {
        Self { piece: Some(piece), ..self }
    }

    pub(super) fn compared_with(&self, other: Option<&Self>) -> Self {
        Self { marked: other.is_none_or(|other| other.content != self.content), ..self.clone() }
    }

    /// The square's colour as red, green and blue, and as the nearest of a terminal's 256.
    pub(super) fn paint(&self) -> Option<(u32, u8)> {
        /// Light enough for black text, on paper too.
        const PALETTE: [(u32, u8); 12] = [
            (0xffafaf, 217),
            (0x87d7ff, 117),
            (0xafff87, 156),
            (0xffd75f, 221),
            (0xd7afff, 183),
            (0x5fd7af, 79),
            (0xffaf5f, 215),
            (0xafafd7, 146),
            (0xffffaf, 229),
            (0xff87d7, 212),
            (0xafffff, 159),
            (0xafaf5f, 143),
        ];
        // From white through yellow to orange red.
        let heated = |heat: u8| {
            let (green, blue) = (255 - u32::from(heat).pow(2) / 425, 255 - u32::from(heat) * 4 / 5);
            (
                0xff0000 | green << 8 | blue,
                [231, 230, 229, 222, 215, 209, 203][usize::from(heat) / 40],
            )
        };
        self.heat.map(heated).or(self.colour.map(|colour| PALETTE[colour % PALETTE.len()]))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.content {
            Content::Hole => f.write_str("-"),
            Content::Empty => f.write_str("."),
            Content::Number(number) => number.fmt(f),
            Content::Symbol(symbol) => symbol.fmt(f),
            Content::Name(name) => f.write_str(name),
            Content::Marks(marks, _) if marks.is_empty() => f.write_str("none"),
            Content::Marks(marks, _) => {
                marks.iter().enumerate().try_for_each(|(place, (_, mark))| {
                    let comma =
                        if place > 0 && matches!(mark, Symbol::Decimal(_)) { "," } else { "" };
                    write!(f, "{comma}{mark}")
                })
            }
        }
    }
}
