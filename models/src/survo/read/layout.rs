//! The ways to read some lines as one table.

use quadrille_engine::text::{Line, ReadError};

use super::{aligned, rows};
use crate::Table;
use crate::reading::fields::{Field, Row};
use crate::survo::{MAX_SIDE, Survo, check_size};

/// No row has more fields, with its labels and the empty columns around it.
const MAX_FIELDS: usize = 4 * MAX_SIDE;

/// Why some lines are not a puzzle whose sums add up.
pub(super) enum Doubt {
    /// They have the form of a table. It is a puzzle without a solution, or can be read two ways.
    Unsound(Result<Survo, ReadError>),
    Malformed(ReadError),
}

impl Doubt {
    pub(super) fn outcome(self) -> Result<Survo, ReadError> {
        match self {
            Self::Unsound(outcome) => outcome,
            Self::Malformed(error) => Err(error),
        }
    }
}

/// What the numbers of the last line are, besides column sums.
#[derive(Clone, Copy, Default)]
struct Foot {
    has_label: bool,
    has_total: bool,
}

struct Reading {
    puzzle: Survo,
    /// Whether the form alone supports it, with no number taken for a label or a title.
    is_plain: bool,
}

pub(super) fn read_table(lines: &[Line]) -> Result<Survo, Doubt> {
    let all: Vec<Row<'_>> = lines.iter().flat_map(rows).take(MAX_SIDE + 4).collect();
    if all.len() > MAX_SIDE + 3 || all.iter().any(|row| row.fields.len() > MAX_FIELDS) {
        let cause = format_args!("the table is past the limit of {MAX_SIDE} cells a side");
        return Err(Doubt::Malformed(lines[0].blame(cause)));
    }
    let (mut sound, unsound): (Vec<Reading>, Vec<Reading>) =
        readings(&all).into_iter().partition(|reading| reading.puzzle.wrong_totals().is_none());
    let two_ways = |one: &Reading, other: &Reading| {
        let [one, other] = [one, other].map(|it| it.puzzle.drawing().line());
        Doubt::Unsound(Err(lines[0]
            .blame(format_args!("the table can be read as `{one}` or as `{other}`"))
            .with_cure(
                "check its sums, write `.` in each empty cell, and drop labels that are numbers",
            )))
    };
    Err(match (&sound[..], &unsound[..]) {
        ([_], _) => return Ok(sound.remove(0).puzzle),
        ([one, other, ..], _) => two_ways(one, other),
        (_, [only]) if only.is_plain => Doubt::Unsound(Ok(only.puzzle.clone())),
        (_, [one, other, ..]) if one.is_plain => two_ways(one, other),
        _ => Doubt::Malformed(fault(&all, unsound.first())),
    })
}

/// The different readings of some rows, the plain ones first.
fn readings(all: &[Row<'_>]) -> Vec<Reading> {
    let mut readings = Vec::new();
    let headings = all.iter().take_while(|row| may_be_heading(row)).count().min(2);
    for skipped in 0..=headings {
        let (rows, realigned) = (&all[skipped..], aligned::realign(&all[skipped..]));
        for (rows, is_plain) in
            [(rows, skipped == 0)].into_iter().chain(realigned.as_deref().zip(Some(false)))
        {
            for foot in
                (0..4).map(|bits| Foot { has_total: bits & 1 != 0, has_label: bits & 2 != 0 })
            {
                let reading = read(rows, foot).ok();
                readings
                    .extend(reading.map(|it| Reading { is_plain: is_plain && it.is_plain, ..it }));
            }
        }
    }
    readings.sort_by_key(|reading| !reading.is_plain);
    let mut different: Vec<Reading> = Vec::new();
    for reading in readings {
        if different.iter().all(|other| other.puzzle != reading.puzzle) {
            different.push(reading);
        }
    }
    different
}

/// Whether a row has a word, or one number, or numbers that count columns.
fn may_be_heading(row: &Row<'_>) -> bool {
    let numbers: Vec<u32> =
        row.fields.iter().filter_map(|field| Field::of(field).number()).collect();
    row.fields.iter().any(|field| Field::of(field) == Field::Word)
        || (numbers.first() <= Some(&1)
            && numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])))
        || row.fields.len() == 1
}

/// What is wrong with rows that have no plain reading.
fn fault(rows: &[Row<'_>], guess: Option<&Reading>) -> ReadError {
    let has_total = rows[0].fields.len() == rows[rows.len() - 1].fields.len();
    let error = match read(rows, Foot { has_total, has_label: false }) {
        Ok(_) => rows[0].error("the rows start with numbers that have no column sum"),
        Err(error) => error,
    };
    match guess.and_then(|guess| guess.puzzle.wrong_totals()) {
        Some(totals) => error.with_cure(format_args!(
            "if the table has labels or empty cells, check its sums: {totals}"
        )),
        None => error,
    }
}

fn read(rows: &[Row<'_>], foot: Foot) -> Result<Reading, ReadError> {
    let missing = |row: &Row<'_>| {
        row.error("the table has no line of column sums").with_cure("end it with one")
    };
    let Some((last, rows @ [first, ..])) = rows.split_last() else {
        return Err(rows.first().map_or_else(|| ReadError::new("there is no table"), missing));
    };
    let is_word = |field: &&&str| Field::of(field) == Field::Word;
    let labels =
        rows.iter().map(|row| row.fields.iter().take_while(is_word).count()).min().unwrap_or(0);
    let indent = last.fields.iter().take_while(|it| it.is_empty() || is_word(it)).count();

    let mut sums = (indent..last.fields.len())
        .map(|field| last.number(field))
        .collect::<Result<Vec<_>, _>>()?;
    let total = if foot.has_total { sums.pop().flatten() } else { None };
    while sums.pop_if(|sum| sum.is_none()).is_some() {}
    let label = (foot.has_label && !sums.is_empty()).then(|| sums.remove(0)).flatten();
    let column_sums: Vec<u32> = sums
        .into_iter()
        .collect::<Option<_>>()
        .filter(|it: &Vec<_>| !it.is_empty())
        .ok_or_else(|| missing(last))?;
    let (columns, indent) = (column_sums.len(), indent + usize::from(foot.has_label));

    // A spreadsheet may have an empty column before the sums.
    let width = first.fields.len();
    let is_spaced = width == indent + columns + 2
        && rows.iter().all(|row| row.fields.get(width - 2) == Some(&""));
    let start = width.saturating_sub(columns + 1 + usize::from(is_spaced));
    for (place, row) in rows.iter().enumerate() {
        let words =
            (start.max(labels)..row.fields.len()).try_for_each(|field| row.number(field).map(drop));
        if words.is_err() || row.fields.len() != width {
            words?;
            return Err(row
                .error(format_args!("row {} has {} entries", place + 1, row.fields.len()))
                .with_cure(format_args!(
                    "the first row has {width}: each cell, and then the sum"
                )));
        }
    }
    let mismatch = || {
        last.error(format_args!(
            "there are {columns} column sums for {} columns",
            width.saturating_sub(labels + 1)
        ))
    };
    let mut is_plain = !foot.has_label;
    for field in 0..start {
        let column = || rows.iter().map(|row| Field::of(row.fields[field]));
        let counts_from = |first: u32| {
            column().zip(first..).all(|(own, place)| own == Field::Number(place))
                && label.is_none_or(|label| label as usize == first as usize + rows.len())
        };
        let is_empty = start == indent && rows.iter().all(|row| row.fields[field].is_empty());
        if !is_empty && !column().all(|it| it == Field::Word) {
            is_plain &= start == indent || labels > 0;
            (counts_from(1) || counts_from(0)).then_some(()).ok_or_else(mismatch)?;
        }
    }
    if width <= columns || (foot.has_label && start != indent) {
        return Err(mismatch());
    }
    check_size(rows.len(), columns).map_err(|error| first.error(error))?;

    let sum = |row: &Row<'_>| {
        row.number(width - 1)?
            .ok_or_else(|| row.line.error(row.fields[width - 1], "the row's sum is missing"))
    };
    let row_sums: Vec<u32> = rows.iter().map(sum).collect::<Result<_, _>>()?;
    let cells = rows.len() * columns;
    let totals =
        [(cells * (cells + 1) / 2) as u64, row_sums.iter().map(|&sum| u64::from(sum)).sum()];
    if foot.has_total && total.is_none_or(|total| !totals.contains(&total.into())) {
        return Err(last
            .error("the table has no line of column sums, or a wrong grand total")
            .with_cure(format_args!("the numbers 1 to {cells} total {}", totals[0])));
    }
    let givens =
        rows.iter().enumerate().map(|(place, row)| row.cells(place, start..start + columns, cells));
    let givens =
        Table::from_rows(givens.collect::<Result<_, _>>()?).expect("the rows have one length");
    Ok(Reading { puzzle: Survo { givens, row_sums, column_sums }, is_plain })
}
