//! English that explanations and steps share.

/// Words between commas, with another word before the last.
pub(crate) fn list(words: impl IntoIterator<Item = String>, last: &str) -> String {
    match Vec::from_iter(words).as_slice() {
        [most @ .., end] if !most.is_empty() => format!("{} {last} {end}", most.join(", ")),
        few => few.concat(),
    }
}
