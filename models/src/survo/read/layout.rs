//! Choosing among the ways to read some lines as one table.

use quadrille_engine::text::{Line, ReadError};

use super::form::{Form, Reading};
use super::{aligned, rows};
use crate::reading::fields::{Field, Row, count_up};
use crate::survo::{MAX_SIDE, Survo, total_up_to};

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
        (_, [only]) if only.is_plain && let Some(height) = missing_rows(&only.puzzle) => Doubt::Malformed(
            lines[0]
                .blame(format_args!("the column sums are those of {height} rows, and the table that starts here has {}", only.puzzle.row_sums.len()))
                .with_cure("a row is missing, or has so many words that it was taken for a title"),
        ),
        (_, [only]) if only.is_plain => Doubt::Unsound(Ok(only.puzzle.clone())),
        (_, [one, other, ..]) if one.is_plain => two_ways(one, other),
        _ => Doubt::Malformed(fault(&all, unsound.first())),
    })
}

/// The different readings of some rows, the plain ones first.
fn readings(all: &[Row<'_>]) -> Vec<Reading> {
    let mut readings = Vec::new();
    let headings =
        all[..all.len() - 1].iter().take(2).take_while(|row| may_be_heading(row)).count();
    for rows in (0..=headings).map(|skipped| &all[skipped..]) {
        let mut add = |reading: Reading, is_plain: bool| {
            readings.push(Reading { is_plain: is_plain && reading.is_plain, ..reading });
        };
        Form::all()
            .flat_map(|form| form.read(rows))
            .for_each(|it| add(it, rows.len() == all.len()));
        if let Some(rows) = aligned::realign(rows) {
            let forms = Form::all().filter(|form| !form.has_spacer);
            forms.flat_map(|form| form.read(&rows)).for_each(|it| add(it, false));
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

/// Whether a row has letters, or one field, or numbers that count columns.
fn may_be_heading(row: &Row<'_>) -> bool {
    let numbers = row.fields.iter().map(|text| Field::of(text)).filter(|it| it.number().is_some());
    row.text.contains(|c: char| c.is_alphabetic() || c == '×')
        || row.fields.len() == 1
        || count_up(numbers)
}

/// The rows that a puzzle's column sums call for, if that is more than it has.
fn missing_rows(puzzle: &Survo) -> Option<usize> {
    let ([rows, columns, _], width) = (puzzle.totals(), puzzle.column_sums.len());
    let fits = |height: &usize| rows < columns && columns == total_up_to(height * width);
    (puzzle.row_sums.len() + 1..=MAX_SIDE).find(fits)
}

/// What is wrong with rows that have no plain reading.
fn fault(rows: &[Row<'_>], guess: Option<&Reading>) -> ReadError {
    let has_total = rows[0].fields.len() == rows[rows.len() - 1].fields.len();
    let error = match (Form { has_total, ..Form::default() }).read(rows) {
        Ok(_) => rows[0].error("the rows start with numbers that have no column sum"),
        Err(error) => error,
    };
    match guess.filter(|_| error.cure().is_none()).and_then(|guess| guess.puzzle.wrong_totals()) {
        Some(totals) => error.with_cure(format_args!(
            "if the table has labels or empty cells, check its sums: {totals}"
        )),
        None => error,
    }
}
