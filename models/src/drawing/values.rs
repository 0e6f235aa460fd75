//! Variables with their values, written as MiniZinc's data files write them.

use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::printable;

/// One variable, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NamedValue {
    pub(crate) name: String,
    /// Each axis's first index and length.
    pub(crate) axes: Vec<(i64, usize)>,
    /// Whether the indices need no mention.
    pub(crate) has_usual_indices: bool,
    pub(crate) entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    text: String,
    data: Value,
    marked: bool,
}

impl Entry {
    pub(crate) fn new(text: String, data: Value) -> Self {
        Self { text, data, marked: false }
    }
}

impl NamedValue {
    pub(super) fn mark_differences(&mut self, other: &Self) {
        let pairs = self.entries.iter_mut().zip(&other.entries);
        pairs.for_each(|(own, other)| own.marked = own.text != other.text);
    }

    pub(crate) fn line(&self) -> String {
        self.written(|entry| entry.text.clone(), |_| " ".into())
    }

    /// The same with a line for each row, and a `*` after each entry that is marked.
    pub(super) fn lines(&self) -> Vec<String> {
        let text = |it: &Entry| printable(&it.text).into_owned() + if it.marked { "*" } else { "" };
        let widths = self.entries.iter().map(|it| text(it).width());
        let width = widths.max().filter(|_| self.axes.len() > 1).unwrap_or(0);
        let padded = |it: &Entry| " ".repeat(width.saturating_sub(text(it).width())) + &text(it);
        let shown = Self { name: printable(&self.name).into_owned(), ..self.clone() };
        let rows = shown.written(padded, |indent| format!("\n{}", " ".repeat(indent)));
        rows.lines().map(String::from).collect()
    }

    /// `gap` parts two rows, given the indent that would line them up.
    fn written(&self, text: impl Fn(&Entry) -> String, gap: impl Fn(usize) -> String) -> String {
        let range = |&(first, length): &(i64, usize)| {
            format!("{first}..{}, ", i128::from(first) + length as i128 - 1)
        };
        let (start, end) = match self.axes.len() {
            0 => (String::new(), ""),
            1 if self.has_usual_indices => ("[".into(), "]"),
            2 if self.has_usual_indices && !self.entries.is_empty() => ("[| ".into(), " |]"),
            n => (format!("array{n}d({}[", String::from_iter(self.axes.iter().map(range))), "])"),
        };
        let start = format!("{} = {start}", self.name);
        let between = match end {
            " |]" => gap(start.width() - 2) + "| ",
            _ => format!(",{}", gap(start.width())),
        };
        let rows = self.entries.chunks(self.axes.last().map_or(1, |axis| axis.1.max(1)));
        let rows = rows.map(|row| Vec::from_iter(row.iter().map(&text)).join(", "));
        format!("{start}{}{end};", Vec::from_iter(rows).join(&between))
    }

    /// An array is a list, of lists if it has several axes.
    pub(super) fn data(&self) -> Value {
        let mut values = Vec::from_iter(self.entries.iter().map(|it| it.data.clone()));
        for &(_, length) in self.axes.iter().rev() {
            values = values.chunks(length.max(1)).map(Value::from).collect();
        }
        values.pop().unwrap_or_else(|| Value::Array(Vec::new()))
    }
}
