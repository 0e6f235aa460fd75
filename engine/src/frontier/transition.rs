//! From a key to the keys that it leads to.

use crate::problem::OptionId;

/// The rule for the field of a key that counts an item's covers. Its values are in place.
#[derive(Clone, Copy, Debug)]
pub(super) struct CounterRule {
    pub(super) word: usize,
    pub(super) field: u64,
    /// Below this, the later steps cannot give the item enough covers.
    pub(super) least: u64,
    /// From here to there, they cannot break its bounds, so those values are all made the first.
    pub(super) safe: (u64, u64),
}

/// A choice of one option, or none. Each mask is as long as a key.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transition<'a> {
    pub(super) options: &'a [OptionId],
    /// Those of the options, if the best solutions are sought.
    pub(super) losses: &'a [i64],
    /// A mask for each option: the bits that rule it out, those that it sets, and what it adds.
    pub(super) needs: &'a [u64],
    pub(super) blocks: &'a [u64],
    pub(super) adds: &'a [u64],
    /// The bits that rule out every option.
    pub(super) gate: &'a [u64],
    /// The items that have their last chance here, and must take it.
    pub(super) due: &'a [u64],
    /// The bits that later steps read, and the first values of the next step's new counters.
    pub(super) keep: &'a [u64],
    pub(super) fresh: &'a [u64],
    pub(super) checks: &'a [CounterRule],
}

impl Transition<'_> {
    /// Visits each key that follows `parent`, after its option's place in the step. `child` is room
    /// for one key.
    #[inline(always)]
    pub(super) fn children(
        &self,
        parent: &[u64],
        child: &mut [u64],
        mut visit: impl FnMut(Option<usize>, &[u64]),
    ) {
        let words = parent.len();
        let child = &mut child[..words];
        child.copy_from_slice(parent);
        if self.settle(child) {
            visit(None, child);
        }
        if meets(parent, self.gate) {
            return;
        }
        for (run, needs) in self.needs.chunks(64 * words).enumerate() {
            let mut fitting = needs
                .chunks_exact(words)
                .rfold(0_u64, |fitting, need| fitting << 1 | u64::from(!meets(parent, need)));
            while fitting != 0 {
                let place = 64 * run + fitting.trailing_zeros() as usize;
                fitting &= fitting - 1;
                let (block, add) =
                    (&self.blocks[place * words..][..words], &self.adds[place * words..][..words]);
                for word in 0..words {
                    // Only a total cost wraps, when it changes its sign.
                    child[word] = (parent[word] | block[word]).wrapping_add(add[word]);
                }
                if self.settle(child) {
                    visit(Some(place), child);
                }
            }
        }
    }

    /// The loss of a choice.
    #[inline(always)]
    pub(super) fn loss(&self, place: Option<usize>) -> i64 {
        place.map_or(0, |place| self.losses[place])
    }

    /// The bits that each child has as its parent has them.
    pub(super) fn untouched(&self) -> Vec<u64> {
        let mut bits = self.keep.to_vec();
        for block in self.blocks.chunks(bits.len()) {
            bits.iter_mut().zip(block).for_each(|(bits, block)| *bits &= !block);
        }
        self.checks.iter().for_each(|check| bits[check.word] &= !check.field);
        bits
    }

    /// Forgets what later steps do not need. False if the key is a dead end.
    #[inline(always)]
    fn settle(&self, key: &mut [u64]) -> bool {
        let words = key.len();
        let (due, keep, fresh) = (&self.due[..words], &self.keep[..words], &self.fresh[..words]);
        if (0..words).fold(0, |missing, word| missing | due[word] & !key[word]) != 0 {
            return false;
        }
        for &CounterRule { word, field, least, safe } in self.checks {
            let value = key[word] & field;
            if value < least {
                return false;
            }
            if (safe.0..=safe.1).contains(&value) {
                key[word] -= value - safe.0;
            }
        }
        (0..words).for_each(|word| key[word] = key[word] & keep[word] | fresh[word]);
        true
    }
}

#[inline(always)]
fn meets(key: &[u64], mask: &[u64]) -> bool {
    key.iter().zip(&mask[..key.len()]).fold(0, |common, (key, mask)| common | key & mask) != 0
}
