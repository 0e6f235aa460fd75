//! Lines to pieces. A list of cells in brackets is a piece, on however many lines it stands and however
//! many stand on its line. So nested arrays read as rows do.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use quadrille_engine::text::Line;

use super::piece::Piece;
use crate::reading::Source;

/// Pieces with look-ahead.
#[derive(Debug, Default)]
pub(super) struct Pieces {
    ahead: VecDeque<Arc<Piece>>,
    /// A line that has had a list, and where the rest of it starts.
    rest: Option<(Arc<Line>, usize)>,
}

impl Pieces {
    pub(super) fn is_empty(&self) -> bool {
        self.ahead.is_empty() && self.rest.is_none()
    }

    /// The piece that comes after `skipped` others.
    pub(super) fn peek(&mut self, source: &mut Source<'_>, skipped: usize) -> Option<Arc<Piece>> {
        while self.ahead.len() <= skipped {
            self.read(source)?;
        }
        Some(Arc::clone(&self.ahead[skipped]))
    }

    pub(super) fn skip(&mut self, pieces: usize) {
        self.ahead.drain(..pieces);
    }

    fn read(&mut self, source: &mut Source<'_>) -> Option<()> {
        let (line, start) = match self.rest.take() {
            Some(rest) => rest,
            None => (Arc::new(source.next_if(|_| true)?), 0),
        };
        let text = &line.text()[start..];
        let is_comment = start == 0 && text.trim_start().starts_with('#');
        if let Some(list) = first_list(text).filter(|_| !is_comment) {
            self.add_between(&line, start..start + list.start);
            self.add(&line, Some(start + list.start), &text[list.clone()], true);
            self.rest = Some((line, start + list.end + 1));
        } else if text.trim_end().ends_with('[')
            && !is_comment
            && source.peek(0).is_some_and(|next| is_entry_alone(next.text()))
        {
            self.add_between(&line, start..line.text().len());
            let mut list = String::new();
            while let Some(entry) = source.next_if(is_entry_alone) {
                list += entry.text().trim();
            }
            self.add(&line, None, &list, true);
            self.rest = source.next_if(|text| text.trim_start().starts_with(']')).and_then(|end| {
                let after = end.text().find(']')? + 1;
                Some((Arc::new(end), after))
            });
        } else if start == 0 {
            self.add(&line, Some(0), text, false);
        } else {
            self.add_between(&line, start..line.text().len());
        }
        Some(())
    }

    fn add(&mut self, line: &Arc<Line>, offset: Option<usize>, text: &str, is_list: bool) {
        self.ahead.push_back(Arc::new(Piece::new(Arc::clone(line), offset, text, is_list)));
    }

    /// Adds what stands beside a list, unless that only leads on to the next.
    fn add_between(&mut self, line: &Arc<Line>, span: Range<usize>) {
        let text = line.text()[span.clone()].trim_end_matches([' ', '\t', ',', '[', '{']);
        if !text.is_empty() && text.trim_start() != "-" {
            self.add(line, Some(span.start), text, false);
        }
    }
}

/// Whether a text is short enough for a cell, and no bracket.
fn is_entry(text: &str) -> bool {
    text.trim().len() <= 4 && !text.contains(['[', ']', '{', '}', '|'])
}

fn is_entry_alone(text: &str) -> bool {
    !text.trim().is_empty() && is_entry(text.trim().trim_end_matches(','))
}

/// The inside of the first pair of brackets that has three or more entries, and nothing else.
fn first_list(text: &str) -> Option<Range<usize>> {
    text.match_indices(['[', '{']).find_map(|(open, _)| {
        let length = text[open + 1..].find(['[', ']', '{', '}'])?;
        let (inside, end) = text[open + 1..].split_at(length);
        let mut entries = inside.split([',', ' ']).filter(|entry| !entry.is_empty());
        let is_list = end.starts_with([']', '}'])
            && entries.clone().nth(2).is_some()
            && entries.all(|entry| is_entry(entry) && (inside.contains(',') || entry.len() <= 2));
        is_list.then_some(open + 1..open + 1 + length)
    })
}
