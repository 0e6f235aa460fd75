//! Rule lines: a rule's name, perhaps a number, and its cells.

use std::collections::BTreeSet;
use std::fmt;

use quadrille_engine::text::{Line, ReadError};

use super::{Kind, Place, Rule};
use crate::reading::signs::{has_pair, split};
use crate::{BoxShape, Cell, Table};

/// The most cells of one rule. A line may come back to a cell, so this is more than a grid has.
const MAX_CELLS: usize = 4 * BoxShape::MAX_SIDE.pow(2);

/// What follows a rule's name.
#[derive(Clone, Copy, Debug)]
pub(in crate::sudoku) struct Syntax {
    pub(in crate::sudoku) lead: Lead,
    pub(in crate::sudoku) places: Places,
}

/// The number before the cells, with its name in the manual.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sudoku) enum Lead {
    None,
    Optional(&'static str),
    Required(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sudoku) enum Places {
    None,
    /// At least so many different cells.
    List(usize),
    /// Two cells or more, which may cross themselves.
    Path,
    /// Two cells that share a side.
    Neighbours,
    /// A cell, and some digits.
    Cell,
    /// The top left of a 2x2 square, and up to four digits.
    Square,
    /// A row or a column, as `r3` or `c3`.
    Line,
    /// The two ends of one of those.
    Ends,
    /// A word with a letter for each cell.
    Letters,
}

impl Syntax {
    pub(super) const fn of(places: Places) -> Self {
        Self { lead: Lead::None, places }
    }
}

impl Places {
    /// Checks what does not depend on the grid. `Err` is the rest of a sentence about the rule.
    pub(in crate::sudoku) fn check(self, cells: &[Cell]) -> Result<(), String> {
        let (least, most) = match self {
            Self::None | Self::Line | Self::Letters => (0, 0),
            Self::List(least) => (least, MAX_CELLS),
            Self::Path => (2, MAX_CELLS),
            Self::Neighbours | Self::Ends => (2, 2),
            Self::Cell | Self::Square => (1, 1),
        };
        let mut seen = BTreeSet::new();
        let repeated = match self {
            Self::Path => cells.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| &pair[0]),
            _ => cells.iter().find(|&cell| !seen.insert(cell)),
        };
        let noun = if cells.len() == 1 { "cell" } else { "cells" };
        match *cells {
            [] if least > 0 => Err("has no cell".into()),
            _ if cells.len() < least => {
                Err(format!("has {} {noun}, and needs {least}", cells.len()))
            }
            _ if cells.len() > most => {
                Err(format!("has {} {noun}, and takes at most {most}", cells.len()))
            }
            _ if let Some(cell) = repeated => Err(format!("has {cell} twice")),
            [one, other] if self == Self::Neighbours && !share_a_side(one, other) => {
                Err(format!("has {one} and {other}, which do not share a side"))
            }
            _ => Ok(()),
        }
    }
}

pub(in crate::sudoku) fn share_a_side(one: Cell, other: Cell) -> bool {
    one.row.abs_diff(other.row) + one.column.abs_diff(other.column) == 1
}

impl Kind {
    /// Its line as the manual shows it, such as `cage [SUM] CELLS`.
    pub(in crate::sudoku) fn usage(&self) -> String {
        let lead = match self.syntax.lead {
            Lead::None => String::new(),
            Lead::Optional(name) => format!(" [{name}]"),
            Lead::Required(name) => format!(" {name}"),
        };
        let places = match self.syntax.places {
            Places::None => "",
            Places::List(_) | Places::Path => " CELLS",
            Places::Neighbours => " CELL CELL",
            Places::Cell | Places::Square => " CELL DIGITS",
            Places::Line => " LINE",
            Places::Ends => " FROM TO",
            Places::Letters => " LETTERS",
        };
        format!("{}{lead}{places}", self.name)
    }

    /// The kind whose name is most like a word, after the number of slips between them.
    fn nearest(word: &str) -> (usize, &'static Self) {
        let word = word.to_lowercase();
        // Dropping all but a letter or two is no slip.
        let distance = |kind: &Self| {
            strsim::osa_distance(&word, kind.name) + usize::from(kind.name.len() < word.len() / 2)
        };
        let kinds = Self::all().map(|kind| (distance(kind), kind));
        let is_apart = |kind: &Self| kind.name.len() < 3 || !word.contains(kind.name);
        kinds
            .min_by_key(|&(slips, kind)| (slips > 1 && is_apart(kind), slips))
            .expect("there are kinds")
    }
}

/// The words of a rule line or of a cage's. A spreadsheet may have saved them as fields.
pub(in crate::sudoku) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let words = split(text, |c| {
        c.is_whitespace() || matches!(c, ',' | ';' | ':' | '=' | '+' | '|' | '(' | ')' | '"')
    });
    words.filter(|word| !word.is_empty())
}

/// A line's words, without what a list or a quotation puts around them.
fn own_words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let text = unnumbered.strip_prefix(". ").or(unnumbered.strip_prefix(") ")).unwrap_or(text);
    let text = text.split_once(':').filter(|it| is_label(it.0)).map_or(text, |it| it.1);
    words(text.trim_end_matches(|c: char| c.is_whitespace() || "`*".contains(c)))
}

/// Whether a word says that rules follow.
pub(in crate::sudoku) fn is_label(word: &str) -> bool {
    let word = word.strip_suffix(['s', 'S']).unwrap_or(word);
    ["rule", "constraint", "variant"].iter().any(|it| it.eq_ignore_ascii_case(word))
}

pub(in crate::sudoku) fn is_name(word: &str) -> bool {
    Kind::named(word).is_some()
}

/// Whether a word is the plural of a rule that is about several cells, such as `cages`.
pub(in crate::sudoku) fn is_plural(word: &str) -> bool {
    let kind = word.strip_suffix('s').and_then(Kind::named);
    kind.is_some_and(|it| {
        matches!(it.syntax.places, Places::List(_) | Places::Path) && it.name != "sum"
    })
}

/// Whether a rule line is only a name with a capital, such as `Diagonal`.
pub(in crate::sudoku) fn may_be_heading(text: &str) -> bool {
    own_words(text).all(|it| !it.contains(char::is_numeric))
        && !text.split(':').next().is_some_and(is_label)
        && own_words(text).next().is_some_and(|it| it.starts_with(char::is_uppercase))
}

/// Whether a line could only be the rest of a rule that has been wrapped.
pub(in crate::sudoku) fn has_only_cells(text: &str) -> bool {
    words(text).next().is_some() && words(text).all(|word| cell(word).is_some())
}

pub(in crate::sudoku) fn cell(word: &str) -> Option<Cell> {
    let (row, column) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    Some(Cell { row: index(row)?, column: index(column)? })
}

/// A quick test that most lines without a cell fail.
pub(in crate::sudoku) fn may_have_cell(text: &str) -> bool {
    has_pair(text, |it| it.is_ascii_digit(), |it| it.eq_ignore_ascii_case(&b'c'))
}

fn index(text: &str) -> Option<usize> {
    usize::from(text.parse::<u16>().ok()?).checked_sub(1)
}

/// Whether a line is meant as a rule, well written or not. Any other is left to be a grid or prose.
pub(in crate::sudoku) fn is_rule(text: &str) -> bool {
    let mut words = own_words(text);
    // The lines of a large batch end here.
    let is_possible =
        |name: &&str| name.len() < 30 && (text.len() <= 80 || may_have_cell(text) || is_name(name));
    let Some(name) = words.next().filter(is_possible) else { return false };
    let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let is_cell = |word: &str| matches!(word.as_bytes(), [b'r' | b'R', b'0'..=b'9', ..]);
    let (count, figures) = (words.clone().count(), words.clone().take_while(has_digit).count());
    let has_cell = words.clone().take(figures).any(is_cell);
    let is_list = |words: &mut dyn Iterator<Item = &str>| {
        let (mut cells, is_number) = (0, |word: &str| word.parse::<u32>().is_ok());
        let mut words = words
            .inspect(|word| cells += usize::from(cell(word).is_some() || line(word).is_some()));
        words.all(|word| is_number(word) || is_cell(word) || line(word).is_some()) && cells > 0
    };
    match Kind::named(name).map(|kind| kind.syntax.places) {
        Some(Places::None) => {
            let is_part = |word: &str| is_name(word) || ["and", "true", "yes"].contains(&word);
            let has_remark = name.starts_with(char::is_lowercase) && text.contains('(');
            figures == count || has_remark || words.all(is_part)
        }
        Some(Places::Letters) => {
            words.map(str::len).min().is_none_or(|it| it >= 4 && (it >= 15 || it == count))
        }
        // The names `x` and `v` may also start a row of a grid.
        Some(_) if name.len() == 1 => has_cell && (figures > 1 || count == 1),
        Some(_) => {
            has_cell && count == 1
                || figures > 1
                || figures == 1 && count == 3 && has_digit(&words.last().unwrap_or_default())
        }
        None if name.parse::<u32>().is_ok() => has_cell && is_list(&mut words),
        None if has_digit(&name) => {
            is_name(name.trim_end_matches(char::is_numeric)) && has_cell && is_list(&mut words)
        }
        None if count < 2 && figures == 0 => {
            // `antiknight` or `anti knight` would otherwise pass for a heading.
            let joined = Vec::from_iter([name].into_iter().chain(words)).join("-");
            let (joined, most) = (joined.to_lowercase(), 1 + joined.len() / 10);
            let is_near = |name: &str| {
                name.len().abs_diff(joined.len()) <= most
                    && strsim::osa_distance(&joined, name) <= most
            };
            Kind::all().any(|kind| kind.syntax.places == Places::None && is_near(kind.name))
        }
        None if figures == 0 => {
            let second = words.next().unwrap_or_default().to_lowercase();
            (Kind::named(&second).is_some() || second == "killer") && is_list(&mut words)
        }
        // `Hint: r2c2` is prose.
        None => (figures > 1 || has_cell && !text.contains(':')) && is_list(&mut words),
    }
}

fn line(word: &str) -> Option<Place> {
    let row = word.strip_prefix(['r', 'R']).and_then(index).map(Place::Row);
    row.or(word.strip_prefix(['c', 'C']).and_then(index).map(Place::Column))
}

impl Rule {
    /// Reads a rule line. Whether it fits its grid is for [`Layout::check`](super::Layout::check).
    pub(in crate::sudoku) fn parse(text: &Line) -> Result<Self, ReadError> {
        let mut words = own_words(text.text()).peekable();
        let name = words.next().unwrap_or_default();
        let Some(kind) = Kind::named(name) else {
            let name = words
                .next()
                .filter(|it| !it.contains(|c: char| c.is_ascii_digit()))
                .map_or(name.into(), |it| format!("{name} {it}"));
            let nearest = Kind::nearest(if name.parse::<u32>().is_ok() { "cage" } else { &name }).1;
            let cure =
                format!("the nearest is `{}`, and a comment starts with `//`", nearest.usage());
            return Err(text.blame(format_args!("`{name}` is not a rule")).with_cure(cure));
        };
        let (Syntax { lead, places }, cure) = (kind.syntax, || format!("write `{}`", kind.usage()));
        let refuse = |word: Option<&str>, what: &str| match word {
            Some(word) => {
                text.error(word, format_args!("`{word}` is not {what}")).with_cure(cure())
            }
            None => text.blame(format_args!("this rule lacks {what}")).with_cure(cure()),
        };
        let number = |word: Option<&str>| {
            word.and_then(|it| it.parse().ok()).ok_or_else(|| refuse(word, "a number"))
        };
        let one_cell = |word: Option<&str>| {
            word.and_then(cell).ok_or_else(|| refuse(word, "a cell such as r1c2"))
        };
        let mut numbers = Vec::new();
        let has_number = words.peek().is_some_and(|it| !it.starts_with(char::is_alphabetic));
        if matches!(lead, Lead::Required(_)) || has_number && lead != Lead::None {
            numbers.push(number(words.next())?);
        }
        let place = match places {
            Places::None => Place::Cells(Vec::new()),
            Places::Line => {
                let word = words.next();
                word.and_then(line)
                    .ok_or_else(|| refuse(word, "a row or a column such as r3 or c3"))?
            }
            Places::Letters => {
                let word = words.next();
                Place::Letters(
                    word.and_then(letters)
                        .ok_or_else(|| refuse(word, "one word with a letter for each cell"))?,
                )
            }
            Places::Cell | Places::Square => {
                let cell = one_cell(words.next())?;
                numbers.push(number(words.next())?);
                for word in words.by_ref().take(if places == Places::Square {
                    3
                } else {
                    BoxShape::MAX_SIDE
                }) {
                    numbers.push(number(Some(word))?);
                }
                numbers.sort_unstable();
                Place::Cells(vec![cell])
            }
            _ => {
                Place::Cells(words.by_ref().map(|it| one_cell(Some(it))).collect::<Result<_, _>>()?)
            }
        };
        match words.next() {
            Some(word) => {
                Err(text.error(word, format_args!("`{word}` is a word too many")).with_cure(cure()))
            }
            None => Ok(Self { kind, numbers, place, is_line: true }),
        }
    }

    /// The rule as the subject of a sentence.
    pub(in crate::sudoku) fn subject(&self) -> String {
        match self.place {
            Place::Letters(_) => format!("the rule `{}`", self.kind.name),
            _ if self.cells().len() > 12 => {
                format!("the `{}` from {}", self.kind.name, self.cells()[0])
            }
            _ => format!("`{self}`"),
        }
    }
}

/// A word as a square of letters.
pub(in crate::sudoku) fn letters(word: &str) -> Option<Table<char>> {
    let letters = Vec::from_iter(word.chars());
    let side = letters.len().isqrt();
    let is_square = side * side == letters.len() && (1..=BoxShape::MAX_SIDE).contains(&side);
    (is_square && letters.iter().all(|it| it.is_alphanumeric()))
        .then(|| Table::from_values(side, letters))
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after) = self.numbers.split_at(if self.kind.syntax.lead == Lead::None {
            0
        } else {
            self.numbers.len()
        });
        f.write_str(self.kind.name)?;
        before.iter().try_for_each(|number| write!(f, " {number}"))?;
        match &self.place {
            Place::Cells(cells) => cells.iter().try_for_each(|cell| write!(f, " {cell}")),
            Place::Row(row) => write!(f, " r{}", row + 1),
            Place::Column(column) => write!(f, " c{}", column + 1),
            Place::Letters(letters) => write!(f, " {}", String::from_iter(letters.values())),
        }?;
        after.iter().try_for_each(|number| write!(f, " {number}"))
    }
}
