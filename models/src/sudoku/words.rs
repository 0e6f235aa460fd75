//! Moves and items in words.

use super::variant::House;
use super::{Move, Sudoku};
use crate::grid::names;

impl Sudoku {
    pub(super) fn move_in_words(&self, step: Move) -> String {
        match step {
            Move::Place(cell, number) => format!("{cell}={}", self.symbols.of(number)),
            Move::Cage(cage, set) => {
                let symbols: Vec<String> =
                    set.iter().map(|number| self.symbols.of(number).to_string()).collect();
                format!("cage {}={{{}}}", cage + 1, symbols.join(","))
            }
        }
    }

    pub(super) fn item_in_words(&self, name: &str) -> Option<String> {
        Some(match self.item_in_parts(name)? {
            (Some(digit), place) => format!("digit {digit} in {place}"),
            (None, place) if name.starts_with('k') => place,
            (None, cell) => format!("cell {cell}"),
        })
    }

    /// An item's digit, if it has one; and its house, cage or cells.
    pub(super) fn item_in_parts(&self, name: &str) -> Option<(Option<String>, String)> {
        let cage = |name: &str| name.strip_prefix('k').map(|number| format!("cage {number}"));
        let Some((place, number)) = name.split_once('#') else {
            return Some((None, cage(name).unwrap_or_else(|| name.into())));
        };
        let house = || match &self.variant {
            Some(variant) => {
                variant.houses.iter().find(|it| it.prefix() == place).map(House::to_string)
            }
            None => names::house(place),
        };
        let place = cage(place).or_else(house).unwrap_or_else(|| place.replace('&', " or "));
        Some((Some(self.symbols.of(number.parse().ok()?).to_string()), place))
    }
}
