//! Dense bit sets: the live options as one mask, with a bit for each option that was live when the
//! sets were packed.
//!
//! Invariant: each item and each colour id has a mask of its options, which is zero outside its span of
//! chunks and never changes. A node is the live options and the open items, which are copied to be saved.

use std::ops::Range;

use super::simd::*;
use crate::problem::{ColourId, ItemId, Matrix, OptionId};
use crate::representation::{CoverCounts, degree};
use crate::representation::{DomWdeg, Priority};
use crate::representation::{Representation, UnitQueue};

const NO_MASK: u32 = u32::MAX;

/// The options of one item or colour id.
#[derive(Clone, Copy, Debug)]
struct Mask {
    /// The item's number, or the colour id's after all items.
    key: u32,
    /// The chunks that the mask spans.
    from: u32,
    to: u32,
    /// Where the first of them is stored.
    start: u32,
}

impl Mask {
    #[inline(always)]
    fn span(self) -> Range<usize> {
        self.from as usize..self.to as usize
    }

    #[inline(always)]
    fn stored(self) -> Range<usize> {
        self.start as usize..(self.start + self.to - self.from) as usize
    }
}

#[derive(Debug)]
pub(crate) struct DenseSets {
    level: Level,
    /// The option that each bit stands for.
    options: Vec<OptionId>,
    /// Each option's bit; stale for an option that was not packed.
    bit_of: Vec<u32>,
    /// The masks of the primary items, then the others.
    masks: Vec<Mask>,
    mask_of: Vec<u32>,
    first_colour: usize,
    primary_masks: usize,
    chunks: Vec<Chunk>,
    /// The live options, in `width` chunks, and then the masks of the open primary items.
    node: Vec<Chunk>,
    width: usize,
    saved: Vec<Chunk>,
}

impl DenseSets {
    /// The number of options below which narrower sets are hardly faster.
    pub(crate) const NARROWEST: usize = 2 * BITS;

    /// Empty sets, to be packed any number of times.
    pub(crate) fn new(matrix: &Matrix, level: Level) -> Self {
        Self {
            level,
            options: Vec::new(),
            bit_of: vec![0; matrix.option_count()],
            masks: Vec::new(),
            mask_of: vec![NO_MASK; matrix.item_count() + matrix.colour_id_count()],
            first_colour: matrix.item_count(),
            primary_masks: 0,
            chunks: Vec::new(),
            node: Vec::new(),
            width: 0,
            saved: Vec::new(),
        }
    }

    /// The number of options that the sets were packed with.
    pub(crate) fn size(&self) -> usize {
        self.options.len()
    }

    /// Starts again with these options live and these primary items open. They must include every
    /// primary item of the options.
    pub(crate) fn pack(&mut self, matrix: &Matrix, options: &[OptionId], items: &[ItemId]) {
        for mask in self.masks.drain(..) {
            self.mask_of[mask.key as usize] = NO_MASK;
        }
        for item in items {
            self.mask_for(item.index());
        }
        self.primary_masks = items.len();
        self.options.clear();
        self.options.extend_from_slice(options);

        self.for_each_bit(matrix, |sets, key, bit| {
            let (mask, chunk) = (sets.mask_for(key), (bit / BITS) as u32);
            mask.from = if mask.to == 0 { chunk } else { mask.from };
            mask.to = chunk + 1;
        });
        let mut stored = 0;
        for mask in &mut self.masks {
            mask.start = stored;
            stored += mask.to - mask.from;
        }
        self.chunks.clear();
        self.chunks.resize(stored as usize, Chunk::default());
        self.for_each_bit(matrix, |sets, key, bit| {
            let mask = sets.mask(key);
            let (word, bit) =
                locate(&mut sets.chunks[mask.stored()], bit - mask.span().start * BITS);
            *word |= bit;
        });

        self.node.clear();
        self.node.extend(full_mask(options.len()));
        self.width = self.node.len();
        self.node.extend(full_mask(items.len()));
        self.saved.clear();
    }

    /// Visits the key of each mask, with each bit that the mask should have.
    #[inline(always)]
    fn for_each_bit(&mut self, matrix: &Matrix, mut visit: impl FnMut(&mut Self, usize, usize)) {
        for bit in 0..self.options.len() {
            let option = self.options[bit];
            self.bit_of[option.index()] = bit as u32;
            for entry in matrix.entries(option) {
                visit(self, entry.item.index(), bit);
                if entry.colour != ColourId::NONE {
                    visit(self, self.first_colour + entry.colour.index(), bit);
                }
            }
        }
    }

    /// The mask of a key, which is added if it is new.
    #[inline(always)]
    fn mask_for(&mut self, key: usize) -> &mut Mask {
        if self.mask_of[key] == NO_MASK {
            self.mask_of[key] = self.masks.len() as u32;
            self.masks.push(Mask { key: key as u32, from: 0, to: 0, start: 0 });
        }
        &mut self.masks[self.mask_of[key] as usize]
    }

    #[inline(always)]
    fn mask(&self, key: usize) -> Mask {
        self.masks[self.mask_of[key] as usize]
    }

    fn live(&self) -> &[Chunk] {
        &self.node[..self.width]
    }

    #[inline(always)]
    fn open_masks(&self) -> impl Iterator<Item = Mask> {
        let words = self.primary_masks.div_ceil(64);
        let word = |index: usize| self.node[self.width + index / WORDS].0[index % WORDS];
        members((0..words).map(word)).map(|place| self.masks[place])
    }

    fn live_options(&self, item: ItemId) -> impl Iterator<Item = OptionId> {
        let mask = self.mask(item.index());
        let (own, live) = (&self.chunks[mask.stored()], &self.node[mask.span()]);
        let word = move |index: usize| {
            own[index / WORDS].0[index % WORDS] & live[index / WORDS].0[index % WORDS]
        };
        members((0..WORDS * own.len()).map(word))
            .map(move |bit| self.options[mask.span().start * BITS + bit])
    }

    #[inline(always)]
    fn live_in(&self, mask: Mask, simd: impl Simd) -> u32 {
        shared(simd, &self.chunks[mask.stored()], &self.node[mask.span()])
    }

    #[inline(always)]
    fn scan(
        &self,
        simd: impl Simd,
        counts: &CoverCounts,
        weights: &DomWdeg,
        units: &mut UnitQueue,
    ) -> (Priority, u64) {
        let (mut least, mut ticks) = (Priority::NONE, 0);
        for mask in self.open_masks() {
            let item = ItemId(mask.key);
            let degree = degree(self.live_in(mask, simd), counts.need(item));
            ticks += 8 + 2 * u64::from(mask.to - mask.from);
            least = least.min(weights.priority(item, degree));
            match degree {
                0 => break,
                1 => units.push_back(item),
                _ => {}
            }
        }
        (least, ticks)
    }

    #[inline(always)]
    fn close_items(
        &mut self,
        simd: impl Simd,
        option: OptionId,
        matrix: &Matrix,
        counts: &mut CoverCounts,
    ) -> u64 {
        let mut ticks = 0;
        for entry in matrix.entries(option) {
            if !counts.cover(entry.item) {
                continue;
            }
            let place = self.mask_of[entry.item.index()] as usize;
            if place < self.primary_masks {
                clear(&mut self.node[self.width..], place);
            }
            let mask = self.masks[place];
            ticks += 20 + u64::from(mask.to - mask.from);
            let (clashing, live) = (&self.chunks[mask.stored()], &mut self.node[mask.span()]);
            if entry.colour == ColourId::NONE {
                strike(simd, live, clashing);
                continue;
            }
            // The options that agree on the colour stay. Their span lies within the item's.
            let colour =
                self.masks[self.mask_of[self.first_colour + entry.colour.index()] as usize];
            let (from, to) = ((colour.from - mask.from) as usize, (colour.to - mask.from) as usize);
            strike(simd, &mut live[..from], &clashing[..from]);
            strike(simd, &mut live[to..], &clashing[to..]);
            let agreeing = &self.chunks[colour.stored()];
            for ((live, clashing), agreeing) in
                live[from..to].iter_mut().zip(&clashing[from..to]).zip(agreeing)
            {
                *live = (simd.load(live) & (!simd.load(clashing) | simd.load(agreeing))).store();
            }
        }
        ticks
    }

    fn remove(&mut self, option: OptionId) {
        clear(&mut self.node, self.bit_of[option.index()] as usize);
    }
}

#[inline(always)]
fn strike(simd: impl Simd, live: &mut [Chunk], clashing: &[Chunk]) {
    for (live, clashing) in live.iter_mut().zip(clashing) {
        *live = (simd.load(live) & !simd.load(clashing)).store();
    }
}

/// The number of bits that two masks share.
#[inline(always)]
fn shared(simd: impl Simd, a: &[Chunk], b: &[Chunk]) -> u32 {
    let mut counts = simd.splat(0);
    for (a, b) in a.iter().zip(b) {
        counts += (simd.load(a) & simd.load(b)).count_ones();
    }
    counts.reduce_sum() as u32
}

/// The word that holds a bit of a mask, and that bit within it.
#[inline(always)]
fn locate(mask: &mut [Chunk], bit: usize) -> (&mut u64, u64) {
    (&mut mask[bit / BITS].0[bit / 64 % WORDS], 1 << (bit % 64))
}

#[inline(always)]
fn clear(mask: &mut [Chunk], bit: usize) {
    let (word, bit) = locate(mask, bit);
    *word &= !bit;
}

fn full_mask(bits: usize) -> impl Iterator<Item = Chunk> {
    let word = move |done: usize| low_bits(bits.saturating_sub(done));
    (0..bits).step_by(BITS).map(move |done| Chunk(std::array::from_fn(|at| word(done + 64 * at))))
}

impl Representation for DenseSets {
    fn live_count(&self) -> usize {
        dispatch!(self.level, simd => shared(simd, self.live(), self.live())) as usize
    }

    fn is_live(&self, option: OptionId) -> bool {
        let bit = self.bit_of[option.index()] as usize;
        self.options.get(bit) == Some(&option)
            && self.node[bit / BITS].0[bit / 64 % WORDS] >> (bit % 64) & 1 == 1
    }

    fn len(&self, item: ItemId) -> u32 {
        dispatch!(self.level, simd => self.live_in(self.mask(item.index()), simd))
    }

    fn first(&self, item: ItemId) -> Option<OptionId> {
        self.live_options(item).next()
    }

    fn first_few(&self, item: ItemId, most: usize, options: &mut Vec<OptionId>) {
        options.extend(self.live_options(item).take(most));
    }

    fn list(&self, _: &Matrix, options: &mut Vec<OptionId>, items: &mut Vec<ItemId>) {
        options.clear();
        options.extend(
            members(self.live().iter().flat_map(|chunk| chunk.0)).map(|bit| self.options[bit]),
        );
        items.clear();
        items.extend(self.open_masks().map(|mask| ItemId(mask.key)));
    }

    fn pick(
        &mut self,
        counts: &CoverCounts,
        weights: &DomWdeg,
        units: &mut UnitQueue,
    ) -> (Priority, u64) {
        dispatch!(self.level, simd => self.scan(simd, counts, weights, units))
    }

    fn include(
        &mut self,
        option: OptionId,
        matrix: &Matrix,
        counts: &mut CoverCounts,
        _: &mut UnitQueue,
    ) -> u64 {
        let ticks = dispatch!(self.level, simd => self.close_items(simd, option, matrix, counts));
        self.remove(option);
        ticks + 2 * self.width as u64
    }

    fn exclude(&mut self, option: OptionId, _: &Matrix, _: &CoverCounts, _: &mut UnitQueue) {
        self.remove(option);
    }

    fn save(&mut self) -> usize {
        self.saved.extend_from_slice(&self.node);
        self.saved.len() - self.node.len()
    }

    fn restore(&mut self, mark: usize, _: &Matrix) {
        let saved = &self.saved[mark..mark + self.node.len()];
        self.node.copy_from_slice(saved);
        self.saved.truncate(mark);
    }
}
