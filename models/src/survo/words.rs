//! A Survo puzzle's options and items in words.

use super::Filling;

pub(super) fn move_in_words(Filling { line, numbers }: &Filling) -> String {
    let numbers: Vec<String> = numbers.iter().map(u16::to_string).collect();
    format!("{} in {line}", numbers.join("+"))
}

pub(super) fn item_in_words(name: &str) -> Option<String> {
    Some(match (name.split_once("-in-"), name.split_once('&')) {
        (Some((number, line)), _) => format!("a {line} for {number}"),
        (_, Some((low, high))) => format!("at most one line with both {low} and {high}"),
        _ => name.split_once('-').map(|(line, place)| format!("{line} {place}"))?,
    })
}
