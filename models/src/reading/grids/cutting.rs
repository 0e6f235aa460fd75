//! The ways in which a piece can be cut into cells.

use std::ops::Range;
use std::sync::Arc;

use super::Expected;
use super::piece::Piece;
use super::signs::{is_gap, is_rating};
use crate::reading::{MAX_PUZZLE_BYTES, compartments, is_bar};

/// Where several ways make a grid, the first is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    /// `,7,,1`: between semicolons, commas or tabs, and perhaps empty.
    Fields,
    /// `0,7,0,1,`: the same, where one more may end the row.
    EndedFields,
    /// `|  | 7|  | 1|`: between bars, and perhaps empty.
    Compartments,
    /// `. 7 | 23 12`
    Words,
    /// `2|3 7 | 2|3 1`: words with bars or commas inside.
    JoinedWords,
    /// `.7|.1`
    Characters,
    /// `|   7 |   1 |`: every second character between bars, where a space is a cell too.
    Columns,
}

impl Way {
    pub(super) const ALL: [Self; 7] = [
        Self::Fields,
        Self::EndedFields,
        Self::Compartments,
        Self::Words,
        Self::JoinedWords,
        Self::Characters,
        Self::Columns,
    ];

    pub(super) fn cut(self, text: &str) -> Option<Vec<&str>> {
        if text.len() > MAX_PUZZLE_BYTES {
            return None;
        }
        let words = || text.split(is_gap).filter(|word| !word.is_empty());
        let cells: Vec<&str> = match self {
            Self::Fields | Self::EndedFields => {
                let mark = [';', ',', '\t'].into_iter().find(|&mark| text.contains(mark))?;
                let ended = text.trim_end_matches(' ').strip_suffix(mark);
                let text = ended.filter(|_| self == Self::EndedFields).unwrap_or(text);
                text.split(mark).map(|field| field.trim_matches(is_gap)).collect()
            }
            Self::Compartments => {
                compartments(text)?.map(|part| part.trim_matches(is_gap)).collect()
            }
            Self::Words => words().collect(),
            Self::JoinedWords => {
                let words = text.split_whitespace().map(|word| word.trim_matches(is_gap));
                words.filter(|word| !word.is_empty()).collect()
            }
            Self::Characters => {
                // Prose has words of many lengths.
                let mut lengths = words().skip(1).map(|word| word.chars().count());
                let is_even = lengths.next().is_none_or(|first| lengths.all(|it| it == first));
                let has_letters =
                    text.contains(|c: char| c.is_alphabetic() && c != 'x' && c != 'X');
                (is_even || !has_letters).then(|| text.matches(|c| !is_gap(c)).collect())?
            }
            Self::Columns => {
                let is_spaced = |part: &str| {
                    part.is_ascii()
                        && part.len() % 2 == 1
                        && part.bytes().step_by(2).all(|c| c == b' ')
                };
                let parts = compartments(text).filter(|parts| parts.clone().all(is_spaced))?;
                parts
                    .flat_map(|part| (1..part.len()).step_by(2).map(|at| part[at..=at].trim()))
                    .collect()
            }
        };
        cells.iter().all(|cell| !cell.contains(char::is_whitespace)).then_some(cells)
    }
}

/// A piece, cut in some way.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) piece: Arc<Piece>,
    pub(super) cells: Vec<Range<usize>>,
}

impl Row {
    pub(super) fn cut(piece: &Arc<Piece>, way: Way) -> Option<Self> {
        let mut cells = way.cut(piece.body()).filter(|_| !is_rating(&piece.text))?;
        // NumPy writes `5.` for 5.0.
        if piece.is_list && cells.iter().all(|cell| cell.len() > 1 && cell.ends_with('.')) {
            cells.iter_mut().for_each(|cell| *cell = &cell[..cell.len() - 1]);
        }
        let cells = cells.into_iter().map(|cell| piece.span(cell)).collect();
        Some(Self { piece: Arc::clone(piece), cells })
    }

    pub(super) fn width(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| &self.piece.text[cell.clone()])
    }

    /// How many of its cells could not be those of a grid with this side.
    pub(super) fn misfits(&self, expected: &Expected, side: usize) -> usize {
        self.width() - expected.plausible(self.texts(), side)
    }

    /// Whether it could be cells, but for some slips.
    pub(super) fn is_likely(&self, expected: &Expected, side: usize) -> bool {
        4 * self.misfits(expected, side) <= self.width()
    }

    /// The numbers of cells after which a bar comes, but for those at the ends.
    pub(super) fn bars(&self) -> Vec<usize> {
        let gaps = self.cells.windows(2).map(|pair| &self.piece.text[pair[0].end..pair[1].start]);
        (1..).zip(gaps).filter(|(_, gap)| gap.contains(is_bar)).map(|(cells, _)| cells).collect()
    }
}
