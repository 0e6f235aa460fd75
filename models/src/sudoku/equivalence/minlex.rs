//! The least string that a grid can be mapped to, a row at a time.
//!
//! A [`Frame`] is one way to get the least rows so far. Columns that have been blank in all of those
//! are still *tied*: they stand first in their stack, in any order, and wholly blank stacks stand first
//! likewise. The next row sorts them. Numbers that have no label yet sort last and alike, since they get
//! theirs in order; where such numbers are tied, the frame is copied for each of their orders.

use super::opening;
use crate::BoxShape;

/// The longest side, and the most frames.
pub(super) const MAX_SIDE: usize = 12;
pub(super) const MAX_FRAMES: usize = 4_000_000;
/// The label of a number that has none yet.
pub(super) const NEW: u8 = 15;

/// A grid by rows, and its transpose. The rows are padded so that no index of four bits is outside.
pub(super) type Faces = [[[u8; 16]; MAX_SIDE]; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// 1 if the grid is transposed first.
    pub(super) face: u8,
    /// A bit for each row that has its place.
    pub(super) used: u16,
    /// The row and the column that go to each place.
    pub(super) rows: [u8; MAX_SIDE],
    pub(super) columns: [u8; MAX_SIDE],
    pub(super) labels: [u8; 16],
}

impl Frame {
    pub(super) fn new(face: u8) -> Self {
        let labels = std::array::from_fn(|number| if number == 0 { 0 } else { NEW });
        Self {
            face,
            used: 0,
            rows: [0; MAX_SIDE],
            columns: std::array::from_fn(|at| at as u8),
            labels,
        }
    }

    pub(super) fn place(&mut self, level: usize, row: u8) {
        self.rows[level] = row;
        self.used |= 1 << row;
    }
}

/// All frames of the least string so far, and what they have in common.
#[derive(Debug, Default)]
pub(super) struct Search {
    pub(super) frames: Vec<Frame>,
    spare: Vec<Frame>,
    /// For each stack, its tied columns; and the tied stacks.
    pub(super) tied: [usize; MAX_SIDE],
    pub(super) tied_stacks: usize,
    /// The labels that have been given.
    pub(super) labels: u8,
}

impl Search {
    /// Finds the frames of a grid in which no line repeats a number. False if they are too many.
    pub(super) fn run(&mut self, shape: BoxShape, faces: &Faces, is_full: bool) -> bool {
        match (shape.rows(), shape.columns()) {
            (3, 3) if is_full => {
                opening::two_rows(faces, &mut self.frames);
                (self.tied, self.tied_stacks, self.labels) = ([0; MAX_SIDE], 0, 9);
                (2..9).all(|level| self.advance((3, 3), faces, level))
            }
            (3, 3) => self.start((3, 3)) && (0..9).all(|level| self.advance((3, 3), faces, level)),
            sizes => {
                self.start(sizes)
                    && (0..shape.side()).all(|level| self.advance(sizes, faces, level))
            }
        }
    }

    fn start(&mut self, (height, width): (usize, usize)) -> bool {
        self.frames.clear();
        self.frames.extend((0..=u8::from(height == width)).map(Frame::new));
        (self.tied, self.tied_stacks, self.labels) = ([width; MAX_SIDE], height, 0);
        true
    }

    /// Adds the row at one level. With constant sizes, its loops are unrolled.
    #[inline(always)]
    fn advance(
        &mut self,
        sizes @ (height, width): (usize, usize),
        faces: &Faces,
        level: usize,
    ) -> bool {
        let (side, mut least, mut next) =
            (height * width, u64::MAX, std::mem::take(&mut self.spare));
        let is_tied = self.tied[..height].iter().any(|&tied| tied > 1) || self.tied_stacks > 1;
        next.clear();
        for frame in &self.frames {
            let allowed = match level % height {
                0 => (1 << side) - 1,
                _ => ((1 << height) - 1) << (usize::from(frame.rows[level - 1]) / height * height),
            };
            for row in crate::bits::members(allowed & !frame.used) {
                let numbers = &faces[usize::from(frame.face & 1)][row as usize];
                // Each entry is a label, and below that its column.
                let mut entries = [0; MAX_SIDE];
                for (entry, &column) in entries[..side].iter_mut().zip(&frame.columns) {
                    *entry = frame.labels[usize::from(numbers[usize::from(column & 15)] & 15)] << 4
                        | column;
                }
                if is_tied {
                    self.sort(sizes, &mut entries);
                }
                let own = key(&entries[..side]);
                if own <= least {
                    next.truncate(if own < least { 0 } else { usize::MAX });
                    least = own;
                    let mut child = Frame { columns: entries.map(|entry| entry & 15), ..*frame };
                    child.place(level, row as u8);
                    next.push(child);
                }
            }
        }
        self.spare = std::mem::replace(&mut self.frames, next);
        let label = |place: usize| (least >> (4 * (side - 1 - place))) as u8 & 15;
        if is_tied && !self.untie(sizes, label) {
            return false;
        }
        // A top bit for each place whose label is new.
        let new = least & least << 1 & least << 2 & least << 3 & 0x8888_8888_8888_8888;
        for place in
            crate::bits::members(new.reverse_bits() >> (64 - 4 * side)).map(|bit| bit as usize / 4)
        {
            self.labels += 1;
            for frame in &mut self.frames {
                let numbers = &faces[usize::from(frame.face & 1)][usize::from(frame.rows[level])];
                frame.labels[usize::from(numbers[usize::from(frame.columns[place] & 15)] & 15)] =
                    self.labels;
            }
        }
        self.frames.len() <= MAX_FRAMES
    }

    /// Puts the tied columns of each stack in order, and then the tied stacks.
    #[inline(always)]
    fn sort(&self, (height, width): (usize, usize), entries: &mut [u8; MAX_SIDE]) {
        let mut stacks = [0_u128; MAX_SIDE];
        for (stack, own) in entries[..height * width].chunks_exact_mut(width).enumerate() {
            sort_first(own, self.tied[stack]);
            let columns = own.iter().fold(0_u64, |all, &entry| all << 8 | u64::from(entry));
            stacks[stack] = u128::from(key(own)) << 64 | u128::from(columns);
        }
        if self.tied_stacks > 1 {
            sort_first(&mut stacks[..height], self.tied_stacks);
            for (own, stack) in entries[..height * width].chunks_exact_mut(width).zip(stacks) {
                own.copy_from_slice(&(stack as u64).to_be_bytes()[8 - width..]);
            }
        }
    }

    /// Copies the frames for each order of the tied columns and stacks that only new numbers tell
    /// apart, and notes what stays tied.
    #[inline(always)]
    fn untie(&mut self, (height, width): (usize, usize), label: impl Fn(usize) -> u8) -> bool {
        let (mut blank_stacks, mut alike) = (0, 0);
        for stack in 0..height {
            let (start, tied) = (stack * width, self.tied[stack]);
            let count =
                |wanted: u8| (start..start + tied).filter(|&at| label(at) == wanted).count();
            let (blank, new) = (count(0), count(NEW));
            self.tied[stack] = blank;
            let is_alike = (1..self.tied_stacks).contains(&stack)
                && blank < width
                && (start..start + width).all(|at| label(at) == label(at - width));
            alike = if is_alike { alike + 1 } else { 0 };
            blank_stacks += usize::from(stack < self.tied_stacks && blank == width);
            let first = start + tied - new;
            if !((1..new).all(|before| self.permute(first + before, 1, before))
                && self.permute(start, width, alike))
            {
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

/// The labels of some entries, as one number.
#[inline(always)]
fn key(entries: &[u8]) -> u64 {
    entries.iter().fold(0, |key, &entry| key << 4 | u64::from(entry >> 4))
}

/// Sorts the first few values, with no jump that depends on them.
#[inline(always)]
fn sort_first<T: Copy + Ord>(values: &mut [T], count: usize) {
    for end in 1..values.len() {
        if end < count {
            for at in (0..end).rev() {
                (values[at], values[at + 1]) =
                    (values[at].min(values[at + 1]), values[at].max(values[at + 1]));
            }
        }
    }
}
