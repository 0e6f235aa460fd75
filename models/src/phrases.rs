//! English that explanations and steps share.

/// Words between commas, with another word before the last.
pub(crate) fn list(words: impl IntoIterator<Item = String>, last: &str) -> String {
    match Vec::from_iter(words).as_slice() {
        [most @ .., end] if !most.is_empty() => format!("{} {last} {end}", most.join(", ")),
        few => few.concat(),
    }
}

/// `a, b and c`, or after about so many bytes `a, b and 9 more`.
pub(crate) fn short_list(members: &[impl AsRef<str>], bytes: usize) -> String {
    let (mut shown, mut length) = (Vec::new(), 0);
    while shown.len() < members.len() && (length < bytes || shown.len() + 1 == members.len()) {
        let member = members[shown.len()].as_ref();
        length += member.len() + 2;
        shown.push(member.to_owned());
    }
    shown.extend(
        (shown.len() < members.len()).then(|| format!("{} more", members.len() - shown.len())),
    );
    list(shown, "and")
}
