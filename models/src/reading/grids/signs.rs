//! What characters and short texts can be in a grid.

use std::ops::Range;

use super::Expected;
pub(super) use crate::reading::is_dot;
use crate::reading::{is_bar, is_blank_word};

/// So many cells are no part of a sentence.
pub(super) const MANY: usize = 60;
pub(super) const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// Whether a cell's text says that it is empty, where it is not a symbol.
pub(crate) fn is_blank(text: &str) -> bool {
    matches!(text, "" | "0" | "00" | "0.0" | "-1")
        || is_blank_word(text)
        || (text.chars().count() <= 3 && text.chars().all(is_dot))
}

pub(super) fn is_cell_character(c: char) -> bool {
    c.is_alphanumeric() || is_dot(c)
}

/// What may stand between cells.
pub(super) fn is_gap(c: char) -> bool {
    c.is_whitespace() || is_bar(c) || "\"'`,;:/[]{}()".contains(c)
}

/// About how many cells a text has, as digits and blanks or as fields; none if its digits are too few
/// for a puzzle.
pub(super) fn cells_in(text: &str) -> usize {
    let digits = text.matches(|c: char| c.is_ascii_digit()).count();
    let cells = (digits + text.matches(is_dot).count()).max(text.matches(SEPARATORS).count());
    if digits > 8 { cells } else { 0 }
}

/// Where a slice of a text lies in it.
pub(super) fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Three letters or more, some of them small, perhaps with punctuation around them.
pub(super) fn is_natural_word(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    word.chars().nth(2).is_some()
        && word.chars().all(char::is_alphabetic)
        && word.contains(|c: char| c.is_lowercase() && c != 'x')
        && !is_blank(word)
}

/// Whether a text names a cell, as `r1c3=4` does.
pub(super) fn names_cell(text: &str) -> bool {
    text.as_bytes().windows(4).any(|name| matches!(name, [b'r', b'1'..=b'9', b'c', b'1'..=b'9']))
}

/// Whether a word has only digits and one other character, which may be a blank of an unknown kind.
pub(super) fn has_one_blank(word: &str) -> bool {
    let mut others = word.chars().filter(|c| !c.is_ascii_digit());
    others.next().is_none_or(|first| others.all(|other| other == first))
}

/// Whether a cell has each of its candidates in that digit's own place, as `1..4....9` has.
pub(crate) fn has_all_places(text: &str, side: usize) -> bool {
    let is_placed = |(mark, own): (u8, u8)| mark == own || mark == b'.';
    text.len() == 9
        && side == 9
        && text.contains(|c| c != '.')
        && text.bytes().zip(b'1'..).all(is_placed)
}

/// Whether a word is about 81 digits that a spreadsheet has rounded, as `3.0206E+78` is.
pub(super) fn is_rounded(word: &str) -> bool {
    word.split_once(['E', 'e']).is_some_and(|(digits, power)| {
        digits.ends_with(|c: char| c.is_ascii_digit())
            && power
                .strip_prefix('+')
                .and_then(|it| it.parse().ok())
                .is_some_and(|it| (MANY..81).contains(&it))
    })
}

/// Whether a text looks like a number, a date, a time, a rating or a size.
pub(super) fn is_number(text: &str) -> bool {
    let text = text.trim_matches(is_gap);
    let text = text.strip_suffix('.').unwrap_or(text);
    let groups: Vec<&str> = text.split(['.', ',', ':', '/', '-', 'x']).collect();
    let longest = if groups.len() == 1 && !text.starts_with('0') { 7 } else { 4 };
    let is_group = |group: &&str| {
        (1..=longest).contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    groups.len() <= 6 && groups.iter().all(is_group)
}

/// Whether a line is a sheet's row of single digits, with one past the first column, where a
/// puzzle's number may stand.
pub(super) fn is_sheet_row(line: &str) -> bool {
    let fields = || line.split(SEPARATORS).map(str::trim);
    fields().nth(3).is_some()
        && fields().all(|field| matches!(field.as_bytes(), [] | [b'0'..=b'9']))
        && fields().skip(1).any(|field| !field.is_empty())
}

/// Whether a line is a rating alone, as `ED=7.2/1.2/1.2` is.
pub(super) fn is_rating(line: &str) -> bool {
    let figures = line.trim().trim_start_matches(|c: char| c.is_alphabetic() || " =:".contains(c));
    let is_decimal = |text: &str| matches!(text.as_bytes(), [b'0'..=b'9', .., b'.', b'0'..=b'9'] if text.len() <= 4);
    figures.contains('/') && figures.split('/').all(is_decimal)
}

/// Whether a line is a rating, a size such as `3 3`, a date such as `20260312`, or like `-- 2 --`.
pub(super) fn is_caption(line: &str) -> bool {
    let number = |word: &str| word.parse::<u32>().ok();
    let is_date = |date: u32| {
        (19_000_000..21_000_000).contains(&date) && (1..=12).contains(&(date / 100 % 100))
    };
    is_rating(line)
        || match *Vec::from_iter(line.split_whitespace().take(4)) {
            [date] => date.len() == 8 && number(date).is_some_and(is_date),
            [rows, columns] => {
                number(rows).is_some()
                    && number(columns).is_some()
                    && (rows == columns && rows.len() == 2 || rows.len() + columns.len() == 2)
            }
            [left, title, right] => {
                left == right
                    && left.len() > 1
                    && left.chars().all(is_dot)
                    && number(title).is_some()
            }
            _ => false,
        }
}

/// Whether some texts count up as the labels of rows or columns do: `1 2 3`, `A B C`, `r1 r2 r3`.
pub(super) fn are_labels<'a>(texts: impl IntoIterator<Item = &'a str>) -> bool {
    let rank = |text: &str| match text.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(u32::from(letter & 31)),
        _ => text.trim_start_matches(['r', 'R', 'c', 'C']).parse().ok(),
    };
    let Some(ranks) = texts.into_iter().map(rank).collect::<Option<Vec<u32>>>() else {
        return false;
    };
    // Some leave out the letter I.
    let follows = |pair: &[u32]| pair[0].checked_add(1) == Some(pair[1]) || pair == [8, 10];
    ranks.len() >= 4 && ranks[0] <= 1 && ranks.windows(2).all(follows)
}

impl Expected {
    /// How many of some texts could be cells of a grid with this side. Small grids have digits or
    /// letters, not both.
    pub(super) fn plausible<'a>(
        &self,
        texts: impl Iterator<Item = &'a str> + Clone,
        side: usize,
    ) -> usize {
        let has_digits = texts.clone().any(|text| text.contains(|c| matches!(c, '1'..='9')));
        let letters = if side <= 9 && has_digits { 0 } else { side.min(26) as u32 };
        let is_symbol = |c: char| match &self.symbols {
            _ if self.is_free || c.is_ascii_digit() => true,
            Some(symbols) => symbols.number(c).is_some(),
            None => c.is_ascii_alphabetic() && c as u32 & 31 <= letters,
        };
        let is_cell = |text: &&str| {
            let text = text.strip_suffix(".0").unwrap_or(text);
            let mut marks = text.strip_prefix('u').unwrap_or(text).chars().filter(|&c| !is_gap(c));
            let is_decimal = side > 9 && text.parse().is_ok_and(|number: usize| number <= side);
            let is_candidates = text.len() > 1
                && (side > 9 || marks.clone().is_sorted_by(|one, other| one < other))
                && marks.all(|c| is_symbol(c) && (c != '0' || side > 9));
            is_blank(text)
                || is_decimal
                || is_candidates
                || has_all_places(text, side)
                || text.parse().is_ok_and(is_symbol)
        };
        texts.filter(is_cell).count()
    }
}
