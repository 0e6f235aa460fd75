//! A tiling's options and items in words.

use std::collections::HashSet;

use super::{Move, Placement, Tiling};

pub(super) fn item_in_words(name: &str) -> String {
    match name.strip_prefix("piece-") {
        Some(piece) => format!("piece {piece}"),
        None if name == "spare" => "the spare cells".into(),
        None => format!("cell {name}"),
    }
}

impl Tiling {
    pub(super) fn move_in_words(&self, step: &Move) -> String {
        match step {
            Move::Leave(point) => format!("an empty {}", self.board.name(*point)),
            Move::Place(Placement { piece, cells }) => {
                let cells: Vec<String> = cells.iter().map(|&cell| self.board.name(cell)).collect();
                format!("piece {} on {}", self.pieces[*piece].name, cells.join(" "))
            }
        }
    }

    pub(super) fn group_in_words(&self, names: &[&str]) -> Option<String> {
        if names.iter().all(|name| name.starts_with("piece-")) {
            return Some("pieces".into());
        }
        // The named cells and all cells, on each colour of a chessboard whose first cell is white.
        let names: HashSet<&str> = names.iter().copied().collect();
        let (mut named, mut all) = ([0, 0], [0, 0]);
        for (point, _) in self.board.cells() {
            let colour = point.iter().sum::<i32>() as usize % 2;
            named[colour] += usize::from(names.contains(&*self.board.name(point)));
            all[colour] += 1;
        }
        let kind = match named {
            [white, black] if white + black < names.len() => return None,
            [white, 0] if white == all[0] => "white cells of a chessboard",
            [0, black] if black == all[1] => "black cells of a chessboard",
            _ => "cells",
        };
        Some(kind.into())
    }
}
