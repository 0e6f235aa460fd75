//! Choosing among the ways to read some rows as one table.

use quadrille_engine::text::ReadError;

use super::form::TableForm;
use super::{aligned, count_up, fields};
use crate::reading::Row;
use crate::reading::fields::{Fields, number};
use crate::survo::{MAX_SIDE, Survo, total_up_to};

/// No row has more fields, with its labels and the empty columns around it.
const MAX_FIELDS: usize = 4 * MAX_SIDE;

/// The only reading whose sums add up; or else the only reading, if that is plain.
pub(super) fn read_table(lines: &[Row]) -> Result<Survo, ReadError> {
    let rows = Vec::from_iter(lines.iter().map(fields).take(MAX_SIDE + 4));
    if rows.len() > MAX_SIDE + 3 || rows.iter().any(|row| row.fields.len() > MAX_FIELDS) {
        let cause = format!("the table is past the limit of {MAX_SIDE} cells a side");
        return Err(lines[0].blame(cause));
    }
    let (sound, unsound): (Vec<_>, Vec<_>) =
        readings(&rows).into_iter().partition(|(puzzle, _)| puzzle.wrong_totals().is_none());
    Err(match (&sound[..], &unsound[..]) {
        ([(only, _)], _) => return Ok(only.clone()),
        ([(one, _), (other, _), ..], _) | (_, [(one, true), (other, _), ..]) => {
            let [one, other] = [one, other].map(|it| it.drawing().line());
            let cure = "check its sums, write `.` for each blank, and drop labels that are numbers";
            lines[0].blame(format!("the table can be read as `{one}` or as `{other}`; {cure}"))
        }
        (_, [(only, true)]) => {
            let Some(height) = missing_rows(only) else { return Ok(only.clone()) };
            let cure = "a row is missing, or has so many words that it was taken for a title";
            lines[0].blame(format!("the column sums are those of {height} rows; {cure}"))
        }
        _ => {
            let has_total = rows[0].fields.len() == rows[rows.len() - 1].fields.len();
            let error = TableForm { has_total, ..TableForm::default() }.read(&rows).err();
            let error =
                error.unwrap_or(rows[0].error("the rows start with numbers that have no sum"));
            let totals = unsound.first().and_then(|it| it.0.wrong_totals());
            let cure =
                totals.map(|it| format!("if it has labels or empty cells, check its sums: {it}"));
            cure.into_iter().fold(error, ReadError::with_cure)
        }
    })
}

/// The different readings of some rows, and whether each is plain. The plain ones come first.
fn readings(all: &[Fields<'_>]) -> Vec<(Survo, bool)> {
    let mut readings = Vec::new();
    let headings = all[..all.len() - 1].iter().take(2).take_while(|row| may_be_heading(row));
    for rows in (0..=headings.count()).map(|skipped| &all[skipped..]) {
        let (own, is_whole) =
            (TableForm::all().flat_map(|it| it.read(rows)), rows.len() == all.len());
        readings.extend(own.map(|(puzzle, is_plain)| (puzzle, is_plain && is_whole)));
        if let Some(rows) = aligned::realign(rows) {
            let forms = TableForm::all().filter(|form| !form.has_spacer);
            readings.extend(forms.flat_map(|form| form.read(&rows)).map(|it| (it.0, false)));
        }
    }
    readings.sort_by_key(|&(_, is_plain)| !is_plain);
    let mut seen = foldhash::HashSet::default();
    readings.retain(|(puzzle, _)| seen.insert(puzzle.clone()));
    readings
}

/// Whether a row has letters, or one field, or numbers that count columns.
fn may_be_heading(row: &Fields<'_>) -> bool {
    let numbers = row.fields.iter().map(|text| number(text)).filter(Option::is_some);
    let has_letters = row.text.contains(|c: char| c.is_alphabetic() || c == '×');
    has_letters || row.fields.len() == 1 || count_up(numbers)
}

/// The rows that a puzzle's column sums call for, if that is more than it has.
fn missing_rows(puzzle: &Survo) -> Option<usize> {
    let ([rows, columns, _], width) = (puzzle.totals(), puzzle.column_sums.len());
    let fits = |height: &usize| rows < columns && columns == total_up_to(height * width);
    (puzzle.row_sums.len() + 1..=MAX_SIDE).find(fits)
}
