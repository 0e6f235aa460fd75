//! Killer strings, such as `3x3::k:6673:6672:...`.
//!
//! Each cell has a number that names its cage, and is 256 times the cage's sum and a little more. `d` in
//! the second field adds the diagonals.

use std::collections::BTreeMap;

use super::Translation;
use crate::BoxShape;

/// The word of a line that starts like one.
pub(super) fn string_in(text: &str) -> Option<&str> {
    let is_string = |word: &&str| {
        let mut fields = word.split(':');
        let is_shape = |it: &str| {
            it.split_once('x').is_some_and(|(a, b)| a.parse::<u8>().and(b.parse::<u8>()).is_ok())
        };
        fields.next().is_some_and(is_shape) && fields.nth(1) == Some("k")
    };
    text.contains(":k:").then(|| text.split([' ', '\t', ',', ';', '"', '`']).find(is_string))?
}

pub(super) fn translate(text: &str) -> Result<Translation, String> {
    let fields = Vec::from_iter(string_in(text).unwrap_or_default().split_terminator(':'));
    let [size, flags, _, cells @ ..] = &fields[..] else {
        return Err("this killer string is cut short".into());
    };
    let [rows, columns] =
        [0, 1].map(|it| size.split('x').nth(it).and_then(|it| it.parse().ok()).unwrap_or(0));
    if rows != columns {
        return Err(format!(
            "boxes of {size} may lie either way in a killer string; write its cages as rule lines"
        ));
    }
    let shape = BoxShape::new(rows, columns).map_err(|it| it.to_string())?;
    let (mut puzzle, all) = (Translation::new(shape.side())?, shape.side().pow(2));
    if cells.len() != all {
        return Err(format!("this killer string has {} cells, and needs {all}", cells.len()));
    }
    match *flags {
        "" => {}
        "d" => puzzle.add("diagonal", &[]),
        _ => return Err(super::lacking(&[format!("`{flags}`")])),
    }
    let mut cages = BTreeMap::<u32, Vec<_>>::new();
    for (cell, text) in shape.cells().zip(cells) {
        let name =
            text.parse().map_err(|_| format!("{cell} has `{text}`, which is not a number"))?;
        cages.entry(name).or_default().push(cell);
    }
    let mut cages = Vec::from_iter(cages);
    cages.sort_by_key(|(_, cells)| cells[0]);
    // The cells that are in no cage have no sum.
    for (name, cells) in cages.iter().filter(|(name, _)| name / 256 > 0) {
        puzzle.add(format!("cage {}", name / 256), cells);
    }
    Ok(puzzle)
}
