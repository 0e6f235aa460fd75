//! Moves and items in words.

use super::rules::syntax;
use super::variant::House;
use super::{Move, Sudoku};
use crate::grid::names;

impl Sudoku {
    pub(super) fn move_in_words(&self, step: Move) -> Option<String> {
        match step {
            Move::Place(cell, number) => Some(format!("{cell}={}", self.symbols.of(number))),
            Move::Cage(group, set) => {
                let symbols: Vec<String> =
                    set.iter().map(|number| self.symbols.of(number).to_string()).collect();
                Some(format!("{}={{{}}}", self.groups()[group].name, symbols.join(",")))
            }
            Move::Tuple(_) => None,
        }
    }

    pub(super) fn item_in_words(&self, name: &str) -> Option<String> {
        Some(match self.item_in_parts(name)? {
            (Some(digit), place) => format!("digit {digit} in {place}"),
            (None, place) if name.starts_with('k') => place,
            (None, cell) => format!("cell {cell}"),
        })
    }

    /// An item's digit, if it has one; and its house, cage or cells. None for one of the modelling kit.
    pub(super) fn item_in_parts(&self, name: &str) -> Option<(Option<String>, String)> {
        let group = |name: &str| {
            let place = name.strip_prefix('k')?.parse::<usize>().ok()?.checked_sub(1)?;
            Some(self.groups().get(place)?.name.clone())
        };
        let Some((place, number)) = name.split_once('#') else {
            return Some((None, group(name).or(syntax::cell(name).map(|_| name.into()))?));
        };
        let house = || match &self.variant {
            Some(variant) => {
                variant.houses.iter().find(|it| it.prefix() == place).map(House::to_string)
            }
            None => names::house(place),
        };
        let pair = || place.contains('&').then(|| place.replace('&', " or "));
        let place = group(place).or_else(house).or_else(pair)?;
        Some((Some(self.symbols.of(number.parse().ok()?).to_string()), place))
    }
}
