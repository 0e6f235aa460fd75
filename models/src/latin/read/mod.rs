//! A partly filled Latin rectangle as text.
//!
//! A first row or column that counts from 1 is usual in a Latin rectangle, and one that counts from 0
//! in a group's table. So numbers are labels only where the shape or the corner shows it.

mod block;

use std::collections::VecDeque;
use std::io::Read;

use quadrille_engine::text::ReadError;

use super::{Latin, MAX_ORDER, check_size};
use crate::reading::fields::{Fields, number};
use crate::reading::margins::{Sheet, Window};
use crate::reading::signs::{count_up, is_blank, is_open, is_word, rank};
use crate::reading::{Layout, Row, Source};
use crate::{Cell, Model, Record, Records, Symbols, Table};
use block::LatinBlock;

type LatinResult = (usize, Result<Latin, ReadError>);

impl Latin {
    /// Reads tables of numbers or letters and blanks, a line a row or with ` / ` between the rows. An
    /// empty line ends a rectangle. Up to order 9, the cells need no spaces between them. Titles,
    /// labels and a line with the size are passed over.
    pub fn read<'a>(input: impl Read + Send + 'a) -> Records<'a, Self> {
        let mut ready = VecDeque::new();
        Records::new(input, Layout::Tables, move |source| {
            while ready.is_empty() {
                let Record { mut name, line, puzzle } = source.record(block::is_at_prose, take)?;
                for (line, puzzle) in puzzle.unwrap_or_else(|error| vec![(line, Err(error))]) {
                    ready.push_back(Record { name: name.take(), line, puzzle });
                }
            }
            ready.pop_front()
        })
    }
}

/// Takes the rectangles of the next block, each after its first line.
fn take(source: &mut Source<'_>) -> Result<Vec<LatinResult>, ReadError> {
    let block = LatinBlock::gather(source, false);
    let (own, first) = (rectangles(&block.rows), &block.rows[0]);
    let [(_, Ok(only))] = &own[..] else { return source.skip(block.length, Ok(own)) };
    let (rows, order) = (only.givens.rows(), only.order());
    let joined = LatinBlock::gather(source, true);
    let square = if rows < order { rectangles(&joined.rows) } else { Vec::new() };
    if let [(_, Ok(whole))] = &square[..]
        && whole.givens.rows() == order
    {
        if rows == 1 && joined.length + 1 >= 2 * order {
            return source.skip(joined.length, Ok(square));
        } else if whole.contradiction().is_none() {
            let cause = "an empty line parts what may be one square; remove it, or add a `#` line";
            return source.skip(joined.length, Err(first.blame(cause)));
        }
    }
    source.skip(block.length, ());
    let stated = block.height.or(source.has_failed().then_some(order)).unwrap_or(rows);
    let cause = || format!("the table should have {stated} rows, not {rows}");
    if stated == rows { Ok(own) } else { Err(first.blame(cause())) }
}

fn rectangles(rows: &[Row]) -> Vec<LatinResult> {
    let cut = Vec::from_iter(rows.iter().map(block::cut));
    let table = Vec::from_iter(cut.iter().map(|row| row.fields.clone()));
    let (height, last) = (table.len(), &table[table.len() - 1]);
    let width = table[0].len().max(last.len().min(table[height / 2].len()));
    let refuse = |row: usize, cause: &str| vec![(rows[row].number(), Err(rows[row].blame(cause)))];
    if let Some(error) = check_size(1, width).err().filter(|_| width > 4 * MAX_ORDER) {
        return refuse(0, &error.to_string());
    }
    // The last symbol tells the kind, unless it is in the first column, which may be labels.
    let inner =
        table.iter().flatten().chain(table.iter().skip(1).flat_map(|row| row.iter().skip(1)));
    let last = inner.rev().find(|it| is_letter(it) || number(it).is_some());
    let is_lettered = last.is_some_and(|it| is_letter(it)) && width <= 27;
    let is_symbol =
        move |text: &str| if is_lettered { is_letter(text) } else { number(text).is_some() };
    let is_cell = move |text: &str, _| is_blank(text) || is_symbol(text);
    let sheet = Sheet { table, width, is_cell: Box::new(is_cell) };

    // A rectangle has all lines but those of words. One word may as well be a square's bad cell.
    let are_words = |texts: &Vec<&str>| !texts.iter().any(|text| is_cell(text, 0));
    let words = |axis, at| Some(sheet.line(axis, at)).filter(are_words).unwrap_or_default();
    let left = usize::from(width > 1 && words(1, 0).len() + 1 >= height.max(3));
    let is_title = |text: &str| left == 0 && (height != width || is_word(&text.replace(' ', "")));
    let lead = (0..height - 1).take_while(|&it| words(0, it) == sheet.line(0, it)).count();
    let header = (0..lead).rfind(|&row| words(0, row).len() > 1);
    let below = header.map_or(0, |row| row + 1);
    let top =
        (below..lead).find(|&row| !words(0, row).iter().any(|it| is_title(it))).unwrap_or(lead);
    let has_header = header.is_some() && top == below;
    let has_blanks =
        sheet.table.iter().flatten().any(|it| !it.is_empty() && is_open(it) && *it != "x");
    let is_used = |&at: &usize| !(has_header || has_blanks) || !sheet.line(1, at).is_empty();
    let right = (left..width).rfind(is_used).map_or(width, |it| it + 1);
    // The columns before the first that a header names are labels.
    let names = header.map(|row| words(0, row)).filter(|_| has_header).unwrap_or_default();
    let has_id =
        names.len() > 2 && rank(names[0]).is_none() && count_up(names[1..].iter().copied());
    let named = (0..right).find(|&it| has_header && !sheet.text(top - 1, it).is_empty());
    let corner =
        named.filter(|it| it + names.len() == right).map_or(0, |it| it + usize::from(has_id));
    let left = left.max(corner);
    let is_inline = rows[0].is_list || height > 1 && rows[0].number() == rows[1].number();
    let read = |it: &Window| (rows[it[0].start].number(), latin(&cut, &sheet, it, is_lettered));
    let sides = (2..=width.min(MAX_ORDER)).rev().filter(|_| !is_inline || height > width);
    let mut readings = Vec::from_iter(sides.flat_map(|side| sheet.readings(side)));
    readings.retain(|it| it[0][0].len() == right - left || it.len() == 1 && read(&it[0]).1.is_ok());
    let plain = vec![[top..height, left..right]];
    readings.retain(|it| corner == 0 || it[0] == [top..top + right - left, left..right]);
    if sheet.is_labelled() && readings.iter().any(|it| it[0][1].start > 0) {
        readings.retain(|it| it[0][1].start > 0);
    } else if readings.is_empty() || height - top <= right - left {
        readings.insert(0, plain);
    }
    let is_gap =
        top > 0 && !has_header && sheet.line(0, top).is_empty() && height - top <= right - left;
    let is_empty = sheet.texts(&[top..height, 0..width]).concat().is_empty();
    let doubt = "this may be a row, or a gap under its title; remove it, or write `.` in it";
    match sheet.choose(readings) {
        _ if is_empty && height - top != width => Vec::new(),
        Ok(windows) if is_gap && windows[0][0].start == top => refuse(top, doubt),
        Ok(windows) => windows.iter().map(read).collect(),
        Err(cause) => refuse(0, &cause),
    }
}

fn latin(
    rows: &[Fields<'_>],
    sheet: &Sheet<'_>,
    window: &Window,
    is_lettered: bool,
) -> Result<Latin, ReadError> {
    let (rows, order, texts) = (&rows[window[0].clone()], window[1].len(), sheet.texts(window));
    if let Some((place, row)) = (1..).zip(rows).find(|it| it.1.fields.len() != sheet.width) {
        let (own, usual) = (row.fields.len(), sheet.width);
        return Err(row.error(format!("row {place} has {own} cells, and others have {usual}")));
    } else if order == 1 && rows[0].text.len() > block::MAX_PACKED {
        return Err(rows[0].error("past order 9, cells need spaces between them"));
    }
    check_size(rows.len(), order).map_err(|error| rows[0].error(error))?;
    // The symbols start at 0 if no row has two zeros or the order itself, and there are other blanks.
    let twice = |row: &[&str]| row.iter().filter(|it| number(it) == Some(0)).nth(1).is_some();
    let has = |own| texts.iter().any(|it| number(it) == Some(own));
    let has_zero = has(0) && !texts.chunks(order).any(twice) && texts.iter().any(|it| is_blank(it));
    let first = u32::from(!(has_zero || texts.contains(&"-1")) || has(order as u32));
    let letters = Symbols::letters(texts.iter().any(|it| is_letter(it) && *it >= "a"));
    let symbols = if is_lettered && order <= 26 { letters } else { Symbols::decimal(first) };
    let givens = Table::try_from_fn(rows.len(), order, |cell: Cell| {
        let (row, text) = (&rows[cell.row], texts[cell.row * order + cell.column]);
        let number = || row.number(window[1].start + cell.column);
        let own = match symbols.parse(text) {
            Some(letter) if is_lettered && (is_letter(text) || letter as usize <= order) => letter,
            _ => number()?.map_or(0, |number| number.saturating_add(1 - first)),
        };
        let cause = || format!("{cell} holds {text}; the symbols are {}", symbols.first(order));
        if own as usize <= order { Ok(own) } else { Err(row.line.error(text, cause())) }
    })?;
    Ok(Latin { givens, symbols })
}

fn is_letter(text: &str) -> bool {
    matches!(text.as_bytes(), [letter] if letter.is_ascii_alphabetic() && *letter | 32 != b'x')
}
