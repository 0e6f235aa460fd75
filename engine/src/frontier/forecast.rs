//! What a plan will cost, from runs that keep only a sample of each layer.
//!
//! A sample misses most merges, so by its growth alone the layers would seem far too large. But when
//! several independent runs have each caught some of a layer's keys, the keys that were caught twice
//! tell how many there are (Chao, Biometrics 1987). That takes only about √n rows for a layer of n.

use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::expansion::{BATCH_TICKS, Resources};
use super::layer::Layer;
use super::plan::Plan;
use super::row::{RUNS, Weight};
use super::sampled::SampledRun;
use super::work::{child_ticks, row_ticks};
use crate::cost::Measure;

/// A step ends once the sample has grown by this factor.
pub(super) const MAX_GROWTH: usize = 8;
/// Chao's figure is a lower bound, since some keys are far more likely to be caught than others. A layer
/// is taken to be larger by at most this power of the figure over the keys that were caught. On tilings,
/// Star Battles and Knuth's files, 2,048 rows then gave the ticks within a factor of four.
const UNEVENNESS: f64 = 0.4;
/// Keeps the sums finite.
const MAX_ROWS: f64 = 1e200;
/// The share of the ticks that the way back adds, for the best solutions.
const WAY_BACK: f64 = 0.3;
/// The ticks from which a pass says much about its forecast, and how many times slower it is if that has misled.
const TELLING_TICKS: f64 = 1e6;
const MISLED: f64 = 4.0;
/// A smaller sample that dies out has mostly dwindled by chance long before.
const TELLING_SIZE: usize = 1000;

/// What most of a forecast's ticks rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    /// Nothing: the sample has died out before.
    Guess,
    /// The widths and the growth of a sample, which err on the high side by any factor.
    Bound,
    /// Keys that were caught twice, or whole layers.
    Measured,
}

#[derive(Clone, Copy, Debug)]
struct StepForecast {
    rows: f64,
    /// The ticks of the earlier steps, of this one, and of the later ones.
    before: f64,
    own: f64,
    after: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Forecast {
    steps: Vec<StepForecast>,
    pub(crate) basis: Basis,
    /// How many times longer it would take without merging.
    pub(crate) compression: f64,
    /// The most that two layers take together.
    pub(crate) bytes: f64,
}

impl Forecast {
    /// A bound from the widths alone.
    pub(super) fn by_widths(plan: &Plan) -> Self {
        let mut draft = Draft::default();
        for number in 0..plan.len() {
            let (step, options) = (plan.step(number), plan.likely_options(number) as f64);
            let tried = (plan.tried_options(number) + 1) as f64 / (step.options.len() + 1) as f64;
            draft.add_step(
                plan,
                (Some(tried * row_ticks(&step) as f64), (options / 2.0).ceil()),
                draft.rows() * (options + 1.0),
                Basis::Bound,
            );
        }
        Self { compression: 1.0, ..draft.finish(plan) }
    }

    pub(crate) fn ticks(&self) -> f64 {
        self.steps[0].own + self.steps[0].after
    }

    /// The rows of all layers.
    pub(crate) fn nodes(&self) -> f64 {
        self.steps.iter().map(|step| step.rows).sum()
    }

    /// The ticks that are left to a pass which has taken so many to get some share of the way through a step.
    pub(super) fn ticks_left(&self, (step, share): (usize, f64), spent: u64) -> f64 {
        let (before, own) = (self.steps[step].before, self.steps[step].own);
        // The first few layers say little about the rest.
        let pace = (spent as f64 + TELLING_TICKS) / (before + share * own + TELLING_TICKS);
        let left = pace * (self.steps[step].after + (1.0 - share) * own);
        // A sample that was far too small here may have dwindled to nothing later on.
        let steps_left = 1.0 - step as f64 / self.steps.len() as f64;
        if pace > MISLED { left.max(steps_left * spent as f64) } else { left }
    }
}

/// A forecast up to some step.
#[derive(Debug, Default)]
struct Draft {
    /// They lack the ticks after them.
    steps: Vec<StepForecast>,
    /// The next layer's rows, and what that figure rests on.
    next: Option<(f64, Basis)>,
    /// The binary logarithm of the partial solutions that those stand for.
    ways: f64,
    unmerged_ticks: f64,
    ticks_by_basis: [f64; 3],
    bytes: f64,
}

impl Draft {
    fn rows(&self) -> f64 {
        self.next.map_or(1.0, |next| next.0)
    }

    /// Adds a step that leaves so many rows. Each row has so many children, and if a sample has shown that, takes so many ticks without them.
    fn add_step(
        &mut self,
        plan: &Plan,
        (ticks, children): (Option<f64>, f64),
        left: f64,
        basis: Basis,
    ) {
        let (number, (rows, own_basis)) = (self.steps.len(), self.next.unwrap_or((1.0, basis)));
        let is_count = !matches!(plan.measure, Measure::Best(_));
        let words = plan.words + 1 + if is_count { self.ways as usize / 64 } else { 0 };
        let each = ticks.unwrap_or(row_ticks(&plan.step(number)) as f64)
            + children * child_ticks(words) as f64;
        let left = left.min(plan.widths[number].exp2()).clamp(1.0, MAX_ROWS);
        let before = self.steps.last().map_or(0.0, |last| last.before + last.own);
        self.steps.push(StepForecast { rows, before, own: rows * each, after: 0.0 });
        self.ticks_by_basis[own_basis as usize] += rows * each;
        self.unmerged_ticks += self.ways.exp2() * each;
        self.bytes = self.bytes.max(rows.max(left) * (12 * words + 8) as f64);
        (self.next, self.ways) = (Some((left, basis)), (self.ways + children.log2()).max(0.0));
    }

    /// Takes each step to cost as much as any before it. That errs on the high side.
    fn stay_at_peak(&mut self) {
        let (mut peak, mut before) = (0.0, 0.0);
        for step in &mut self.steps {
            peak = step.own.max(peak);
            (step.before, step.own, before) = (before, peak, before + peak);
        }
        self.ticks_by_basis = [0.0, before, 0.0];
    }

    fn finish(mut self, plan: &Plan) -> Forecast {
        let mut ticks = 0.0;
        for step in self.steps.iter_mut().rev() {
            (step.after, ticks) = (ticks, ticks + step.own);
        }
        let back = if matches!(plan.measure, Measure::Best(_)) { WAY_BACK * ticks } else { 0.0 };
        self.steps.iter_mut().for_each(|step| step.after += back);
        let basis = match self.ticks_by_basis.map(|own| own / ticks) {
            [_, _, measured] if measured >= 0.5 => Basis::Measured,
            [guessed, _, _] if guessed >= 0.5 => Basis::Guess,
            _ => Basis::Bound,
        };
        let compression = (self.unmerged_ticks / ticks).max(1.0);
        Forecast { steps: self.steps, basis, compression, bytes: self.bytes }
    }
}

/// Makes a forecast from samples, a step at a time.
#[derive(Debug)]
pub(super) struct Forecaster {
    /// All runs at once. A key's weight says which of them have it.
    runs: SampledRun,
    /// The rows that they keep together.
    size: usize,
    /// Whether no row has been left out so far.
    pub(super) is_whole: bool,
    draft: Draft,
    rng: ChaCha8Rng,
}

impl Forecaster {
    pub(super) fn new(plan: &Arc<Plan>, size: usize, resources: Resources) -> Self {
        let (runs, rng) =
            (SampledRun::new(plan, Weight::Runs, resources), ChaCha8Rng::seed_from_u64(0));
        Self { runs, size, is_whole: true, draft: Draft::default(), rng }
    }

    /// Takes a step. Gives its ticks, and the forecast if it was the last.
    pub(super) fn advance(&mut self) -> (u64, Option<Forecast>) {
        // The rows are in random order, so the first of them are a fair sample too.
        let parents = self.runs.layer.len() as u64;
        let (next, work) = self.runs.take_step(MAX_GROWTH * self.size);
        self.is_whole &= work.nodes == parents;
        let each = |total: f64| total / work.nodes as f64;
        let (rows, basis) = self.rows_of(&next, self.draft.rows() * each(next.len() as f64));
        let own = work.ticks - work.children * child_ticks(next.shape.stride()) - BATCH_TICKS;
        let row = (Some(each(own as f64)), each(work.children as f64));
        self.draft.add_step(&self.runs.plan, row, rows, basis);
        self.thin(&next);
        let ticks = work.ticks + 30 * next.len() as u64;
        if !self.runs.is_over() {
            return (ticks, None);
        }
        let (mut draft, plan) = (std::mem::take(&mut self.draft), &self.runs.plan);
        while draft.steps.len() < plan.len() {
            draft.add_step(plan, (None, 1.0), rows, basis);
        }
        if basis == Basis::Guess && self.size < TELLING_SIZE {
            draft.stay_at_peak();
        }
        (ticks, Some(draft.finish(plan)))
    }

    /// The size of the layer that has given a sample, where its growth says `grown`.
    fn rows_of(&self, sample: &Layer, grown: f64) -> (f64, Basis) {
        let (caught, mut by_runs) = (sample.len() as f64, [0.0; RUNS + 1]);
        if self.is_whole {
            return (caught, Basis::Measured);
        }
        for row in sample.all_rows() {
            by_runs[row[row.len() - 1].count_ones() as usize] += 1.0;
        }
        match by_runs {
            _ if caught == 0.0 => (self.draft.rows(), Basis::Guess),
            [_, once, twice, ..] if twice >= 2.0 || once <= caught / 2.0 => {
                let missed = (1.0 - 1.0 / RUNS as f64) * once * once / (2.0 * f64::max(twice, 1.0));
                let least = caught + missed;
                (grown.clamp(least, least * (least / caught).powf(UNEVENNESS)), Basis::Measured)
            }
            _ => (grown.max(caught), Basis::Bound),
        }
    }

    /// Lets each run keep its share of the keys that it has reached. One that has none starts again
    /// from those of the others.
    fn thin(&mut self, layer: &Layer) {
        let rows = Vec::from_iter(layer.all_rows());
        self.is_whole &= rows.len() <= self.size;
        let mut marks = vec![if self.is_whole { (1 << RUNS) - 1 } else { 0 }; rows.len()];
        for run in (0..RUNS).filter(|_| !self.is_whole) {
            let has = |&place: &usize| rows[place][layer.shape.key] >> run & 1 == 1;
            let mut own = Vec::from_iter((0..rows.len()).filter(has));
            if own.is_empty() {
                own.extend(0..rows.len());
            }
            own.sample(&mut self.rng, self.size / RUNS).for_each(|&place| marks[place] |= 1 << run);
        }
        let mut kept = Vec::from_iter(rows.into_iter().zip(marks).filter(|row| row.1 != 0));
        kept.shuffle(&mut self.rng);
        kept.into_iter().for_each(|(row, marks)| self.runs.keep(row, marks));
    }
}
