//! Reading a matrix of zeros and ones.

use std::io::Read;
use std::iter;

use quadrille_engine::text::{Line, Lines, ReadError};
use quadrille_engine::{Builder, ItemId, MAX_ITEMS, Problem};

use crate::reading::signs::is_comment;
use crate::reading::{Cut, lists};

/// Reads a 0/1 matrix in which each row is an option and each column a primary item.
///
/// Commas, semicolons, tabs, bars or spaces part the entries, or nothing does, and rows may be lists
/// in brackets. A first row of names names the items, which are otherwise `c1`, `c2` and so on.
/// Titles and a first column of labels are skipped.
///
/// The `secondary` columns are secondary items. Each is given by its name, or by its number.
pub fn read_matrix(input: impl Read, secondary: &[&str]) -> Result<Problem, ReadError> {
    let (mut rows, mut above) = (rows(input).peekable(), None);
    let first = loop {
        let row = rows.next().ok_or_else(|| ReadError::new("the matrix has no rows"))??;
        let width = |it: &Line| cells(cut_of(it.text()), it.text()).len();
        let next = rows.peek().and_then(|next| next.as_ref().ok());
        if is_comment(row.text()) && next.is_some_and(|next| width(next) + 1 == width(&row)) {
            continue;
        } else if !is_heading(&row, above.as_ref()) {
            break row;
        }
        above = Some(row);
    };
    let layout = MatrixLayout::of(above.as_ref(), &first)?;
    let secondary = secondary.iter().map(|it| layout.find(it)).collect::<Result<Vec<_>, _>>()?;
    let mut builder = Builder::new();
    let declare = |(column, name)| match secondary.contains(&column) {
        true => builder.secondary(name),
        false => builder.primary(name),
    };
    let items: Result<Vec<ItemId>, _> = layout.names.iter().enumerate().map(declare).collect();
    let items = items.map_err(|error| above.as_ref().unwrap_or(&first).blame(error))?;

    let mut ends_are_empty = [!layout.has_header; 2];
    for row in iter::once(Ok(first)).chain(rows) {
        let row = row?;
        let Some(entries) = layout.entries(&row)? else { continue };
        for (are_empty, end) in ends_are_empty.iter_mut().zip([entries.first(), entries.last()]) {
            *are_empty &= end.is_some_and(|entry| entry.is_empty());
        }
        let mut uses = Vec::new();
        for (entry, &item) in entries.iter().zip(&items) {
            uses.extend(bit(entry).ok_or_else(|| not_a_bit(&row, entry))?.then_some(item));
        }
        builder.option((), uses).map_err(|error| row.blame(error))?;
    }
    let stray = ["first", "last"].into_iter().zip(ends_are_empty).find(|it| it.1);
    let cause = stray.map(|it| format!("the {} column is empty in every row; remove it", it.0));
    cause.map_or(Ok(builder.build()), |cause| Err(ReadError::new(cause)))
}

/// The lines or their lists, without empty rows, rules and comments. A `#` may also start a row's
/// label, or be a header's corner.
fn rows(input: impl Read) -> impl Iterator<Item = Result<Line, ReadError>> {
    let mut lines = Lines::new(input);
    let parts = |line: Line| {
        let text = line.text().trim_start_matches([' ', '\t', ',', ';']);
        if text.len() > MAX_ITEMS {
            let packed = text.bytes().take_while(u8::is_ascii_digit).count();
            let entries = text.split([',', ';', '\t', ' ']).count().max(packed);
            if entries > MAX_ITEMS {
                return Err(line.blame(format_args!(
                    "the problem has more than {MAX_ITEMS} items, which is the limit"
                )));
            }
        }
        let is_kept = match is_comment(text).then(|| cells(cut_of(text), text)).as_deref() {
            Some(["#", ..]) => text[1..].starts_with([',', ';']),
            Some([label, rest @ ..]) => {
                let slips = if label[1..].parse::<u32>().is_ok() { rest.len() / 2 } else { 0 };
                let is_row = rest.iter().filter(|it| bit(it).is_none()).count() <= slips;
                label[1..].starts_with(char::is_alphanumeric) && !rest.is_empty() && is_row
            }
            _ => text.contains(char::is_alphanumeric) && !text.starts_with("sep="),
        };
        let mut lists = lists::lists(&line);
        lists.retain(|part| is_kept && (part.is_list || part.text().contains("\":")));
        Ok(if is_kept && lists.is_empty() { vec![line] } else { lists })
    };
    let parts = iter::from_fn(move || Some(lists::next_joined(&mut lines, true)?.and_then(parts)));
    parts.flat_map(|it| it.map_or_else(|it| vec![Err(it)], |it| it.into_iter().map(Ok).collect()))
}

/// Whether a row is a header or a title. Words under a header of their own width are a bad row.
fn is_heading(row: &Line, above: Option<&Line>) -> bool {
    let cut = cut_of(row.text());
    let own = cells(cut, row.text());
    let filled = |row: &[&str]| row.iter().filter(|field| !field.is_empty()).count();
    let top = above.map(|it| cells(cut, it.text())).filter(|it| is_header(it) && filled(it) > 1);
    let is_title = own.iter().filter(|it| is_name(it)).count() * 2 >= filled(&own);
    let is_under_header = top.is_some_and(|top| {
        top.len() == own.len() && filled(&top) >= filled(&own)
            || top.len() + 1 == own.len() && are_bits(&own[1..])
    });
    let others = row.text().matches(|c: char| c.is_alphanumeric() && c > '1').count();
    let is_row =
        row.text().contains(['0', '1']) && others < 2 && (filled(&own) < 2 || !is_header(&own));
    !is_under_header
        && !is_row
        && (is_header(&own) || is_title && (filled(&own) == 1 || !are_bits(&own[1..])))
}

#[derive(Debug)]
struct MatrixLayout {
    cut: Cut,
    has_header: bool,
    has_labels: bool,
    /// The error for the first row's label, if nothing else says that rows have labels.
    doubt: Option<ReadError>,
    /// The empty fields at the start and at the end of each row that are no entries.
    margins: [usize; 2],
    names: Vec<String>,
}

impl MatrixLayout {
    /// The layout that the first row shows, with the line above it if that is as wide.
    fn of(above: Option<&Line>, first: &Line) -> Result<Self, ReadError> {
        let cut = cut_of(first.text());
        let above = above.filter(|it| it.is_list || !it.text().contains("\":"));
        let (row, top) = (cells(cut, first.text()), above.map(|it| cells(cut, it.text())));
        // A header may lack its corner, but so might a title of one word less.
        let is_indented = above.is_some_and(|it| it.text().starts_with([' ', '\t']));
        let may_lack = is_indented || bit(row[0]).is_none();
        let is_apt = |own: usize| row.len().wrapping_sub(own) <= usize::from(own > 1 && may_lack);
        let is_sheet = |own: usize| cut != Cut::JoinedWords && own > 1;
        let top = top.filter(|top| is_header(top) && (is_apt(top.len()) || is_sheet(top.len())));
        // Empty fields are zeros, unless names or zeros are written out.
        let model = top.as_deref().unwrap_or(if row.contains(&"0") { &row } else { &[] });
        let left = model.iter().zip(&row).take_while(|it| it.0.is_empty() && it.1.is_empty());
        let margins = [left.count(), model.iter().rev().take_while(|it| it.is_empty()).count()];
        let (row, top) = (trimmed(row, margins), top.map(|top| trimmed(top, margins)));

        let no_corner = top.as_ref().is_some_and(|top| row.len() == top.len() + 1);
        let has_room = no_corner || top.as_ref().is_some_and(|top| matches!(top[0], "" | "#"));
        let doubt =
            (!has_room && row.len() > 1 && is_name(row[0])).then(|| not_a_bit(first, row[0]));
        let has_labels = has_room || doubt.is_some();
        let names = match top.as_ref().zip(above) {
            Some((top, line)) => {
                let names = &top[usize::from(has_labels && !no_corner)..];
                names.iter().try_for_each(|name| line.check_encoding(name))?;
                let is_reserved = |c: char| c.is_whitespace() || c == ':' || c == '|';
                names.iter().map(|it| it.replace("\"\"", "\"").replace(is_reserved, "_")).collect()
            }
            None => (1..=row.len() - usize::from(has_labels)).map(|it| format!("c{it}")).collect(),
        };
        Ok(Self { cut, has_header: top.is_some(), has_labels, doubt, margins, names })
    }

    /// A row's entries, one for each column; none if it is a comment after all.
    fn entries<'a>(&self, row: &'a Line) -> Result<Option<Vec<&'a str>>, ReadError> {
        let mut entries = trimmed(cells(self.cut, row.text()), self.margins);
        let label = if self.has_labels && !entries.is_empty() { entries.remove(0) } else { "none" };
        let (own, all) = (entries.len(), self.names.len());
        let may_be_comment = is_comment(row.text().trim_start());
        let cause = match (&self.doubt, bit(label)) {
            _ if may_be_comment && !self.has_labels && own != all + 1 => return Ok(None),
            _ if own != all => {
                format!("the row has {own} entries, but the matrix has {all} columns")
            }
            _ if may_be_comment && !label[1..].starts_with(char::is_numeric) => {
                format!("`{label}` may be a label or a comment; quote it, or put a space after `#`")
            }
            (Some(doubt), Some(_)) => return Err(doubt.clone()),
            _ => return Ok(Some(entries)),
        };
        Err(row.blame(cause))
    }

    /// The place of a column that is given by its name, or by its number from 1.
    fn find(&self, column: &str) -> Result<usize, ReadError> {
        let named = self.names.iter().position(|name| *name == column.trim().replace(' ', "_"));
        let number = column.trim().trim_start_matches('c').parse::<usize>().ok();
        let numbered = number.and_then(|it| it.checked_sub(1)).filter(|&it| it < self.names.len());
        if named.zip(numbered).is_some_and(|it| it.0 != it.1 && !column.starts_with('c')) {
            let cause = format!("`{column}` is one column's name and the number of another");
            return Err(ReadError::new(cause).with_cure(format!("write `c{column}` for that")));
        }
        named.or(numbered).ok_or_else(|| ReadError::new(format!("there is no column `{column}`")))
    }
}

fn cut_of(text: &str) -> Cut {
    let bars = text.trim_start().starts_with('|').then_some(Cut::Compartments);
    // R writes `[,1]` and `[1,]` for labels, and tabs may only align what spaces part.
    let is_spaced = |it: &&str| it.contains(' ') && are_bits(&Vec::from_iter(it.split(' ')));
    let is_r = text.contains("[,") || text.contains(",]");
    let parts = |cut: &Cut| !is_r && cut.cells(text).is_some_and(|it| !it.iter().any(is_spaced));
    bars.into_iter().chain(Cut::CSV).find(parts).unwrap_or(Cut::JoinedWords)
}

fn cells(cut: Cut, text: &str) -> Vec<&str> {
    let is_packed = cut == Cut::JoinedWords && text.trim().bytes().all(|it| it.is_ascii_digit());
    let cells = if is_packed { Cut::Characters } else { cut }.cells(text);
    cells.filter(|cells| !cells.is_empty()).unwrap_or_else(|| vec![text.trim()])
}

fn trimmed(mut fields: Vec<&str>, [left, right]: [usize; 2]) -> Vec<&str> {
    (0..right).for_each(|_| _ = fields.pop_if(|field| field.is_empty()));
    fields.split_off(fields.iter().take(left).take_while(|field| field.is_empty()).count())
}

/// An entry as spreadsheets and numerical libraries write it.
fn bit(entry: &str) -> Option<bool> {
    let number = || entry.replace(',', ".").parse();
    match entry {
        "" | "0" | "FALSE" | "False" | "false" => Some(false),
        "1" | "TRUE" | "True" | "true" => Some(true),
        // With a leading zero, `01` is more likely two entries that have run together.
        _ if !entry.contains(['.', ',', 'e', 'E']) => None,
        _ => [false, true].into_iter().find(|&bit| number() == Ok(f64::from(bit))),
    }
}

fn are_bits(fields: &[&str]) -> bool {
    fields.iter().all(|field| bit(field).is_some())
}

fn not_a_bit(row: &Line, entry: &str) -> ReadError {
    row.error(entry, format_args!("`{entry}` is not 0 or 1"))
}

fn is_name(field: &str) -> bool {
    bit(field).is_none() && field.parse::<f64>().is_err()
}

/// Numbers name columns only if they count up, as no row of zeros and ones can.
fn is_header(row: &[&str]) -> bool {
    let names = trimmed(row.to_vec(), [row.len(); 2]);
    let Some((first, rest)) = names.split_first() else { return false };
    let counts_from = |start: usize| (start..).zip(rest).all(|(own, it)| it.parse() == Ok(own));
    let is_numbered = row.len() > 2 && (0..=2).any(counts_from) && !are_bits(rest);
    is_numbered
        || is_name(first)
            && rest.iter().all(|it| is_name(it))
            && (!rest.is_empty() || row.len() < 3 && row.last() == Some(first))
}
