//! A problem as a series of steps.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::slots::{Slot, Slots};
use super::transition::{CounterRule, RUN, Transition};
use crate::checkpoint::Fingerprint;
use crate::cost::Measure;
use crate::problem::{Bounds, ColourId, Columns, Entry, ItemId, Matrix, OptionId};

/// Masks this short are allowed in any memory, since they take no more than the problem itself.
const SHORT_WORDS: usize = 4;

/// Where a step's options, checks and gates end.
#[derive(Clone, Copy, Debug, Default)]
struct StepEnd {
    options: usize,
    checks: usize,
    /// See [`Plan::likely_options`].
    likely: usize,
    /// In words.
    run_gates: usize,
    group_gates: usize,
}

/// Each solution of the problem is exactly one way through the steps.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// In a count by cost, the last word of a key is the total cost so far.
    pub(super) measure: Measure,
    pub(super) words: usize,
    /// For each step, the binary logarithm of a bound on the keys after it.
    pub(super) widths: Vec<f64>,
    ends: Vec<StepEnd>,
    options: Vec<OptionId>,
    losses: Vec<i64>,
    checks: Vec<CounterRule>,
    /// The masks of [`Transition`], for each option or for each step. `fresh` starts with the first key.
    needs: Vec<u64>,
    blocks: Vec<u64>,
    adds: Vec<u64>,
    gates: Vec<u64>,
    run_gates: Vec<u64>,
    group_gates: Vec<u64>,
    dues: Vec<u64>,
    keeps: Vec<u64>,
    fresh: Vec<u64>,
}

/// How far the steps so far have got with each item.
struct Frontier {
    slots: Slots,
    /// The bits in use.
    active: Vec<u64>,
    steps_done: Vec<u32>,
    last_step: Vec<Option<usize>>,
    widths: Vec<f64>,
    width: f64,
    /// A bound on the number of totals that the costs so far have.
    totals: f64,
}

impl Plan {
    /// None if keys would be too long, or `fits` refuses the bytes of their masks. Each item has an
    /// option, and each option an item of `order`.
    pub(super) fn new(
        matrix: &Matrix,
        columns: &Columns,
        order: &[ItemId],
        measure: Measure,
        mut fits: impl FnMut(usize) -> bool,
    ) -> Option<Self> {
        let (options, ends) = deal(matrix, columns, order);
        let starts = std::iter::once(&0).chain(&ends);
        let steps: Vec<&[OptionId]> =
            starts.zip(&ends).map(|(&start, &end)| &options[start..end]).collect();
        let slots = Slots::assign(matrix, &steps)?;
        let by_cost = measure == Measure::ByCost;
        let words = Some(slots.words + usize::from(by_cost)).filter(|&words| {
            words <= SHORT_WORDS || fits(8 * words * (3 * options.len() + 4 * steps.len()))
        })?;
        let mut frontier = Frontier {
            slots,
            active: vec![0; words],
            steps_done: vec![0; matrix.item_count()],
            last_step: vec![None; matrix.item_count()],
            widths: vec![0.0; matrix.item_count()],
            width: 0.0,
            totals: 1.0,
        };
        frontier.active[words - 1] = if by_cost { !0 } else { 0 };
        let mut plan = Self { measure, words, ..Self::default() };
        steps.iter().for_each(|options| plan.add_step(matrix, options, &mut frontier));
        append(&mut plan.fresh, words);
        Some(plan)
    }

    /// The number of steps.
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn option_count(&self) -> usize {
        self.options.len()
    }

    /// About how many of a step's options agree with the colours that a key has.
    pub(super) fn likely_options(&self, step: usize) -> usize {
        self.ends[step].likely
    }

    /// About how many of them a key is tried with, since gates spare it the others.
    pub(super) fn tried_options(&self, step: usize) -> usize {
        let all = self.step(step).options.len();
        all.min(self.likely_options(step) + 2 * RUN + all / RUN)
    }

    pub(super) fn first_key(&self) -> &[u64] {
        &self.fresh[..self.words]
    }

    pub(super) fn step(&self, step: usize) -> Transition<'_> {
        let start = step.checked_sub(1).map_or(StepEnd::default(), |before| self.ends[before]);
        let (end, words) = (self.ends[step], self.words);
        let (of_options, own) =
            (start.options * words..end.options * words, step * words..(step + 1) * words);
        Transition {
            options: &self.options[start.options..end.options],
            losses: self.losses.get(start.options..end.options).unwrap_or_default(),
            needs: &self.needs[of_options.clone()],
            blocks: &self.blocks[of_options.clone()],
            adds: &self.adds[of_options],
            gate: &self.gates[own.clone()],
            run_gates: &self.run_gates[start.run_gates..end.run_gates],
            group_gates: &self.group_gates[start.group_gates..end.group_gates],
            due: &self.dues[own.clone()],
            keep: &self.keeps[own.clone()],
            fresh: &self.fresh[own.end..][..words],
            checks: &self.checks[start.checks..end.checks],
        }
    }

    /// All that a count by this plan depends on.
    pub(super) fn fingerprint(&self) -> Vec<u64> {
        let mut print = Fingerprint::default();
        print.numbers(self.ends.iter().flat_map(|end| [end.options as u32, end.checks as u32]));
        for &CounterRule { word, field, least, safe } in &self.checks {
            print.words(&[word as u64, field, least, safe.0, safe.1]);
        }
        [&self.needs, &self.blocks, &self.adds, &self.dues, &self.keeps, &self.fresh]
            .into_iter()
            .for_each(|masks| print.words(masks));
        print.into_words()
    }

    fn add_step(&mut self, matrix: &Matrix, options: &[OptionId], frontier: &mut Frontier) {
        let (step, words) = (self.len(), self.words);
        append(&mut self.gates, words).fill(!0);
        append(&mut self.dues, words);
        append(&mut self.fresh, words);
        let entries = || options.iter().flat_map(|&option| matrix.entries(option));
        for entry in entries() {
            if frontier.last_step[entry.item.index()].replace(step) != Some(step) {
                self.add_item(matrix, entry, frontier);
            }
        }
        let (start, mut sorted) = (self.needs.len(), Cow::from(options));
        if options.len() > 2 * RUN {
            // Options that need the same bits come together, and so their runs get gates.
            sorted.to_mut().sort_by_cached_key(|&option| {
                // Only an item that earlier steps have had can rule an option out.
                let entries = matrix.entries(option).iter();
                let known = entries.filter(|entry| frontier.steps_done[entry.item.index()] > 1);
                let slots = known.map(|entry| frontier.slots.of(entry));
                let mut bits = SmallVec::<[_; 12]>::from_iter(
                    slots.map(|it| (64 * it.word as u32 + it.mask.ilog2()) as u16),
                );
                bits.sort_unstable();
                bits
            });
        }
        sorted.iter().for_each(|&option| self.add_option(matrix, option, &frontier.slots));
        if options.len() > 2 * RUN {
            let runs = gates_of(&self.needs[start..], words);
            self.group_gates.extend(gates_of(&runs, words));
            self.run_gates.extend(runs);
        }
        for slot in entries().map(|entry| frontier.slots.of(entry)) {
            frontier.active[slot.word] &= if slot.last == step { !slot.mask } else { !0 };
        }
        self.keeps.extend_from_slice(&frontier.active);
        if self.measure == Measure::ByCost {
            let costs = || options.iter().map(|&option| matrix.cost(option));
            frontier.totals += costs().fold(0, i64::max).abs_diff(costs().fold(0, i64::min)) as f64;
        }
        self.widths.push(frontier.width + frontier.totals.log2());
        self.ends.push(StepEnd {
            options: self.options.len(),
            checks: self.checks.len(),
            likely: likely_options(matrix, options, &frontier.steps_done),
            run_gates: self.run_gates.len(),
            group_gates: self.group_gates.len(),
        });
    }

    /// Does for the current step what one of its items calls for.
    fn add_item(&mut self, matrix: &Matrix, entry: &Entry, frontier: &mut Frontier) {
        let (item, slot, slots) = (entry.item.index(), frontier.slots.of(entry), &frontier.slots);
        let (lifetime, bounds) = (&slots.lifetimes[item], matrix.bounds(entry.item));
        let word = self.len() * self.words + slot.word;
        frontier.steps_done[item] += 1;
        let (done, left) = (frontier.steps_done[item], lifetime.steps - frontier.steps_done[item]);
        if done == 1 {
            for slot in lifetime.slots.iter().map(|&slot| slots.slots[slot as usize]) {
                frontier.active[slot.word] |= slot.mask;
            }
        }

        let mut states = lifetime.slots.len() as u32 + 1;
        if slots.is_unbounded(matrix, entry.item) {
            let (field, safe) = (slot.mask, (slot.mask, slot.mask));
            self.checks.extend((left == 0).then_some(CounterRule {
                word: slot.word,
                field,
                least: field,
                safe,
            }));
        } else if bounds.upper > 1 {
            let capacity = slots.capacity(matrix, entry.item);
            let zero = slot.top() - u64::from(capacity) * slot.unit();
            self.fresh[word] |= if done == 1 { zero } else { 0 };
            self.checks.push(check(slot, zero, capacity, bounds, left));
            let safe = bounds.upper.saturating_sub(left).min(done).saturating_sub(bounds.lower);
            states =
                (capacity.min(done) + 1).saturating_sub(bounds.lower.saturating_sub(left) + safe);
        } else if left == 0 && bounds.lower == 1 {
            self.dues[word] |= slot.mask;
        }
        let width = if left == 0 { 0.0 } else { f64::from(states.max(1)).log2() };
        frontier.width += width - std::mem::replace(&mut frontier.widths[item], width);
    }

    fn add_option(&mut self, matrix: &Matrix, option: OptionId, slots: &Slots) {
        let (step, words) = (self.len(), self.words);
        let [need, block, add] =
            [&mut self.needs, &mut self.blocks, &mut self.adds].map(|masks| append(masks, words));
        for entry in matrix.entries(option) {
            let own = slots.of(entry);
            if slots.is_unbounded(matrix, entry.item) {
                block[own.word] |= own.mask;
                continue;
            }
            need[own.word] |= own.top();
            if matrix.bounds(entry.item).upper > 1 {
                add[own.word] |= own.unit();
                continue;
            }
            let clashing = slots.lifetimes[entry.item.index()].slots.iter();
            for other in clashing.map(|&slot| slots.slots[slot as usize]) {
                block[other.word] |= if other.last >= step { other.mask } else { 0 };
            }
            block[own.word] &= if entry.colour == ColourId::NONE { !0 } else { !own.mask };
        }
        match self.measure {
            Measure::Count => {}
            Measure::ByCost => add[words - 1] = matrix.cost(option) as u64,
            Measure::Best(wanted) => self.losses.push(wanted.goal.orient(matrix.cost(option))),
        }
        self.gates[step * words..].iter_mut().zip(need).for_each(|(gate, need)| *gate &= *need);
        self.options.push(option);
    }
}

/// The options in the order of their first items, and where each step ends among them. An item
/// that may take several options has a step for each.
fn deal(matrix: &Matrix, columns: &Columns, order: &[ItemId]) -> (Vec<OptionId>, Vec<usize>) {
    let (mut options, mut ends) = (Vec::with_capacity(matrix.option_count()), Vec::new());
    let mut dealt = fixedbitset::FixedBitSet::with_capacity(matrix.option_count());
    for &item in order {
        let start = options.len();
        options.extend(columns.of(item).iter().filter(|option| !dealt.put(option.index())));
        let first = if matrix.bounds(item).upper > 1 { 0 } else { options.len() };
        ends.extend(first.max(start + 1)..=options.len());
    }
    (options, ends)
}

/// The most options that give the same colours to the items of earlier steps.
fn likely_options(matrix: &Matrix, options: &[OptionId], steps_done: &[u32]) -> usize {
    let known = |&option: &OptionId| {
        let entries = matrix.entries(option).iter().filter(|it| steps_done[it.item.index()] > 1);
        SmallVec::<[_; 8]>::from_iter(entries.filter(|it| it.colour != ColourId::NONE).copied())
    };
    if options.len() <= 2 * RUN || options.iter().any(|it| known(it).is_empty()) {
        return options.len();
    }
    let mut colours = Vec::from_iter(options.iter().map(known));
    colours.sort_unstable();
    colours.chunk_by(|one, next| one == next).map(<[_]>::len).max().unwrap_or(0)
}

/// The check on a counter that starts at `zero`, when `left` more steps may add to it.
fn check(slot: Slot, zero: u64, capacity: u32, bounds: Bounds, left: u32) -> CounterRule {
    let value = |covers: u32| match covers <= capacity {
        true => zero + u64::from(covers) * slot.unit(),
        false => u64::MAX,
    };
    let most_safe = bounds.upper.saturating_sub(left).min(capacity);
    let least = value(bounds.lower.saturating_sub(left));
    CounterRule {
        word: slot.word,
        field: slot.mask,
        least,
        safe: (value(bounds.lower), value(most_safe)),
    }
}

/// For each run of some masks, the bits that all of it has.
fn gates_of(masks: &[u64], words: usize) -> Vec<u64> {
    let common =
        |run: &[u64], word| run.iter().skip(word).step_by(words).fold(!0, |all, own| all & own);
    masks
        .chunks(RUN * words)
        .flat_map(|run| (0..words).map(move |word| common(run, word)))
        .collect()
}

/// Adds an empty mask.
fn append(masks: &mut Vec<u64>, words: usize) -> &mut [u64] {
    let start = masks.len();
    masks.resize(start + words, 0);
    &mut masks[start..]
}
