//! From a key to the keys that it leads to.

use crate::problem::OptionId;

/// The options that are tried on a key together.
pub(super) const RUN: usize = 64;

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
    /// In a step of many options, the same for each run of [`RUN`], and for each group of so many runs.
    pub(super) run_gates: &'a [u64],
    pub(super) group_gates: &'a [u64],
    /// The items that have their last chance here, and must take it.
    pub(super) due: &'a [u64],
    /// The bits that later steps read, and the first values of the next step's new counters.
    pub(super) keep: &'a [u64],
    pub(super) fresh: &'a [u64],
    pub(super) checks: &'a [CounterRule],
}

impl Transition<'_> {
    /// Visits each key that follows `parent`, after its option's place in the step. `child` is room
    /// for one key. Gives the number of words that gates have spared it.
    #[inline(always)]
    pub(super) fn children(
        &self,
        parent: &[u64],
        child: &mut [u64],
        mut visit: impl FnMut(Option<usize>, &[u64]),
    ) -> usize {
        let words = parent.len();
        let child = &mut child[..words];
        child.copy_from_slice(parent);
        if self.settle(child) {
            visit(None, child);
        }
        if meets(parent, self.gate) {
            return if self.run_gates.is_empty() { 0 } else { self.needs.len() };
        }
        let (mut run, mut spared) = (0, 0);
        while run * RUN < self.options.len() {
            let needs = &self.needs[run * RUN * words..];
            let skipped = self.runs_ruled_out(parent, run);
            if skipped > 0 {
                (run, spared) =
                    (run + skipped, spared + needs.len().min(skipped * RUN * words) - words);
                continue;
            }
            let mut fitting = needs[..needs.len().min(RUN * words)]
                .chunks_exact(words)
                .rfold(0_u64, |fitting, need| fitting << 1 | u64::from(!meets(parent, need)));
            while fitting != 0 {
                let place = RUN * run + fitting.trailing_zeros() as usize;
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
            run += 1;
        }
        spared
    }

    /// How many runs from one on a gate rules out.
    #[inline(always)]
    fn runs_ruled_out(&self, key: &[u64], run: usize) -> usize {
        match self.run_gates {
            [] => 0,
            _ if run.is_multiple_of(RUN)
                && meets(key, &self.group_gates[run / RUN * key.len()..]) =>
            {
                RUN
            }
            gates => meets(key, &gates[run * key.len()..]).into(),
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
