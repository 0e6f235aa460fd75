//! Moves and items in words.

use super::variant::House;
use super::{Move, Sudoku};
use crate::bits::members;
use crate::names;

impl Sudoku {
    pub(super) fn word_move(&self, step: Move) -> String {
        match step {
            Move::Place(cell, number) => format!("{cell}={}", self.symbols.of(number)),
            Move::Cage(cage, set) => {
                let symbols: Vec<String> =
                    members(set).map(|it| self.symbols.of(it + 1).to_string()).collect();
                format!("cage {}={}", cage + 1, symbols.join("+"))
            }
        }
    }

    pub(super) fn word_items(&self, names: &[&str]) -> Option<String> {
        let is_cell = |name: &&str| name.starts_with('r') && !name.contains('#');
        let [name] = names else { return names.iter().all(is_cell).then(|| "cells".into()) };
        let cage = |name: &str| name.strip_prefix('k').map(|number| format!("cage {number}"));
        let Some((place, number)) = name.split_once('#') else {
            return cage(name).or_else(|| Some(format!("cell {name}")));
        };
        let digit = |number| format!("digit {}", self.symbols.of(number));
        let Some(variant) = &self.variant else { return names::of_grid(names, digit) };
        let house = || variant.houses.iter().find(|it| it.prefix() == place).map(House::to_string);
        let place = cage(place).or_else(house).unwrap_or_else(|| place.replace('&', " or "));
        Some(format!("{} in {place}", digit(number.parse().ok()?)))
    }
}
