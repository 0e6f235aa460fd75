//! The JSON of f-puzzles, which SudokuPad reads too, and the links that hold it.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::lz_string::{self, Fault};
use super::{Translation, lacking};
use crate::sudoku::rules::syntax;
use crate::{BoxShape, Cell, Table, phrases};

/// The most characters that a link may unpack to. A large puzzle has some ten thousand.
const MAX_UNPACKED: usize = 4 << 20;
/// The most ways to mend a link that are tried.
const MAX_REPAIRS: usize = 500;
const HOSTS: [&str; 3] = ["f-puzzles.com/", "sudokupad.app/", "crackingthecryptic.com/sudoku/"];
/// What comes before the data in a link.
const MARKS: [&str; 3] = ["load=", "fpuzzles", "fpuz"];

/// The keys that say nothing about the rules, and those of drawings.
const HARMLESS: [&str; 10] = [
    "size",
    "grid",
    "title",
    "author",
    "ruleset",
    "solution",
    "highlightConflicts",
    "disabledlogic",
    "truecandidatesoptions",
    "successMessage",
];
const DRAWINGS: [&str; 5] = ["line", "text", "circle", "rectangle", "cage"];
/// The keys that are true or false, and then those that have lines, each with our name.
const SWITCHES: [(&str, &str); 4] = [
    ("antiknight", "anti-knight"),
    ("antiking", "anti-king"),
    ("disjointgroups", "disjoint"),
    ("nonconsecutive", "strict-white"),
];
const LINES: [(&str, &str); 5] = [
    ("thermometer", "thermo"),
    ("palindrome", "palindrome"),
    ("betweenline", "between"),
    ("renban", "renban"),
    ("regionsumline", "region-sum"),
];

/// Why an entry gives no rule line.
enum Refusal {
    /// It is a rule that we do not have, in words.
    Lacking(String),
    /// The rest of a sentence about it.
    Faulty(String),
}

impl From<String> for Refusal {
    fn from(fault: String) -> Self {
        Self::Faulty(fault)
    }
}

/// Whether a text starts as such an object does: it has a grid whose rows are lists of objects.
pub(super) fn is_json(text: &str) -> bool {
    let is_grid = |(at, key): (usize, &str)| {
        text[at + key.len()..].chars().filter(|it| !it.is_whitespace()).take(4).eq(":[[{".chars())
    };
    text.match_indices("\"grid\"").any(is_grid)
}

/// What follows the host in a link to a puzzle. A link to anything else is prose.
pub(super) fn data_of_link(text: &str) -> Option<&str> {
    let (_, rest) = HOSTS.iter().find_map(|host| text.split_once(host))?;
    let path = rest.split(|c: char| c.is_whitespace() || "\"'`<>),;#".contains(c)).next()?;
    let is_alone = || text.split_whitespace().nth(1).is_none();
    (MARKS.iter().any(|mark| path.contains(mark)) || !path.is_empty() && is_alone()).then_some(path)
}

pub(super) fn translate_link(text: &str) -> Result<Translation, String> {
    let path = percent_decode_str(data_of_link(text).unwrap_or_default()).decode_utf8_lossy();
    let found =
        MARKS.iter().filter_map(|mark| Some((path.find(mark)?, mark.len()))).min_by_key(|it| it.0);
    let Some(data) = found.map(|(at, length)| &path[at + length..]) else {
        return Err("this link does not hold its puzzle in the format of f-puzzles; give the long link, or start a comment with `//`".into());
    };
    // A server may have made one slash of two.
    let slashes = Vec::from_iter(data.match_indices('/').map(|it| it.0).take(MAX_REPAIRS));
    let pairs = slashes.iter().flat_map(|&one| {
        slashes.iter().filter(move |&&it| it <= one).map(move |&it| vec![one, it])
    });
    let repairs = [Vec::new()].into_iter().chain(slashes.iter().map(|&it| vec![it])).chain(pairs);
    for repair in repairs.take(if data.len() < MAX_UNPACKED / 100 { MAX_REPAIRS } else { 1 }) {
        let mut mended = data.to_owned();
        repair.into_iter().for_each(|at| mended.insert(at, '/'));
        match lz_string::unpack(&mended, MAX_UNPACKED) {
            Ok(json) if let Ok(Value::Object(object)) = serde_json::from_str(&json) => {
                return translate_object(&object);
            }
            Err(Fault::TooLong) => {
                return Err("this link unpacks to more than 4 MB, which is the limit".into());
            }
            _ => {}
        }
    }
    Err("this link cannot be unpacked; it may have been cut short".into())
}

pub(super) fn translate(json: &str) -> Result<Translation, String> {
    if json.trim_start().starts_with('"') {
        return Err(
            "this JSON of f-puzzles stands among other text; save it by itself, or on one line"
                .into(),
        );
    }
    let object = serde_json::from_str(json);
    translate_object(&object.map_err(|error| {
        format!("the JSON is not one puzzle: {error}; write several on a line each")
    })?)
}

fn translate_object(object: &Map<String, Value>) -> Result<Translation, String> {
    let mut puzzle = read_grid(object)?;
    let (mut lacked, mut unread) = (Vec::new(), Vec::new());
    for (key, value) in object.iter().filter(|it| !HARMLESS.contains(&it.0.as_str())) {
        let entries = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let mut entries = entries.iter().filter(|it| is_set(it));
        if DRAWINGS.contains(&key.as_str()) {
            let repeats_rule =
                |it: &Value| is_set(&it["fromConstraint"]) || is_set(&it["isNewConstraint"]);
            unread.extend(
                entries.any(|it| !repeats_rule(it)).then(|| format!("the drawings under `{key}`")),
            );
            continue;
        }
        match entries.try_for_each(|entry| puzzle.add_constraint(key, entry)) {
            Err(Refusal::Faulty(fault)) => return Err(format!("an entry of `{key}` {fault}")),
            Err(Refusal::Lacking(name)) => lacked.push(name),
            Ok(()) => {}
        }
    }
    if !lacked.is_empty() {
        return Err(lacking(&lacked));
    }
    let mut cells = list(&object["grid"]).iter().flat_map(list);
    unread.extend(cells.any(|it| is_set(&it["c"])).then(|| "the colours of cells".into()));
    unread.extend(
        object.get("ruleset").filter(|it| is_set(it)).map(|_| "the prose of `ruleset`".into()),
    );
    let names = BTreeSet::from_iter(puzzle.rules.iter().filter_map(|it| it.split(' ').next()));
    let read =
        phrases::list(["the classic ones"].into_iter().chain(names).map(String::from), "and");
    puzzle.remark = Some(match phrases::list(unread, "and") {
        unread if unread.is_empty() => format!("the rules that were read are {read}"),
        unread => format!(
            "the rules that were read are {read}. Not read, and perhaps standing for more: {unread}"
        ),
    });
    Ok(puzzle)
}

/// The givens, the pencil marks that are clues, and the regions.
fn read_grid(object: &Map<String, Value>) -> Result<Translation, String> {
    let rows = object.get("grid").map_or(&[][..], list).iter().map(|row| Vec::from_iter(list(row)));
    let size =
        object.get("size").map(number).transpose().map_err(|it| format!("`size` {it}"))?.flatten();
    let is_square = |grid: &Table<&Value>| {
        grid.rows() == grid.columns() && size.is_none_or(|it| it as usize == grid.rows())
    };
    let grid = Table::from_rows(rows.collect())
        .filter(is_square)
        .ok_or("the `grid` is not a square of the given `size`")?;
    let mut puzzle = Translation::new(grid.rows())?;
    let (rows, columns) = BoxShape::squarest(grid.rows());
    puzzle.shape = BoxShape::new(rows, columns).map_err(|it| it.to_string())?;
    let usual = grid.map(|cell, _| Some(puzzle.shape.box_of(cell)));
    let mut regions = usual.clone();
    for (cell, own) in grid.iter() {
        let number = |value: &Value| number(value).map_err(|fault| format!("{cell} {fault}"));
        if let Some(digit) = number(&own["value"]).transpose().filter(|_| is_set(&own["given"])) {
            puzzle.give(cell, digit?)?;
        }
        let marks =
            list(&own["givenPencilMarks"]).iter().map(number).collect::<Result<Vec<_>, _>>()?;
        if !marks.is_empty() {
            puzzle.add_digits("cell", cell, marks.into_iter().flatten());
        }
        if let Some(region) = own.get("region") {
            regions[cell] = number(region)?.map(|it| it as usize);
        }
    }
    if regions != usual {
        puzzle.add("no-boxes", &[]);
        puzzle.add_regions(&regions, false);
    }
    Ok(puzzle)
}

impl Translation {
    fn add_constraint(&mut self, key: &str, entry: &Value) -> Result<(), Refusal> {
        let ours =
            |table: &[(&str, &'static str)]| table.iter().find(|it| it.0 == key).map(|it| it.1);
        let (side, lacks) = (self.side() as u32, |what: String| Err(Refusal::Lacking(what)));
        let (own, value) = (|| cells(&entry["cells"]), || number(&entry["value"]));
        let lines = || {
            let all = entry["lines"].as_array().ok_or("lacks its `lines`")?.iter().map(cells);
            // A click with a tool leaves a line of one cell, which says nothing.
            all.filter(|it| !it.as_ref().is_ok_and(|it| it.len() < 2))
                .collect::<Result<Vec<_>, String>>()
        };
        match key {
            _ if let Some(rule) = ours(&SWITCHES) => self.add(rule, &[]),
            _ if let Some(rule) = ours(&LINES) => {
                for mut line in lines()? {
                    // A line that is drawn as a loop or with a fork comes back to some cells.
                    let mut seen = BTreeSet::new();
                    line.retain(|&cell| rule != "renban" || seen.insert(cell));
                    self.add(rule, &line);
                }
            }
            "diagonal+" | "diagonal-" => self.add_diagonal(key == "diagonal+"),
            "negative" => match entry.as_str() {
                Some("xv") => self.add("strict-xv", &[]),
                Some("ratio") => self.add("strict-black", &[]),
                _ => return lacks(format!("a `negative` of {entry}")),
            },
            "killercage" | "extraregion" => {
                self.add(value()?.map_or("cage".into(), |sum| format!("cage {sum}")), &own()?)
            }
            "whispers" => {
                let start = format!("whisper {}", value()?.unwrap_or(side.div_ceil(2)));
                lines()?.iter().for_each(|line| self.add(&start, line))
            }
            "arrow" => {
                let &[bulb] = &own()?[..] else {
                    return lacks("an `arrow` whose bulb has several cells".into());
                };
                lines()?.iter().for_each(|line| self.add("arrow", &[&[bulb], &line[1..]].concat()))
            }
            "difference" if value()?.is_none_or(|it| it == 1) => self.add("white", &own()?),
            "ratio" if value()?.is_none_or(|it| it == 2) => self.add("black", &own()?),
            "difference" | "ratio" => {
                return lacks(format!("a `{key}` of {}", value()?.unwrap_or_default()));
            }
            "xv" => match entry["value"].as_str().unwrap_or_default() {
                letter @ ("X" | "x" | "V" | "v") => self.add(letter.to_lowercase(), &own()?),
                _ => return Err(String::from("is neither X nor V").into()),
            },
            "quadruple" => {
                let (mut square, digits) = (own()?, list(&entry["values"]).iter().map(number));
                square.sort_unstable();
                let is_square = matches!(square[..], [a, b, c, d] if [b, c, d] == [(0, 1), (1, 0), (1, 1)].map(|it| Cell::new(a.row + it.0, a.column + it.1)));
                let digits =
                    Vec::from_iter(digits.collect::<Result<Vec<_>, _>>()?.into_iter().flatten());
                match is_square {
                    false => return Err(String::from("is not a 2x2 square").into()),
                    true if digits.is_empty() => {}
                    true => self.add_digits("quad", square[0], digits),
                }
            }
            "odd" | "even" => self.add_digits(
                "cell",
                cell(&entry["cell"])?,
                (1 + u32::from(key == "even")..=side).step_by(2),
            ),
            "littlekillersum" | "sandwichsum" | "skyscraper" => {
                // A clue that has been placed but not filled in says nothing.
                let Some(value) = value()? else { return Ok(()) };
                let line = self.line_from_outside(entry, key == "littlekillersum")?;
                let (first, last) = (line[0], line[line.len() - 1]);
                match key {
                    "littlekillersum" => self.add(format!("sum {value}"), &line),
                    "skyscraper" => self.add(format!("skyscraper {value}"), &[first, last]),
                    _ if first.row == last.row => {
                        self.add(format!("sandwich {value} r{}", first.row + 1), &[])
                    }
                    _ => self.add(format!("sandwich {value} c{}", first.column + 1), &[]),
                }
            }
            _ => return lacks(format!("`{key}`")),
        }
        Ok(())
    }

    /// The cells that a clue outside the grid is about. Its row or column is 0, or one past the last.
    fn line_from_outside(&self, entry: &Value, is_diagonal: bool) -> Result<Vec<Cell>, String> {
        let place = entry["cell"]
            .as_str()
            .and_then(|it| it.strip_prefix(['R', 'r'])?.split_once(['C', 'c']));
        let place =
            place.and_then(|(row, column)| row.parse::<u8>().ok().zip(column.parse::<u8>().ok()));
        let (row, column) = place.ok_or("has no `cell`")?;
        let inwards =
            |line: u8| isize::from(line == 0) - isize::from(usize::from(line) == self.side() + 1);
        let step = match entry["direction"].as_str().filter(|_| is_diagonal) {
            Some("UL") => (-1, -1),
            Some("UR") => (-1, 1),
            Some("DL") => (1, -1),
            Some("DR") => (1, 1),
            _ => (inwards(row), inwards(column)),
        };
        let index = |line: u8, step| {
            usize::from(line).checked_add_signed(step - 1).filter(|&it| it < self.side())
        };
        let is_apt =
            (step.0 * step.1 != 0) == is_diagonal && (inwards(row), inwards(column)) != (0, 0);
        let first = index(row, step.0).zip(index(column, step.1)).filter(|_| is_apt);
        let (row, column) =
            first.ok_or_else(|| format!("at {} does not point into the grid", entry["cell"]))?;
        Ok(self.ray(Cell { row, column }, step))
    }
}

/// Whether a value says anything.
fn is_set(value: &Value) -> bool {
    !(value.is_null() || *value == false || *value == "")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A number, which may be written as a string or be missing.
fn number(value: &Value) -> Result<Option<u32>, String> {
    let own =
        value.as_str().map_or_else(|| value.as_u64()?.try_into().ok(), |it| it.trim().parse().ok());
    if own.is_none() && is_set(value) {
        Err(format!("has {value} in place of a number"))
    } else {
        Ok(own)
    }
}

fn cell(value: &Value) -> Result<Cell, String> {
    value.as_str().and_then(syntax::cell).ok_or_else(|| format!("has {value} in place of a cell"))
}

fn cells(value: &Value) -> Result<Vec<Cell>, String> {
    value.as_array().ok_or("lacks a list of cells")?.iter().map(cell).collect()
}
