//! The least string that a grid can be mapped to, a row at a time.
//!
//! A [`PartialMap`] is one way to get the least rows so far. Columns that have been blank in all of those
//! are still *tied*: they stand first in their stack, in any order, and wholly blank stacks stand first
//! likewise. The next row sorts them. Numbers that have no label yet sort last and alike, since they get
//! theirs in order; where such numbers are tied, the map is copied for each of their orders.

use fearless_simd::{Level, dispatch, prelude::*};

use super::lanes::{RowVector, SortingNetwork, key, look_up, sort_stacks};
use super::opening;
use super::partial::{MAX_SIDE, NEW, Orientations, PartialMap};
use crate::BoxShape;
use crate::bits::members;

pub(super) const MAX_MAPS: usize = 4_000_000;

/// All maps of the least string so far, and what they have in common.
#[derive(Debug, Default)]
pub(super) struct MinlexSearch {
    pub(super) maps: Vec<PartialMap>,
    spare: Vec<PartialMap>,
    /// For each stack, its tied columns; and the tied stacks.
    pub(super) tied: [u8; 16],
    pub(super) tied_stacks: usize,
    /// The labels that have been given.
    pub(super) labels: u8,
    /// The rows of the least string, once the search has ended.
    pub(super) least: [[u8; 16]; MAX_SIDE],
}

impl MinlexSearch {
    /// Finds the maps of a grid in which no line repeats a number. False if they are too many.
    pub(super) fn run(
        &mut self,
        level: Level,
        shape: BoxShape,
        orientations: &Orientations,
        is_full: bool,
    ) -> bool {
        dispatch!(level, simd => match (shape.rows(), shape.columns()) {
            (3, 3) => self.all_rows(simd, (3, 3), orientations, is_full),
            sizes => self.all_rows(simd, sizes, orientations, false),
        })
    }

    /// With constant sizes, the loops in this are unrolled.
    #[inline(always)]
    fn all_rows<S: Simd>(
        &mut self,
        simd: S,
        sizes @ (height, width): (usize, usize),
        orientations: &Orientations,
        has_opening: bool,
    ) -> bool {
        if has_opening {
            opening::two_rows(orientations, &mut self.maps);
            (self.tied, self.tied_stacks, self.labels) = ([0; 16], 0, 9);
        } else {
            self.maps.clear();
            self.maps.extend((0..=u8::from(height == width)).map(PartialMap::new));
            (self.tied, self.tied_stacks, self.labels) = ([0; 16], height, 0);
            self.tied[..height].fill(width as u8);
        }
        for depth in 2 * usize::from(has_opening)..height * width {
            if !self.advance(simd, sizes, orientations, depth) {
                return false;
            }
        }
        let map = &self.maps[0];
        for (depth, least) in self.least[..height * width].iter_mut().enumerate() {
            *least =
                look_up(&map.labels, map.numbers(simd, orientations, map.row(depth))).to_array();
        }
        true
    }

    /// Adds the row at one depth.
    #[inline(always)]
    fn advance<S: Simd>(
        &mut self,
        simd: S,
        sizes @ (height, width): (usize, usize),
        orientations: &Orientations,
        depth: usize,
    ) -> bool {
        let (mut least, mut next) = (u128::MAX, std::mem::take(&mut self.spare));
        let is_tied = self.tied[..height].iter().any(|&tied| tied > 1) || self.tied_stacks > 1;
        let network = is_tied.then_some(SortingNetwork::new(simd, width, &self.tied));
        next.clear();
        for map in &self.maps {
            let allowed = match depth % height {
                0 => (1 << (height * width)) - 1,
                _ => ((1 << height) - 1) << (usize::from(map.row(depth - 1)) / height * height),
            };
            for row in members(allowed & !map.used) {
                // Each entry is a label, and below that its column.
                let labels = look_up(&map.labels, map.numbers(simd, orientations, row as u8));
                let mut entries = labels << 4 | RowVector::load_array(simd, map.columns);
                if let Some(network) = &network {
                    entries = network.sort(entries);
                    if self.tied_stacks > 1 {
                        entries = sort_stacks(entries, sizes, self.tied_stacks);
                    }
                }
                let own = key(entries);
                if own <= least {
                    next.truncate(if own < least { 0 } else { usize::MAX });
                    least = own;
                    next.push(map.extended(depth, row as u8, (entries & 15).to_array()));
                }
            }
        }
        self.spare = std::mem::replace(&mut self.maps, next);
        let labels = (least >> 4).to_be_bytes();
        if is_tied && !self.untie(sizes, |place| labels[place]) {
            return false;
        }
        let new =
            RowVector::load_array(simd, labels).simd_eq(RowVector::splat(simd, NEW)).to_bitmask();
        for place in members(new) {
            self.labels += 1;
            for map in &mut self.maps {
                map.give_label(simd, orientations, depth, place as u8, self.labels);
            }
        }
        self.maps.len() <= MAX_MAPS
    }

    /// Copies the maps for each order of the tied columns and stacks that only new numbers tell
    /// apart, and notes what stays tied.
    #[inline(always)]
    fn untie(&mut self, (height, width): (usize, usize), label: impl Fn(usize) -> u8) -> bool {
        let (mut blank_stacks, mut alike) = (0, 0);
        for stack in 0..height {
            let (start, tied) = (stack * width, usize::from(self.tied[stack]));
            let count =
                |wanted: u8| (start..start + tied).filter(|&at| label(at) == wanted).count();
            let (blank, new) = (count(0), count(NEW));
            self.tied[stack] = blank as u8;
            let is_alike = (1..self.tied_stacks).contains(&stack)
                && blank < width
                && (start..start + width).all(|at| label(at) == label(at - width));
            alike = if is_alike { alike + 1 } else { 0 };
            blank_stacks += usize::from(stack < self.tied_stacks && blank == width);
            let first = start + tied - new;
            for before in 1..new {
                if !self.permute(first + before, 1, before) {
                    return false;
                }
            }
            if alike > 0 && !self.permute(start, width, alike) {
                return false;
            }
        }
        self.tied_stacks = blank_stacks;
        true
    }

    /// Adds copies of each map in which a run of columns is swapped with each of so many runs before
    /// it. Doing this for one run after another gives every order of them.
    #[inline(always)]
    fn permute(&mut self, start: usize, length: usize, before: usize) -> bool {
        let count = self.maps.len();
        if count * (before + 1) > MAX_MAPS {
            return false;
        }
        for distance in (1..=before).map(|runs| runs * length) {
            self.maps.extend_from_within(..count);
            for map in self.maps.iter_mut().rev().take(count) {
                (start..start + length).for_each(|at| map.columns.swap(at, at - distance));
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_portable_vectors_give_the_same_string() {
        let mut rng = rand::rngs::ChaCha8Rng::seed_from_u64(1);
        for (height, width) in [(2, 2), (2, 3), (3, 2), (3, 3)].repeat(50) {
            let (shape, side) = (BoxShape::new(height, width).unwrap(), height * width);
            let mut orientations: Orientations = Default::default();
            for crate::Cell { row, column } in shape.cells().filter(|_| rng.random_ratio(1, 3)) {
                let number = ((row * width + row / height + column) % side + 1) as u8;
                (orientations[0][row][column], orientations[1][column][row]) = (number, number);
            }
            let [portable, best] = [Level::baseline(), Level::new()].map(|level| {
                let mut search = MinlexSearch::default();
                assert!(search.run(level, shape, &orientations, false));
                (search.least, search.maps.len())
            });
            assert_eq!(portable, best);
        }
    }
}
