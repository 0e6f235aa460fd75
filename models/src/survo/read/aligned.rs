//! Tables whose empty cells are only spaces, so that a number's column is that of the sum below it.

use std::ops::Range;

use crate::reading::fields::{Field, Row, words};

/// Whether a line might be a row with nothing but its sum, and perhaps a label.
pub(super) fn may_be_empty_row(row: &Row<'_>) -> bool {
    matches!(row.fields[..], [sum] | [_, sum] if matches!(Field::of(sum), Field::Number(_)))
        && row.line.text().trim_end().contains("    ")
}

/// The rows with an empty field for each gap over a sum of the last. None unless each word stands
/// over one sum or beside them all, and no blank is written out.
pub(super) fn realign<'a>(rows: &[Row<'a>]) -> Option<Vec<Row<'a>>> {
    let (last, above) = rows.split_last()?;
    let is_laid_out = |row: &Row<'_>| {
        !row.line.text().contains(['\t', ',', ';', '/'])
            && !row.fields.contains(&"")
            && words(row.text)
                .all(|word| !matches!(Field::of(word), Field::Blank | Field::Number(0)))
    };
    if !rows.iter().all(is_laid_out) {
        return None;
    }
    let sums = placed(last).filter(|(_, word)| Field::of(word) != Field::Word);
    let columns: Vec<Range<usize>> = sums.map(|(span, _)| span).collect();
    let start = columns.first()?.start;
    let realign = |row: &Row<'a>| {
        let mut inner: Vec<_> = placed(row).collect();
        let (sum_span, sum) = inner.pop()?;
        let mut fields: Vec<&str> =
            inner.extract_if(.., |it| it.0.end <= start).map(|it| it.1).collect();
        for column in columns.iter().filter(|column| column.end <= sum_span.start) {
            let is_over = |span: &Range<usize>| span.start < column.end && column.start < span.end;
            let word = inner.first().is_some_and(|it| is_over(&it.0)).then(|| inner.remove(0));
            fields.push(word.map_or("", |it| it.1));
        }
        fields.push(sum);
        inner.is_empty().then_some(Row { fields, ..*row })
    };
    above.iter().map(realign).chain([Some(last.clone())]).collect()
}

/// A row's words, each after the places of its characters in the line.
fn placed<'a>(row: &Row<'a>) -> impl Iterator<Item = (Range<usize>, &'a str)> {
    let line = row.line.text();
    words(row.text).map(move |word| {
        let start = line[..word.as_ptr().addr() - line.as_ptr().addr()].chars().count();
        (start..start + word.chars().count(), word)
    })
}
