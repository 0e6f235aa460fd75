//! The items of a grid in words. They are cells, as `r1c2`, or a number in a house, as `r1#5`.

pub(crate) fn item(name: &str, number: impl Fn(u32) -> String) -> Option<String> {
    let Some((place, digits)) = name.split_once('#') else { return Some(format!("cell {name}")) };
    Some(format!("{} in {}", number(digits.parse().ok()?), house(place)?))
}

pub(crate) fn house(name: &str) -> Option<String> {
    let kinds = [("r", "row"), ("c", "column"), ("b", "box")];
    kinds.iter().find_map(|(letter, kind)| Some(format!("{kind} {}", name.strip_prefix(letter)?)))
}

pub(crate) fn group(names: &[&str]) -> Option<String> {
    names.iter().all(|name| name.starts_with('r') && !name.contains('#')).then(|| "cells".into())
}
