//! The least string that a grid can be mapped to, a row at a time.
//!
//! A [`Frame`] is one way to get the least rows so far. Columns that have been blank in all of those
//! are still *tied*: they stand first in their stack, in any order, and wholly blank stacks stand first
//! likewise. The next row sorts them. Numbers that have no label yet sort last and alike, since they get
//! theirs in order; where such numbers are tied, the frame is copied for each of their orders.

use fearless_simd::{Level, dispatch, prelude::*};

use super::frame::{Faces, Frame, MAX_SIDE, NEW};
use super::lanes::{Lanes, Network, key, look_up, sort_stacks};
use super::opening;
use crate::BoxShape;
use crate::bits::members;

pub(super) const MAX_FRAMES: usize = 4_000_000;

/// All frames of the least string so far, and what they have in common.
#[derive(Debug, Default)]
pub(super) struct Search {
    pub(super) frames: Vec<Frame>,
    spare: Vec<Frame>,
    /// For each stack, its tied columns; and the tied stacks.
    pub(super) tied: [u8; 16],
    pub(super) tied_stacks: usize,
    /// The labels that have been given.
    pub(super) labels: u8,
    /// The rows of the least string, once the search has ended.
    pub(super) least: [[u8; 16]; MAX_SIDE],
}

impl Search {
    /// Finds the frames of a grid in which no line repeats a number. False if they are too many.
    pub(super) fn run(
        &mut self,
        level: Level,
        shape: BoxShape,
        faces: &Faces,
        is_full: bool,
    ) -> bool {
        dispatch!(level, simd => match (shape.rows(), shape.columns()) {
            (3, 3) => self.all_rows(simd, (3, 3), faces, is_full),
            sizes => self.all_rows(simd, sizes, faces, false),
        })
    }

    /// With constant sizes, the loops in this are unrolled.
    #[inline(always)]
    fn all_rows<S: Simd>(
        &mut self,
        simd: S,
        sizes @ (height, width): (usize, usize),
        faces: &Faces,
        has_opening: bool,
    ) -> bool {
        if has_opening {
            opening::two_rows(faces, &mut self.frames);
            (self.tied, self.tied_stacks, self.labels) = ([0; 16], 0, 9);
        } else {
            self.frames.clear();
            self.frames.extend((0..=u8::from(height == width)).map(Frame::new));
            (self.tied, self.tied_stacks, self.labels) = ([0; 16], height, 0);
            self.tied[..height].fill(width as u8);
        }
        for depth in 2 * usize::from(has_opening)..height * width {
            if !self.advance(simd, sizes, faces, depth) {
                return false;
            }
        }
        let frame = &self.frames[0];
        for (depth, least) in self.least[..height * width].iter_mut().enumerate() {
            *least =
                look_up(&frame.labels, frame.numbers(simd, faces, frame.row(depth))).to_array();
        }
        true
    }

    /// Adds the row at one depth.
    #[inline(always)]
    fn advance<S: Simd>(
        &mut self,
        simd: S,
        sizes @ (height, width): (usize, usize),
        faces: &Faces,
        depth: usize,
    ) -> bool {
        let (mut least, mut next) = (u128::MAX, std::mem::take(&mut self.spare));
        let is_tied = self.tied[..height].iter().any(|&tied| tied > 1) || self.tied_stacks > 1;
        let network = is_tied.then_some(Network::new(simd, width, &self.tied));
        next.clear();
        for frame in &self.frames {
            let allowed = match depth % height {
                0 => (1 << (height * width)) - 1,
                _ => ((1 << height) - 1) << (usize::from(frame.row(depth - 1)) / height * height),
            };
            for row in members(allowed & !frame.used) {
                // Each entry is a label, and below that its column.
                let labels = look_up(&frame.labels, frame.numbers(simd, faces, row as u8));
                let mut entries = labels << 4 | Lanes::load_array(simd, frame.columns);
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
                    next.push(frame.extended(depth, row as u8, (entries & 15).to_array()));
                }
            }
        }
        self.spare = std::mem::replace(&mut self.frames, next);
        let labels = (least >> 4).to_be_bytes();
        if is_tied && !self.untie(sizes, |place| labels[place]) {
            return false;
        }
        let new = Lanes::load_array(simd, labels).simd_eq(Lanes::splat(simd, NEW)).to_bitmask();
        for place in members(new) {
            self.labels += 1;
            for frame in &mut self.frames {
                frame.give_label(simd, faces, depth, place as u8, self.labels);
            }
        }
        self.frames.len() <= MAX_FRAMES
    }

    /// Copies the frames for each order of the tied columns and stacks that only new numbers tell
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

    /// Adds copies of each frame in which a run of columns is swapped with each of so many runs before
    /// it. Doing this for one run after another gives every order of them.
    #[inline(always)]
    fn permute(&mut self, start: usize, length: usize, before: usize) -> bool {
        let count = self.frames.len();
        if count * (before + 1) > MAX_FRAMES {
            return false;
        }
        for distance in (1..=before).map(|runs| runs * length) {
            self.frames.extend_from_within(..count);
            for frame in self.frames.iter_mut().rev().take(count) {
                (start..start + length).for_each(|at| frame.columns.swap(at, at - distance));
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
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for (height, width) in [(2, 2), (2, 3), (3, 2), (3, 3)].repeat(50) {
            let (shape, side) = (BoxShape::new(height, width).unwrap(), height * width);
            let mut faces: Faces = Default::default();
            for crate::Cell { row, column } in shape.cells().filter(|_| rng.random_ratio(1, 3)) {
                let number = ((row * width + row / height + column) % side + 1) as u8;
                (faces[0][row][column], faces[1][column][row]) = (number, number);
            }
            let [portable, best] = [Level::baseline(), Level::new()].map(|level| {
                let mut search = Search::default();
                assert!(search.run(level, shape, &faces, false));
                (search.least, search.frames.len())
            });
            assert_eq!(portable, best);
        }
    }
}
