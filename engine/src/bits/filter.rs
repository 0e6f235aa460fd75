//! Finding the dead ends among 256 of the memo's keys at once.

use super::simd::*;
use super::transpose::{node_at, transpose};

/// A key is dead if a bit that it must yet get is clear, and each option with that bit has another
/// that is set.
#[derive(Debug)]
pub(crate) struct DeadKeyFilter {
    level: Level,
    words: usize,
    /// The bits that every key must get.
    wanted: Vec<u16>,
    /// The options' bits, each one's wanted bits first; and for each how many those are, and all.
    bits: Vec<u16>,
    lengths: Vec<(u16, u16)>,
}

/// Room for a block of keys, by bit; and for each bit, the keys in which all its options are blocked.
#[derive(Debug, Default)]
pub(crate) struct KeyBlock {
    rows: Vec<[Chunk; 64]>,
    stuck: Vec<Chunk>,
}

impl DeadKeyFilter {
    /// The most keys in a block.
    pub(crate) const BLOCK: usize = BITS;

    /// `options` has the mask of every option that can set a wanted bit.
    pub(crate) fn new<'a>(
        level: Level,
        wanted: &[u64],
        options: impl Iterator<Item = &'a [u64]>,
    ) -> Self {
        let places = |mask: &mut dyn Iterator<Item = u64>| {
            members(mask).map(|bit| bit as u16).collect::<Vec<_>>()
        };
        let (mut bits, mut lengths) = (Vec::new(), Vec::new());
        for option in options {
            let own = places(&mut option.iter().zip(wanted).map(|(word, wanted)| word & wanted));
            let others =
                places(&mut option.iter().zip(wanted).map(|(word, wanted)| word & !wanted));
            if !own.is_empty() {
                lengths.push((own.len() as u16, (own.len() + others.len()) as u16));
                bits.extend(own.into_iter().chain(others));
            }
        }
        Self {
            level,
            words: wanted.len(),
            wanted: places(&mut wanted.iter().copied()),
            bits,
            lengths,
        }
    }

    /// The ticks for a block.
    pub(crate) fn ticks(&self) -> u64 {
        (1200 * self.words + 3 * self.bits.len() + 6 * self.lengths.len()) as u64
    }

    /// The places, in order, of the keys that are not dead, among rows of `stride` words that start
    /// with one.
    pub(crate) fn survivors(
        &self,
        rows: &[u64],
        stride: usize,
        block: &mut KeyBlock,
    ) -> impl Iterator<Item = usize> + use<> {
        block.rows.resize(self.words, [Chunk::default(); 64]);
        block.stuck.resize(64 * self.words, Chunk::default());
        let dead = dispatch!(self.level, simd => self.dead(simd, rows, stride, block));
        let keys = rows.len() / stride;
        members(dead.0.map(|word| !word)).take_while(move |&place| place < keys)
    }

    #[inline(always)]
    fn dead(
        &self,
        simd: impl Simd,
        keys: &[u64],
        stride: usize,
        KeyBlock { rows, stuck }: &mut KeyBlock,
    ) -> Chunk {
        let mut column = [0; BITS];
        for (word, rows) in rows.iter_mut().enumerate() {
            for (place, key) in keys.chunks_exact(stride).take(BITS).enumerate() {
                column[node_at(place / 64, place % 64)] = key[word];
            }
            transpose(simd, &column, rows);
        }
        let rows = rows.as_flattened();
        for &bit in &self.wanted {
            stuck[usize::from(bit)] = (!simd.load(&rows[usize::from(bit)])).store();
        }
        let mut rest = &self.bits[..];
        for &(own, all) in &self.lengths {
            let bits;
            (bits, rest) = rest.split_at(all.into());
            let mut blocked = simd.splat(0);
            for &bit in bits {
                blocked |= simd.load(&rows[usize::from(bit)]);
            }
            for &bit in &bits[..own.into()] {
                stuck[usize::from(bit)] = (simd.load(&stuck[usize::from(bit)]) & blocked).store();
            }
        }
        let mut dead = simd.splat(0);
        for &bit in &self.wanted {
            dead |= simd.load(&stuck[usize::from(bit)]);
        }
        dead.store()
    }
}
