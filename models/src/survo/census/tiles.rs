//! Cutting all lists of sums into compact tiles. Checkpoints number the tiles, so they must not change.

use std::cmp::Reverse;

use super::sums::{Side, Sums};

pub(super) const MAX_LINES: usize = 8;
/// The most lists in a tile.
pub(super) const TILE: usize = 2000;

/// Increasing sums, and then zeros.
pub(super) type List = [u8; MAX_LINES];

/// Something for each step from a list. Step `MAX_LINES * i + j` moves 1 from line j to line i.
pub(super) type Steps<T = u16> = [T; STEPS];
pub(super) const STEPS: usize = MAX_LINES * MAX_LINES;

/// Of each list of sums and its mirror image, the one that sorts first.
#[derive(Debug)]
pub(super) struct Tiles {
    side: Side,
    lists: Vec<List>,
    /// Where each tile starts, and where the last ends.
    bounds: Vec<usize>,
}

/// Lists that are near each other.
#[derive(Debug)]
pub(super) struct Tile {
    pub(super) side: Side,
    /// In descending order, so a list comes after those that are more even than it.
    pub(super) lists: Vec<List>,
}

impl Tiles {
    /// Tiles of at most `size` lists.
    pub(super) fn new(side: Side, size: usize) -> Self {
        let mut lists = Vec::new();
        side.extend(&mut Sums::new(), side.lines, &mut |sums| {
            if sums.iter().copied().le(side.mirror(sums)) {
                lists.push(pack(sums.iter().copied()));
            }
        });
        let (tiles, mut bounds) = (lists.len().div_ceil(size), vec![0]);
        cut(&mut lists, tiles, &mut bounds);
        Self { side, lists, bounds }
    }

    pub(super) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// A tile, or the mirror images of its lists.
    pub(super) fn get(&self, tile: usize, is_mirrored: bool) -> Tile {
        let mut lists = self.lists[self.bounds[tile]..self.bounds[tile + 1]].to_vec();
        if is_mirrored {
            lists.iter_mut().for_each(|list| *list = mirror(self.side, list));
        }
        lists.sort_unstable_by_key(|&list| Reverse(u64::from_be_bytes(list)));
        Tile { side: self.side, lists }
    }
}

impl Tile {
    /// Where each list's steps lead. The place after the last stands for all lists outside the tile.
    pub(super) fn steps(&self) -> Vec<Steps> {
        let keys: Vec<u64> = self.lists.iter().map(|&list| u64::from_be_bytes(list)).collect();
        let mut steps = vec![[keys.len() as u16; STEPS]; keys.len()];
        let unit = |line: usize| 1_u64 << (8 * (MAX_LINES - 1 - line));
        for (more, less) in
            (0..self.side.lines).flat_map(|i| (0..self.side.lines).map(move |j| (i, j)))
        {
            // A step keeps the order of the lists, so one pass finds them all.
            let mut place = 0;
            for (key, steps) in keys.iter().zip(&mut steps) {
                let wanted = key + unit(more) - unit(less);
                place += keys[place..].iter().take_while(|&&key| key > wanted).count();
                if keys.get(place) == Some(&wanted) {
                    steps[MAX_LINES * more + less] = place as u16;
                }
            }
        }
        steps
    }
}

pub(super) fn unpack(side: Side, list: &List) -> Sums {
    list[..side.lines].iter().map(|&sum| sum.into()).collect()
}

pub(super) fn mirror(side: Side, list: &List) -> List {
    pack(side.mirror(&unpack(side, list)))
}

fn pack(mut sums: impl Iterator<Item = u16>) -> List {
    std::array::from_fn(|_| {
        sums.next().map_or(0, |sum| sum.try_into().expect("the table is small"))
    })
}

/// Halves some lists along the line whose sum varies most, until there are so many tiles.
fn cut(lists: &mut [List], tiles: usize, bounds: &mut Vec<usize>) {
    if tiles <= 1 {
        return bounds.push(bounds[bounds.len() - 1] + lists.len());
    }
    let (mut least, mut most) = ([u8::MAX; MAX_LINES], [0; MAX_LINES]);
    for list in &*lists {
        least = std::array::from_fn(|line| least[line].min(list[line]));
        most = std::array::from_fn(|line| most[line].max(list[line]));
    }
    let line = (0..MAX_LINES).max_by_key(|&line| most[line] - least[line]).unwrap_or(0);
    let middle = (lists.len() as u64 * (tiles / 2) as u64 / tiles as u64) as usize;
    lists.select_nth_unstable_by_key(middle, |&list| {
        u64::from_be_bytes(list).rotate_left(8 * line as u32)
    });
    let (low, high) = lists.split_at_mut(middle);
    cut(low, tiles / 2, bounds);
    cut(high, tiles - tiles / 2, bounds);
}
