//! Reading a matrix of zeros and ones.

use std::borrow::Cow;
use std::io::Read;

use crate::problem::{Builder, ItemId, Limit, MAX_ITEMS, Problem};
use crate::text::{Line, Lines, ReadError, is_comment};

/// Reads a 0/1 matrix in which each row is an option and each column a primary item.
///
/// Commas, semicolons, tabs or spaces part the entries, or nothing does. A first row of names
/// names the items, which are otherwise `c1`, `c2` and so on; a first column of labels is skipped.
pub fn read_matrix(input: impl Read) -> Result<Problem, ReadError> {
    let no_rows = || ReadError::new("the matrix has no rows");
    let mut lines = Lines::new(input).filter(|line| line.as_ref().map_or(true, is_content));
    let first = lines.next().ok_or_else(no_rows)??;
    let second = lines.next().transpose()?;

    refuse_markup(&first)?;
    let layout = Layout::of(&first, second.as_ref())?;
    if layout.has_header && second.is_none() {
        return Err(no_rows().with_cure("a line that starts with `#` is a comment"));
    }
    let mut builder = Builder::new();
    let declare = |name: &String| builder.primary(name).map_err(|error| first.blame(error));
    let items: Vec<ItemId> = layout.names.iter().map(declare).collect::<Result<_, _>>()?;
    let mut ends_are_empty = [!layout.has_header; 2];
    for line in (!layout.has_header).then_some(first).into_iter().chain(second).map(Ok).chain(lines)
    {
        let line = line?;
        let entries = layout.entries(&line)?;
        for (are_empty, end) in ends_are_empty.iter_mut().zip([entries.first(), entries.last()]) {
            *are_empty &= end.is_some_and(|entry| entry.is_empty());
        }
        let mut uses = Vec::new();
        for (entry, &item) in entries.iter().zip(&items) {
            uses.extend(bit(entry).ok_or_else(|| not_a_bit(&line, entry))?.then_some(item));
        }
        builder.option((), uses).map_err(|error| line.blame(error))?;
    }
    if let Some((end, _)) = ["first", "last"].into_iter().zip(ends_are_empty).find(|it| it.1) {
        return Err(ReadError::new(format_args!("the {end} column is empty in every row"))
            .with_cure("remove that column, or write a 0 in it"));
    }
    Ok(builder.build())
}

/// A spreadsheet's `sep=;` is no header.
fn is_content(line: &Line) -> bool {
    let text = line.text();
    let names_separator = line.number() == 1 && matches!(text, "sep=;" | "sep=," | "sep=\t");
    let is_gap = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let rest = text.trim_start_matches(is_gap);
    !(names_separator || rest.is_empty() || is_comment(rest))
}

/// Brackets and bars would otherwise pass for labels and names. R's `[,1]` and `[1,]` are such.
fn refuse_markup(first: &Line) -> Result<(), ReadError> {
    let text = first.text().trim();
    let inside = text.trim_start_matches("array(").strip_prefix('[').map(str::trim_start);
    let is_list = |rest: &str| {
        let entries = rest.split(']').next().unwrap_or_default().split([',', ' ']);
        rest.is_empty()
            || rest.starts_with('[')
            || entries.filter(|it| !it.is_empty()).nth(1).is_some()
    };
    let kind = match inside.is_some_and(is_list) {
        true => "a list in brackets",
        false if text.starts_with('|') => "a table with bars",
        false => return Ok(()),
    };
    Err(first
        .blame(format_args!("the matrix is written as {kind}"))
        .with_cure("write a row on each line, with only commas or spaces between the entries"))
}

fn not_a_bit(line: &Line, entry: &str) -> ReadError {
    line.error(entry, format_args!("`{entry}` is not 0 or 1"))
}

/// An entry as spreadsheets and numerical libraries write it.
fn bit(entry: &str) -> Option<bool> {
    match entry {
        "" | "0" | "FALSE" | "False" | "false" => Some(false),
        "1" | "TRUE" | "True" | "true" => Some(true),
        // With a leading zero, `01` is more likely two entries that have run together.
        _ if !entry.contains(['.', 'e', 'E']) => None,
        _ => entry
            .parse()
            .ok()
            .filter(|&number: &f64| number == 0.0 || number == 1.0)
            .map(|number| number == 1.0),
    }
}

/// How many empty fields end both of the first two lines. They are zeros unless names or zeros are
/// written out.
fn padding(first: &[Cow<'_, str>], second: &[Cow<'_, str>]) -> usize {
    let empty =
        |row: &[Cow<'_, str>]| row.iter().rev().take_while(|field| field.is_empty()).count();
    let mut inner = [first, second].into_iter().flat_map(|row| row.iter().skip(1));
    let is_written_out = inner.any(|field| !field.is_empty() && bit(field) != Some(true));
    if is_written_out { empty(first).min(empty(second)) } else { 0 }
}

#[derive(Debug, Default)]
struct Layout {
    separator: Option<char>,
    has_header: bool,
    has_labels: bool,
    /// The error for the first row's label, if nothing else says that rows have labels.
    doubt: Option<ReadError>,
    /// The empty fields at the end of each line that are no entries.
    padding: usize,
    names: Vec<String>,
}

impl Layout {
    fn of(first: &Line, second: Option<&Line>) -> Result<Self, ReadError> {
        let separator = [';', ','].into_iter().find(|&c| first.text().contains(c));
        let only_tabs =
            |line: &Line| line.text().contains('\t') && !line.text().trim().contains(' ');
        let tabs = first.text().contains('\t') && only_tabs(second.unwrap_or(first));
        let mut layout = Self { separator: separator.or(tabs.then_some('\t')), ..Self::default() };

        let below = |layout: &Self| second.map(|line| layout.split(line)).transpose();
        layout.padding = padding(&layout.split(first)?, &below(&layout)?.unwrap_or_default());

        let top = layout.split(first)?;
        let rest = top.get(1..).unwrap_or_default();
        let counts_from = |start: usize| {
            rest.len() > 1 && (start..).zip(rest).all(|(number, name)| *name == number.to_string())
        };
        let is_name = |field: &Cow<'_, str>| bit(field).is_none() && field.parse::<f64>().is_err();
        // Numbers name columns only if they count up, as no row of zeros and ones can.
        let numbered = (0..=2).any(counts_from) && (rest.iter().any(|name| bit(name).is_none()));
        let named = !top.is_empty()
            && if rest.is_empty() {
                is_name(&top[0])
            } else {
                rest.iter().all(is_name) && (top[0].is_empty() || is_name(&top[0]))
            };
        layout.has_header = numbered || named;

        let line = second.filter(|_| layout.has_header).unwrap_or(first);
        let row = layout.split(line)?;
        let no_corner = layout.has_header && row.len() == top.len() + 1;
        let has_room = no_corner || (layout.has_header && top[0].is_empty());
        layout.doubt =
            (!has_room && row.len() > 1 && is_name(&row[0])).then(|| not_a_bit(line, &row[0]));
        layout.has_labels = has_room || layout.doubt.is_some();
        let columns = &top[usize::from(layout.has_labels && !no_corner)..];
        layout.names = match layout.has_header {
            true => columns
                .iter()
                .map(|name| name.replace(|c: char| c.is_whitespace() || c == ':' || c == '|', "_"))
                .collect(),
            false => (1..=columns.len()).map(|column| format!("c{column}")).collect(),
        };
        Ok(layout)
    }

    /// A row's entries, one for each column.
    fn entries<'a>(&self, line: &'a Line) -> Result<Vec<Cow<'a, str>>, ReadError> {
        let mut entries = self.split(line)?;
        if self.has_labels && !entries.is_empty() {
            let label = entries.remove(0);
            if let Some(doubt) = self.doubt.as_ref().filter(|_| bit(&label).is_some()) {
                return Err(doubt.clone());
            }
        }
        if entries.len() != self.names.len() {
            return Err(line.blame(format_args!(
                "the row has {} entries, but the matrix has {} columns",
                entries.len(),
                self.names.len()
            )));
        }
        Ok(entries)
    }

    fn split<'a>(&self, line: &'a Line) -> Result<Vec<Cow<'a, str>>, ReadError> {
        let text = line.text();
        if text.len() > MAX_ITEMS {
            Limit::ITEMS.allow(self.cut(text).count()).map_err(|error| line.blame(error))?;
        }
        let mut fields: Vec<Cow<'a, str>> = match self.separator {
            Some(separator) if text.contains('"') => {
                let mut csv = csv::ReaderBuilder::new();
                let mut rows = csv
                    .has_headers(false)
                    .delimiter(separator as u8)
                    .from_reader(text.as_bytes())
                    .into_records();
                let row =
                    rows.next().transpose().map_err(|error| line.blame(error))?.unwrap_or_default();
                row.iter().map(|field| field.trim().to_owned().into()).collect()
            }
            _ => self.cut(text).map(Cow::from).collect(),
        };
        (0..self.padding).for_each(|_| drop(fields.pop_if(|field| field.is_empty())));
        Ok(fields)
    }

    /// The fields of a line, if quotes mean nothing.
    fn cut<'a>(&self, text: &'a str) -> Box<dyn Iterator<Item = &'a str> + 'a> {
        let trimmed = text.trim();
        match self.separator {
            Some(separator) => Box::new(text.split(separator).map(str::trim)),
            None if trimmed.bytes().all(|byte| byte.is_ascii_digit()) => {
                Box::new((0..trimmed.len()).map(|place| &trimmed[place..=place]))
            }
            None => Box::new(trimmed.split_whitespace()),
        }
    }
}
