//! What characters and short texts mean in any grid or table: blanks, words, labels and captions.

use super::is_gap;

/// The characters that are blanks and never symbols.
pub(crate) fn is_dot(c: char) -> bool {
    matches!(c, '.' | '_' | '*' | '-' | '?' | '·' | '•' | '□' | '–')
}

/// Whether a cell's text says that it is empty. A zero says so too, where it is not a symbol.
pub(crate) fn is_blank(text: &str) -> bool {
    matches!(text, "x" | "X" | "-1" | "-1.0")
        || matches!(text, "null" | "None" | "NA" | "NaN" | "nan" | "n/a" | "N/A")
        || text.chars().all(is_dot) && text.chars().count() <= 3
}

pub(crate) fn is_zero(text: &str) -> bool {
    matches!(text, "0" | "00" | "0." | "0.0")
}

/// Whether a text is a blank or a zero.
pub(crate) fn is_open(text: &str) -> bool {
    is_blank(text) || is_zero(text)
}

pub(crate) fn has_letters(text: &str) -> bool {
    text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'x' | 'X'))
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    split(text, is_gap).filter(|word| !word.is_empty())
}

/// The same as [`str::split`], for separators that are neither digits nor full stops. A batch of puzzles
/// is mostly those, so they are passed over 16 at a time.
pub(crate) fn split(
    text: &str,
    is_separator: impl Fn(char) -> bool + Clone,
) -> impl Iterator<Item = &str> + Clone {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let chunks = text.as_bytes().as_chunks::<16>().0.iter();
        let start = 16 * chunks.take_while(|chunk| are_plain(chunk)).count();
        let Some((at, separator)) = text[start..].char_indices().find(|it| is_separator(it.1))
        else {
            return Some(text);
        };
        rest = Some(&text[start + at + separator.len_utf8()..]);
        Some(&text[..start + at])
    })
}

/// Whether some bytes are all digits and full stops. With no early exit, the loop is vectorised.
#[inline(always)]
pub(crate) fn are_plain<const N: usize>(bytes: &[u8; N]) -> bool {
    bytes.iter().fold(true, |all, &it| all & (it.is_ascii_digit() | (it == b'.')))
}

pub(crate) fn is_cell_character(c: char) -> bool {
    c.is_alphanumeric() || is_dot(c) || c == '+' || c == char::REPLACEMENT_CHARACTER
}

/// Whether a text has three letters or more that are no row of a grid, perhaps with punctuation.
pub(crate) fn is_word(text: &str) -> bool {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    let is_beyond = |c: char| c.is_lowercase() && c != 'x' && c as usize - 96 > text.len();
    let is_letters = text.len() > 2 && text.chars().all(char::is_alphabetic);
    is_letters && text.contains(is_beyond) && !is_blank(text) && text != "none"
}

/// Whether a text has a word that is long enough to be a grid.
pub(crate) fn has_long_word(text: &str) -> bool {
    let is_long = |word: &str| word.len() >= 15 && word.contains(|c: char| c.is_ascii_digit());
    split(text, |c| !is_cell_character(c)).any(is_long)
}

/// Whether a whole line is a comment. `#12` before a puzzle is its number.
pub(crate) fn is_remark(text: &str) -> bool {
    let is_id = |(id, rest): (&str, _)| id[1..].parse::<u64>().is_ok() && has_long_word(rest);
    text.starts_with("//") || is_comment(text) && !text.split_once(is_gap).is_some_and(is_id)
}

/// The name that a comment gives to the next puzzle.
pub(crate) fn name(comment: &str) -> Option<String> {
    let name = comment.trim_start().strip_prefix('#')?.trim();
    name.contains(char::is_alphanumeric).then(|| name.into())
}

/// The place that a label stands for: `3`, `3.`, `C`, `r3` and `Row 3` are all 3.
pub(crate) fn rank(label: &str) -> Option<usize> {
    let label = label.trim_matches('*').trim_end_matches(['.', ':', ')']);
    match label.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter & 31)),
        [b'A', second @ b'A'..=b'Z'] => Some(26 + usize::from(second & 31)),
        _ => label.trim_start_matches(|c: char| c.is_alphabetic() || c == ' ').parse().ok(),
    }
}

/// Whether some texts count up from 0 or 1, as the labels of rows or columns do.
pub(crate) fn count_up<'a>(labels: impl IntoIterator<Item = &'a str>) -> bool {
    let mut last = None;
    let follows = |label| {
        // Some leave out the letter I.
        let is_next = |own: usize| match last {
            Some(last) => own.checked_sub(last) == Some(1) || last == 8 && label == "J",
            None => own <= 1,
        };
        last = rank(label).filter(|&own| is_next(own));
        last.is_some()
    };
    labels.into_iter().all(follows)
}

/// Whether a line is only a number, a date, a time, a rating or a size, perhaps between dashes.
pub(crate) fn is_caption(text: &str) -> bool {
    let is_number = |it: &str, most| (1..=most).contains(&it.len()) && it.parse::<u32>().is_ok();
    match *Vec::from_iter(text.trim_end_matches(is_gap).split_whitespace().take(4)) {
        [date] if let Ok(19_000_101..20_991_232) = date.parse::<u32>() => date[4..6] <= *"12",
        [figures] => {
            let figures = figures.trim_start_matches(['(', '[', '/']);
            let mut groups = figures.split_terminator(['.', ',', ':', '/', '-', 'x']);
            is_number(figures, 7) && !figures.starts_with('0')
                || groups.clone().count() <= 6 && groups.all(|it| is_number(it, 4))
        }
        [one, other] => is_number(one, 2) && (one == other || is_number(other, 2 - one.len())),
        [left, number, right] => {
            left == right && left.len() > 1 && is_number(number, 7) && left.chars().all(is_dot)
        }
        _ => false,
    }
}

/// Whether a text speaks of a solution, or else of a puzzle; none if of neither.
pub(crate) fn announces_solution(text: &str) -> Option<bool> {
    let says = |word: &str| {
        text.as_bytes().windows(word.len()).any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
    };
    let is_puzzle = says("puzzle");
    (is_puzzle || ["solution", "solved", "answer"].into_iter().any(says)).then_some(!is_puzzle)
}

/// Whether a text starts with `#`, and not with a spreadsheet's error value such as `#REF!`.
pub(crate) fn is_comment(text: &str) -> bool {
    let is_end = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let is_error = |it: &str| it == "#N/A" || it.ends_with(['!', '?']) && it == it.to_uppercase();
    text.starts_with('#') && !text.split(is_end).next().is_some_and(is_error)
}

/// Whether a byte of one kind stands before one of another. With no early exit, the loop is vectorised.
#[inline(always)]
pub(crate) fn has_pair(
    text: &str,
    first: impl Fn(u8) -> bool,
    second: impl Fn(u8) -> bool,
) -> bool {
    let bytes = text.as_bytes();
    bytes
        .iter()
        .zip(bytes.get(1..).unwrap_or_default())
        .fold(false, |has, (&one, &next)| has | first(one) & second(next))
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn splitting_agrees_with_the_standard_library() {
        let parts = ["1.34567", "........", "0123456789.12345", ",", " ", "│", "é", "x"];
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        for _ in 0..5000 {
            let length = rng.random_range(0..12);
            let text = String::from_iter((0..length).map(|_| *parts.choose(rng).unwrap()));
            assert!(split(&text, is_gap).eq(text.split(is_gap)), "{text}");
        }
    }
}
