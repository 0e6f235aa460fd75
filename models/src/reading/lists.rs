//! Lists in brackets. A list is a row, however many stand on its line and however many lines it takes,
//! so the arrays of any language read as rows do.

use std::borrow::Cow;
use std::io::Read;

use quadrille_engine::text::{Line, Lines, ReadError};

/// The longest text that is put together from several lines.
const MAX_JOINED_BYTES: usize = 1 << 18;

/// A line's lists, and any words beside them. It is empty if there is no list.
pub(crate) fn lists(line: &Line) -> Vec<Line> {
    let (text, mut parts, mut start, mut open) = (line.text(), Vec::new(), 0, None);
    let words = |it: &str| it.contains(char::is_alphanumeric).then(|| line.part(it));
    // One entry is a tag, unless it is within a list.
    let mut fewest = None;
    for at in memchr::memchr2_iter(b'[', b']', text.as_bytes()) {
        let is_open = text[at..].starts_with('[');
        let Some(left) = std::mem::replace(&mut open, is_open.then_some(at)) else { continue };
        let mut entries = text[left + 1..at].split([',', ' ']).filter(|it| !it.is_empty());
        let fewest = *fewest.get_or_insert(usize::from(!is_open));
        if !is_open && opens_list(text, left) && entries.nth(fewest).is_some() {
            parts.extend(words(&text[start..left]));
            let mut list = line.part(&text[left + 1..at]);
            list.is_list = true;
            parts.push(list);
            start = at + 1;
        }
    }
    parts.extend((start > 0).then(|| words(&text[start..])).flatten());
    parts
}

/// The next line, with those that it goes on in: within a list, as NumPy wraps a long row, or
/// within a field's quotes if those count.
pub(crate) fn next_joined(
    lines: &mut Lines<impl Read>,
    has_quotes: bool,
) -> Option<Result<Line, ReadError>> {
    let is_open = |text: &str| {
        let last = memchr::memrchr2(b'[', b']', text.as_bytes());
        let is_list = |at| text[at..].starts_with('[') && opens_list(text, at);
        let is_quoted = || text.matches('"').count() % 2 == 1 && !text.starts_with('#');
        let has_field = || text.split([',', ';', '\t']).any(|it| it.starts_with('"'));
        last.is_some_and(is_list) && !text.contains('#') || has_quotes && is_quoted() && has_field()
    };
    Some(lines.next()?.and_then(|first| {
        let mut text = Cow::from(first.text());
        while is_open(&text)
            && text.len() < MAX_JOINED_BYTES
            && let Some(next) = lines.next().transpose()?.filter(|it| !it.text().is_empty())
        {
            text.to_mut().extend([" ", next.text()]);
        }
        Ok(if let Cow::Owned(text) = text { Line::new(first.number(), &text) } else { first })
    }))
}

/// Whether the bracket at some place starts a list. Others hold an index or a remark.
fn opens_list(text: &str, at: usize) -> bool {
    text[..at].trim_end().chars().next_back().is_none_or(|c| "[]{},=:(-".contains(c))
}
