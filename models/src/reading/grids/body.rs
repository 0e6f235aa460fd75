//! The part of a line that may be cells: what is left without labels, tags and words.

use std::ops::Range;

use super::signs::{MANY, SEPARATORS, cells_in, is_gap, is_natural_word, span};

pub(super) fn body(line: &str) -> Range<usize> {
    let text = without_tags(line);
    span(line, long_stretch(text).unwrap_or_else(|| before_words(after_label(text))))
}

/// Without a forum's `[code]` and `[/code]`, where they share a line with something else.
fn without_tags(text: &str) -> &str {
    let opened = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let text = opened.filter(|(tag, _)| is_tag(tag)).map_or(text, |(_, rest)| rest);
    let closed = text.trim_end().strip_suffix(']').and_then(|rest| rest.rsplit_once("[/"));
    let is_closing = |(rest, tag): &(&str, &str)| is_tag(tag) && !rest.trim().is_empty();
    closed.filter(is_closing).map_or(text, |(rest, _)| rest)
}

fn is_tag(name: &str) -> bool {
    ["code", "pre", "tt"].iter().any(|tag| tag.eq_ignore_ascii_case(name))
}

/// About a grid's worth of cells that follow a word.
fn long_stretch(text: &str) -> Option<&str> {
    let words = text.split(is_gap).filter(|word| is_natural_word(word));
    let mut words = words.map(|word| span(text, word)).peekable();
    while let Some(word) = words.next() {
        let (stretch, next) = (&text[word.end..], words.peek());
        let stretch = next.map_or(stretch, |next| {
            let stretch = &text[word.end..next.start];
            stretch.strip_suffix(SEPARATORS).unwrap_or(stretch)
        });
        if cells_in(stretch) >= MANY {
            let is_whole = !stretch.contains([':', '=']) || next.is_some();
            let stretch = if is_whole { stretch } else { stretch.rsplit([':', '=']).next()? };
            return Some(stretch.strip_prefix(SEPARATORS).unwrap_or(stretch));
        }
    }
    None
}

/// After `Row 1:`, `grid =`, `r1 `, the dash of a list, or the marks of a quoted mail.
fn after_label(text: &str) -> &str {
    let is_label = |label: &str| {
        let label = label.trim_start_matches(is_gap);
        label.starts_with(char::is_alphabetic) && !label.ends_with(' ') && !label.contains('.')
    };
    let is_row_name = |word: &str| {
        word.strip_prefix(['r', 'R']).is_some_and(|number| number.parse::<u8>().is_ok())
    };
    let labelled = text.split_once([':', '=']).filter(|(label, _)| is_label(label));
    let quoted =
        || text.rsplit_once('>').filter(|(marks, _)| marks.chars().all(|c| "> ".contains(c)));
    let named = || {
        let is_named =
            |(name, rest): &(&str, &str)| is_row_name(name) && !rest.contains(['r', 'R']);
        text.trim_start().split_once(' ').filter(is_named)
    };
    let listed = || {
        text.trim_start()
            .split_once("- ")
            .filter(|(before, rest)| before.is_empty() && rest.starts_with(['"', '\'']))
    };
    labelled.or_else(quoted).or_else(named).or_else(listed).map_or(text, |(_, rest)| rest)
}

/// Before a remark or a rating that follows the cells, perhaps with an arrow.
fn before_words(text: &str) -> &str {
    let has_letters =
        |word: &&str| word.contains(char::is_alphabetic) && !word.contains(['x', 'X']);
    let word = text.split_whitespace().find(has_letters);
    let is_remark = |word: &&str| is_natural_word(word) || word.contains('=');
    let word = word.filter(|word| is_remark(word) && !word.contains([',', ';']));
    let before = word.map(|word| &text[..span(text, word).start]);
    let before = before.map(|before| before.split_once(" <").map_or(before, |(cells, _)| cells));
    before.filter(|before| !before.trim().is_empty()).unwrap_or(text)
}
