//! The strings of Interactive Sudoku Solver, such as `.Thermo~R9C4~R8C3.~R1C2_4`.
//!
//! Each entry follows a full stop, and is a name with arguments after `~`. Rows and columns past 9 are letters.

use percent_encoding::percent_decode_str;
use quadrille_engine::text::{Line, ReadError};

use super::{Translation, lacking};
use crate::Cell;
use crate::sudoku::rules::{check_regions, syntax};

/// The entries that have no arguments, and then those that only list cells, each with our name.
const SWITCHES: [(&str, &str); 8] = [
    ("NoBoxes", "no-boxes"),
    ("Windoku", "windoku"),
    ("DisjointSets", "disjoint"),
    ("AntiKnight", "anti-knight"),
    ("AntiKing", "anti-king"),
    ("AntiConsecutive", "non-consecutive"),
    ("StrictKropki", "strict-dots"),
    ("StrictXV", "strict-xv"),
];
const LISTS: [(&str, &str); 7] = [
    ("Thermo", "thermo"),
    ("Arrow", "arrow"),
    ("Renban", "renban"),
    ("Palindrome", "palindrome"),
    ("Between", "between"),
    ("RegionSumLine", "region-sum"),
    ("AllDifferent", "cage"),
];
/// The entries that hold for each two of their cells that share a side.
const PAIRS: [(&str, &str); 5] = [
    ("WhiteDot", "white"),
    ("BlackDot", "black"),
    ("X", "x"),
    ("V", "v"),
    ("GreaterThan", "greater"),
];

/// The part of a line that is such a string, perhaps in a link.
pub(super) fn string_in(text: &str) -> Option<&str> {
    if let Some((_, query)) =
        text.split_once("Interactive-Sudoku-Solver").and_then(|it| it.1.split_once("q="))
    {
        return query.split(['&', '#', ' ', ')', '"']).next();
    }
    let is_entry = |first: &str| {
        let is_name = |name: &str| {
            name.bytes().all(|it| it.is_ascii_alphabetic()) && !name.starts_with(char::is_lowercase)
        };
        // A row of a grid in letters has only one case.
        let is_camel = || {
            first.len() > 5
                && first.bytes().filter(u8::is_ascii_uppercase).count() * 3 <= first.len()
        };
        match first.split_once('~') {
            Some((name, rest)) => {
                is_name(name) && (!name.is_empty() || rest.starts_with(['R', 'r']))
            }
            None => {
                is_name(first)
                    && (is_camel() && first.starts_with(char::is_uppercase) || first == "StrictXV")
            }
        }
    };
    let is_start =
        |word: &str| word.strip_prefix('.').is_some_and(|it| it.split('.').take(3).any(is_entry));
    let first = text.split([' ', '\t', ',', ';', '"', '\'', '`']).find(|it| is_start(it))?;
    text[quadrille_engine::text::offset(text, first)..].split([',', ';', '"', '\'', '`']).next()
}

/// Whether one line goes on with the string of another: it is indented, or either is a single rule.
pub(super) fn goes_on(last: &str, next: &str) -> bool {
    let is_single = |text| {
        string_in(text).is_some_and(|it| it.matches('.').count() == 1 && !it.starts_with(".~"))
    };
    next.starts_with(char::is_whitespace)
        || is_single(last)
        || is_single(next)
        || last.trim_end().ends_with('.')
}

/// Whether a text has a part of an entry.
pub(super) fn has_entry(text: &str) -> bool {
    let is_part =
        |it: &str| syntax::cell(it).is_some() || SWITCHES.iter().any(|switch| switch.0 == it);
    let is_argument = |pair: &[u8]| pair[0].is_ascii_alphanumeric() && pair[1] == b'~';
    let first = text.split_whitespace().next().unwrap_or_default();
    first.as_bytes().windows(2).any(is_argument) || first.split(['.', '~', ',', ';']).any(is_part)
}

/// Whether a line is the rest of a string that has been wrapped.
pub(super) fn is_tail(text: &str) -> bool {
    text.split_whitespace().nth(1).is_none() && has_entry(text)
}

pub(super) fn translate(parts: &[Line]) -> Result<Translation, ReadError> {
    let decoded = |line: &Line| {
        let text =
            percent_decode_str(string_in(line.text()).unwrap_or_default()).decode_utf8_lossy();
        Line::new(line.number(), &text)
    };
    let lines = Vec::from_iter(parts.iter().map(decoded));
    let entries =
        lines.iter().flat_map(|line| line.text().split('.').map(move |it| (line, it.trim())));
    let entries = entries.filter(|it| !it.1.is_empty());
    let mut puzzle = Translation::new(9).map_err(ReadError::new)?;
    for (line, entry) in entries.clone().filter(|it| it.1.starts_with("Shape~")).take(1) {
        puzzle =
            side(entry).and_then(Translation::new).map_err(|cause| line.error(entry, cause))?;
    }
    // A grid whose side is prime has no boxes, and does not say so.
    let (is_prime, says_none) =
        (puzzle.shape.rows() == 1, entries.clone().any(|it| it.1 == "NoBoxes"));
    if is_prime && !says_none {
        puzzle.add("no-boxes", &[]);
    }
    let has_boxes = !is_prime && !says_none;
    for (line, entry) in entries {
        puzzle.add_entry(entry, has_boxes).map_err(|cause| line.error(entry, cause))?;
    }
    Ok(puzzle)
}

fn side(entry: &str) -> Result<usize, String> {
    let size = entry.split('~').nth(1).and_then(|it| it.split_once('x'));
    let side = size.filter(|(rows, columns)| rows == columns).and_then(|it| it.0.parse().ok());
    let has_usual_digits = |side: &usize| {
        entry
            .split('~')
            .skip(2)
            .all(|it| it.is_empty() || it.trim_start_matches("1-") == side.to_string())
    };
    side.filter(has_usual_digits).ok_or_else(|| lacking(&[format!("`{entry}`")]))
}

fn cell(word: &str) -> Result<Cell, String> {
    let index = |it: char| (it.to_digit(36)? as usize).checked_sub(1);
    let cell = match *Vec::from_iter(word.chars().take(5)) {
        ['R' | 'r', row, 'C' | 'c', column] => index(row).zip(index(column)),
        _ => None,
    };
    cell.map(|(row, column)| Cell { row, column })
        .or(syntax::cell(word))
        .ok_or_else(|| format!("`{word}` is not a cell of the grid"))
}

fn cells(words: &[&str]) -> Result<Vec<Cell>, String> {
    words.iter().copied().map(cell).collect()
}

fn number(word: &str) -> Result<u32, String> {
    word.parse().map_err(|_| format!("`{word}` is not a number"))
}

impl Translation {
    fn add_entry(&mut self, entry: &str, has_boxes: bool) -> Result<(), String> {
        let words = Vec::from_iter(entry.split('~'));
        let (name, arguments, side) = (words[0], &words[1..], self.side());
        let ours =
            |table: &[(&str, &'static str)]| table.iter().find(|it| it.0 == name).map(|it| it.1);
        match (name, arguments) {
            (_, []) if let Some(rule) = ours(&SWITCHES) => self.add(rule, &[]),
            _ if let Some(rule) = ours(&LISTS) => self.add(rule, &cells(arguments)?),
            _ if let Some(rule) = ours(&PAIRS) => self.add_pairs(rule, &cells(arguments)?)?,
            ("" | "Given", _) => arguments.iter().try_for_each(|it| self.add_given(it))?,
            ("Shape", _) if self::side(entry)? == side => {}
            ("RegionSize", [size]) if number(size)? as usize == side => {}
            ("Cage", ["0", rest @ ..]) => self.add("cage", &cells(rest)?),
            ("Sum", [sum, ..]) if sum.contains('_') => {
                return Err(lacking(&["a `Sum` with coefficients".into()]));
            }
            ("Cage" | "Sum" | "Whisper", [first, rest @ ..])
                if first.starts_with(char::is_numeric) =>
            {
                self.add(format!("{} {}", name.to_lowercase(), number(first)?), &cells(rest)?)
            }
            ("Whisper", _) => self.add("whisper 5", &cells(arguments)?),
            ("Quad", [corner, digits @ ..]) => {
                let digits: Result<Vec<u32>, String> = digits.iter().copied().map(number).collect();
                self.add_digits("quad", cell(corner)?, digits?)
            }
            ("Diagonal", [slope @ ("1" | "-1")]) => self.add_diagonal(*slope == "1"),
            ("LittleKiller", [sum, first]) => {
                self.add(format!("sum {}", number(sum)?), &self.little_killer(cell(first)?)?)
            }
            ("Sandwich", [sum, line]) => {
                let (first, (down, _)) = line_start(line)?;
                let line = if down == 0 {
                    format!("r{}", first.row + 1)
                } else {
                    format!("c{}", first.column + 1)
                };
                self.add(format!("sandwich {} {line}", number(sum)?), &[])
            }
            ("Skyscraper", [line, counts @ ..]) if counts.len() <= 2 => {
                let (first, (down, right)) = line_start(line)?;
                let last =
                    Cell::new(first.row + down * (side - 1), first.column + right * (side - 1));
                for (count, ends) in
                    counts.iter().zip([[first, last], [last, first]]).filter(|it| !it.0.is_empty())
                {
                    self.add(format!("skyscraper {}", number(count)?), &ends);
                }
            }
            ("Jigsaw", [layout]) => {
                let letters = syntax::letters(layout).filter(|it| it.rows() == side);
                let letters = letters.ok_or(format!(
                    "a `Jigsaw` needs a letter for each of {} cells",
                    side * side
                ))?;
                check_regions(&letters)?;
                self.add_regions(&letters.map(|_, &it| Some(it as usize)), has_boxes);
            }
            _ if entry.len() <= 30 => return Err(lacking(&[format!("`{entry}`")])),
            _ => return Err(lacking(&[format!("`{name}`")])),
        }
        Ok(())
    }

    /// One digit is a given, and several are those that the cell may have.
    fn add_given(&mut self, argument: &str) -> Result<(), String> {
        let mut words = argument.split('_');
        let place = cell(words.next().unwrap_or_default())?;
        match words.map(number).collect::<Result<Vec<_>, _>>()?[..] {
            [digit] => self.give(place, digit)?,
            ref digits => self.add_digits("cell", place, digits.iter().copied()),
        }
        Ok(())
    }

    fn add_pairs(&mut self, rule: &str, cells: &[Cell]) -> Result<(), String> {
        if cells.len() > self.side().pow(2) {
            return Err("this entry lists more cells than the grid has".into());
        }
        for (place, &one) in cells.iter().enumerate() {
            if !cells.iter().any(|&other| syntax::share_a_side(one, other)) {
                return Err(format!("{one} shares a side with no other cell of this entry"));
            }
            let later = cells[place..].iter().filter(|&&other| syntax::share_a_side(one, other));
            later.for_each(|&other| self.add(rule, &[one, other]));
        }
        Ok(())
    }

    /// The diagonal that starts at a cell on the edge. They run as the edges follow each other clockwise.
    fn little_killer(&self, first: Cell) -> Result<Vec<Cell>, String> {
        let last = self.side() - 1;
        let step = match (first.row, first.column) {
            (row, 0) if row < last => (1, 1),
            (0, _) => (1, -1),
            (_, column) if column == last => (-1, -1),
            (row, _) if row == last => (-1, 1),
            _ => {
                return Err(format!(
                    "a `LittleKiller` starts on the edge, and {first} is not there"
                ));
            }
        };
        Ok(self.ray(first, step))
    }
}

/// The first cell of a row or a column such as `R3`, and the step along it.
fn line_start(word: &str) -> Result<(Cell, (usize, usize)), String> {
    match word.split_at_checked(1) {
        Some(("R" | "r", row)) if let Ok(first) = cell(&format!("R{row}C1")) => Ok((first, (0, 1))),
        Some(("C" | "c", column)) if let Ok(first) = cell(&format!("R1C{column}")) => {
            Ok((first, (1, 0)))
        }
        _ => Err(format!("`{word}` is not a row or a column")),
    }
}
