//! The items of a grid in words.

/// For items that are cells, as `r1c2`, or a number in a row, column or box, as `r1#5`.
pub(crate) fn of_grid(names: &[&str], number: impl Fn(u32) -> String) -> Option<String> {
    let [name] = names else {
        return names.iter().all(|name| !name.contains('#')).then(|| "cells".into());
    };
    let Some((house, digits)) = name.split_once('#') else { return Some(format!("cell {name}")) };
    let kinds = [("r", "row"), ("c", "column"), ("b", "box")];
    let (kind, place) =
        kinds.iter().find_map(|(letter, kind)| Some((kind, house.strip_prefix(letter)?)))?;
    Some(format!("{} in {kind} {place}", number(digits.parse().ok()?)))
}
