//! A drawing for a terminal.

use std::borrow::Cow;

use anstyle::{Ansi256Color, AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::square::Content;
use super::{Body, Drawing, GridLayers, Listed, NamedValue, Square};
use crate::{Cell, Table};

/// Whether a terminal or a picture would obey a character, and not show it.
#[doc(hidden)]
pub fn is_obeyed(c: char) -> bool {
    (c.is_control() && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// A user's text, with whatever a terminal or a picture would obey written out as `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_obeyed) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_obeyed(c) { c.escape_unicode().to_string() } else { c.to_string() })
        .collect()
}

impl Drawing {
    /// The solution laid out in lines, each with its ending; with `colour`, in ANSI styles too.
    /// A `*` follows whatever [differs](Self::mark_differences).
    pub fn text(&self, colour: bool) -> String {
        let lines: Vec<String> = match &self.body {
            Body::Options(options) => option_lines(options),
            Body::Values(values) => value_lines(values),
            Body::Grids(grids) => {
                let layout = TextLayout::new(grids, colour);
                let layers = Vec::from_iter(grids.layers.iter().map(|layer| layout.lines(layer)));
                [layers.join(&String::new()), grids.rule_lines.clone()].concat()
            }
        };
        let remark = self.grade.as_ref().map(|grade| format!("// {grade}"));
        lines.iter().chain(&remark).flat_map(|line| [line.trim_end(), "\n"]).collect()
    }
}

pub(super) fn option_lines(options: &[Listed]) -> Vec<String> {
    let digits = options.last().map_or(0, |last| last.option.to_string().len());
    let line = |listed: &Listed| {
        let mark = if listed.marked { '*' } else { ' ' };
        format!("{:>digits$}{mark} {}", listed.option.to_string(), printable(&listed.text))
    };
    match options {
        [] => vec!["(no options)".into()],
        _ => options.iter().map(line).collect(),
    }
}

pub(super) fn value_lines(values: &[NamedValue]) -> Vec<String> {
    match values {
        [] => vec!["(no variables)".into()],
        _ => values.iter().flat_map(NamedValue::lines).collect(),
    }
}

struct TextLayout<'a> {
    grids: &'a GridLayers,
    /// The widest content. Each square has one more column, for its mark.
    width: usize,
    colour: bool,
}

impl<'a> TextLayout<'a> {
    fn new(grids: &'a GridLayers, colour: bool) -> Self {
        let squares =
            grids.layers.iter().flat_map(Table::values).map(|square| label(square).width());
        let sums =
            grids.sums.iter().flat_map(|(_, columns)| columns).map(|sum| sum.to_string().len());
        // A star would otherwise run into the pencil marks after it.
        let all = || grids.layers.iter().flat_map(Table::values);
        let gap = usize::from(
            all().any(|it| it.marked) && all().any(|it| matches!(it.content, Content::Marks(..))),
        );
        Self { grids, width: gap + squares.chain(sums).fold(1, usize::max), colour }
    }

    fn lines(&self, layer: &Table<Square>) -> Vec<String> {
        if let Some(regions) = self.grids.regions() {
            return self.walled_lines(layer, regions);
        }
        let (band, stack) = self
            .grids
            .ruled_boxes()
            .map_or((layer.rows(), layer.columns()), |shape| (shape.rows(), shape.columns()));
        let (band, stack) = (band.max(1), stack.max(1));
        let stroke = "-".repeat(stack * (self.width + 1));
        let rule = vec![stroke; layer.columns().div_ceil(stack)].join("+-");
        let mut lines = Vec::new();
        for row in 0..layer.rows() {
            if row > 0 && row % band == 0 {
                lines.push(rule[..rule.len().saturating_sub(1)].to_owned());
            }
            let part = |squares: &[Square]| {
                squares.iter().map(|square| self.square(square)).collect::<String>()
            };
            lines.push(layer.row(row).chunks(stack).map(part).collect::<Vec<_>>().join("| "));
        }
        if let Some((rows, columns)) = &self.grids.sums {
            let digits = rows.iter().map(|sum| sum.to_string().len()).fold(0, usize::max);
            lines
                .iter_mut()
                .zip(rows)
                .for_each(|(line, sum)| *line += &format!("| {sum:>digits$}"));
            lines.push(format!("{rule}+{}", "-".repeat(digits + 1)));
            lines.push(columns.iter().map(|sum| format!("{sum:>0$} ", self.width)).collect());
        }
        lines
    }

    /// A grid with a wall wherever two regions meet.
    fn walled_lines(&self, layer: &Table<Square>, regions: &Table<char>) -> Vec<String> {
        // Rows and columns count from 1, so that 0 is off the grid.
        let region = |row: usize, column: usize| {
            let cell = Cell { row: row.checked_sub(1)?, column: column.checked_sub(1)? };
            (cell.row < layer.rows() && cell.column < layer.columns()).then(|| regions[cell])
        };
        let mut lines = Vec::new();
        for row in 0..=layer.rows() {
            let (mut rule, mut line) = (String::new(), String::new());
            for column in 0..=layer.columns() {
                let here = region(row + 1, column + 1);
                let (above, left) = (region(row, column + 1), region(row + 1, column));
                rule.push(if [above, left, region(row, column)] == [here; 3] { ' ' } else { '+' });
                rule += &(if above == here { " " } else { "-" }).repeat(self.width + 2);
                line += if left == here { "  " } else { "| " };
                line.extend(here.map(|_| self.square(&layer[Cell { row, column }])));
            }
            lines.extend([rule, line]);
        }
        lines.pop();
        lines
    }

    fn square(&self, square: &Square) -> String {
        let mut style = Style::new();
        if self.colour {
            if let Some((_, paint)) = square.paint() {
                style = Ansi256Color(16).on(Ansi256Color(paint));
            } else if square.marked {
                style = AnsiColor::Red.on_default();
            }
            style = if square.given { style.bold() } else { style };
        }
        let label = label(square);
        let padding = " ".repeat(self.width - label.width());
        format!("{style}{padding}{label}{}{style:#}", if square.marked { '*' } else { ' ' })
    }
}

fn label(square: &Square) -> String {
    match square.content {
        _ if let Some(sign) = square.sign => printable(&sign.to_string()).into_owned(),
        Content::Hole => String::new(),
        _ => printable(&square.to_string()).into_owned(),
    }
}
