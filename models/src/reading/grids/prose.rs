//! Telling cells from the words beside them, and from lines that may be passed over.

use quadrille_engine::text::offset;

use crate::reading::signs::{count_up, has_letters, is_caption, is_dot, is_open, is_word, words};
use crate::reading::{Row, is_gap};

/// So many cells are no part of a sentence.
const MANY: usize = 60;
pub(super) const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// The part of a row that may be cells: the longest that has no word, tag, rating or label in it.
pub(super) fn body(row: &Row) -> &str {
    let place = row.body.get_or_init(|| {
        let body = find_body(row);
        let start = offset(row.text(), body);
        start..start + body.len()
    });
    &row.text()[place.clone()]
}

fn find_body(row: &Row) -> &str {
    let declared = row.text().split_once('=').filter(|it| has_letters(it.0));
    let text = declared.and_then(|it| it.1.strip_prefix(" {")).unwrap_or(row.text());
    let is_text = |word: &&str| {
        let after = &text[offset(text, word) + word.len()..];
        let is_key = after.trim_start_matches(['"', '\'']).starts_with(':')
            && has_letters(&text[..text.len() - after.len()]);
        let is_name = word.strip_prefix(['r', 'R']).is_some_and(|it| it.parse::<u8>().is_ok());
        is_word(word)
            || word.contains('=')
            || is_key
            || is_name && after.starts_with(' ')
            || *word == "-" && after.starts_with(" \"")
    };
    let mut start = 0;
    let parts = words(text).filter(is_text).chain([&text[text.len()..]]).map(|word| {
        let part = text.get(start..offset(text, word)).unwrap_or(&word[..0]);
        let part = part.strip_prefix(SEPARATORS).filter(|_| start > 0).unwrap_or(part);
        start = offset(text, word) + word.len();
        // The number of `Row 1,` is no field.
        let field = text[start..].split_once(SEPARATORS).map_or("", |it| it.0);
        start += field.trim().parse::<u32>().map_or(0, |_| field.len());
        let part = part.strip_suffix(SEPARATORS).filter(|_| !word.is_empty()).unwrap_or(part);
        let remark = part.match_indices('<').find(|it| part[it.0..].starts_with("<-"));
        remark.and_then(|(at, _)| part[..at].strip_suffix(' ')).unwrap_or(part)
    });
    let longer = |best: &str, part: &str| part.trim().len() > best.trim().len();
    parts.reduce(|best, part| if longer(best, part) { part } else { best }).unwrap_or(text)
}

/// The one kind of blank that a text has with nothing else, as an empty row has, or a dotted line.
pub(super) fn only_blank(text: &str) -> Option<&str> {
    let mut marks = text.matches(|c| !is_gap(c));
    let first = marks.next().unwrap_or_default();
    (is_open(first) && marks.all(|mark| mark == first)).then_some(first)
}

/// Whether a text has only digits and one other character, which may be a blank of an unknown kind.
pub(super) fn has_one_blank(text: &str) -> bool {
    let mut others = text.chars().filter(|&c| !c.is_ascii_digit() && !is_gap(c));
    let first = others.next();
    text.len() > 8 && text.contains(char::is_numeric) && others.all(|it| Some(it) == first)
}

/// Whether a row may be passed over if it is not part of a grid.
pub(super) fn is_prose(row: &Row) -> bool {
    let (text, body) = (row.text(), body(row));
    let (marks, dots) = (body.matches(|c| !is_gap(c)), body.matches(is_dot).count());
    let count = marks.clone().count();
    let digits = text.matches(char::is_numeric).count();
    let cells = (digits + text.matches(is_dot).count()).max(text.matches(SEPARATORS).count());
    let is_grid =
        digits > 8 && cells >= MANY && cells > 2 * text.matches(char::is_alphabetic).count();
    let is_mark = |c: char| is_gap(c) || is_dot(c) || c.is_ascii_digit() || "xX+".contains(c);
    let is_row = match text.chars().all(is_mark) {
        true => !row.is_list || count >= 8,
        false if text.contains('=') || words(text).any(is_word) => false,
        false => dots >= 3 && (8..=6 * dots).contains(&count),
    };
    let is_header = count > 3 && (count_up(words(body)) || count_up(marks));
    let is_heading = count == 0 || is_caption(body) || is_header;
    !(is_grid && !is_header || is_row && !is_heading || text.matches("</td>").count() > 8)
}

/// The key in the row of a value of JSON or XML.
pub(super) fn key(text: &str) -> &str {
    text.split(':').next().unwrap_or_default()
}

/// Whether a text looks like a part of a puzzle's line.
pub(super) fn is_scrap(text: &str) -> bool {
    text.len() > 4 && text.contains("..") && !has_letters(text) && only_blank(text).is_none()
}
