//! Counts on the squares of a board, each shaded by its size.

use std::collections::BTreeMap;

use quadrille_engine::BigUint;

use super::{Body, Drawing, Square};
use crate::Cell;

/// From this many solutions on, a square shows its share of them, since its count would not fit.
const MANY: u32 = 100_000;

impl Drawing {
    /// This board with counts, by layer and cell, out of some total. The greatest is the darkest.
    pub(crate) fn heated(
        &self,
        counts: &BTreeMap<(usize, Cell), BigUint>,
        total: &BigUint,
    ) -> Self {
        let mut map = Self { line: None, ..self.clone() };
        let (Body::Grids(grids), Some(most)) = (&mut map.body, counts.values().max()) else {
            return map;
        };
        let share = |count: &BigUint, whole: &BigUint, scale: u32| {
            u32::try_from((count * scale * 2_u8 / whole + 1_u8) / 2_u8).unwrap_or(scale)
        };
        for (layer, squares) in grids.layers.iter_mut().enumerate() {
            *squares = squares.map(|cell, square| {
                let Some(count) = counts.get(&(layer, cell)).filter(|count| count.bits() > 0)
                else {
                    return square.clone();
                };
                let label = match share(count, total, 1000) {
                    _ if *total < MANY.into() => count.to_string(),
                    _ if count == total => "100%".into(),
                    0 => "<0.1%".into(),
                    1000 => ">99.9%".into(),
                    permille => format!("{}.{}%", permille / 10, permille % 10),
                };
                Square { heat: Some(share(count, most, 255) as u8), ..Square::name(label) }
            });
        }
        map
    }
}
