//! Every constant by which the portfolio divides its time, and the rules that use them.
//!
//! "A quarter: 2x" below says that with a quarter of the value, the input that suffered most took twice
//! the ticks on one thread. The inputs were 52 counts and verdicts: those that the memo wins, those that
//! the search wins, hard puzzles, and models with symmetries. A constant without such a figure was set by
//! comparing the default with `--memo on` and `--memo off` in the benchmark.

use super::Task;
use super::strategy::{LeadProgress, PortfolioProgress};
use crate::frontier::Basis;
use crate::memo::MemoForecast;
use crate::run::{Budget, Learning, Policy};

/// Ticks that grow with a problem: a base, and so many for each of its entries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threshold(u64, u64);

/// The search's first round. A quarter: 2.9x on a
/// product of queens, whose tree is misjudged. Four times: 2.6x on a small count.
pub(super) const FIRST_ROUND: Threshold = Threshold(250_000, 10);
/// The first few rounds come before any restart, so the path of the search still shows its progress.
/// A quarter: 2.9x on the same queens. Four times: no change.
pub(super) const EARLY_ROUNDS: u64 = 4;
/// The fewest ticks that a node of a long search takes. Ten searches took from 28 to 576. What a node takes
/// beyond the second figure counts as further nodes.
pub(super) const LEAST_NODE_TICKS: f64 = 30.0;
pub(super) const MOST_NODE_TICKS: f64 = 2000.0;
/// A strategy gets a core to itself if its share comes to this much of one. It is not tuned: half is
/// where a whole core is nearer to the share than none.
pub(super) const CORE_SHARE: f64 = 0.5;

/// What it costs to find the components. By the clock it took 44 to 312 ticks an entry.
pub(super) const COMPONENTS: Threshold = Threshold(0, 80);
/// The ticks of the search after which a count asks for symmetries. Four times: 1.6x on a 6x6 Sudoku.
/// A quarter saves 15% of the ticks, but those leave out the model's work to find the symmetries.
pub(super) const ORBITS: Threshold = Threshold(1_500_000, 45);
/// What it costs to find the symmetries, if there are few. A try may take the share of the expected
/// ticks, which bounds what a problem without any can lose. After one that was cut short, the next waits
/// until it may take so many times as long.
pub(super) const DETECTION: Threshold = Threshold(0, 300);
const DETECTION_SHARE: f64 = 0.02;
pub(super) const DETECTION_GROWTH: u64 = 4;
/// A large try also waits for the memo, and takes at most this share of the ticks so far. With [`UPFRONT`]
/// in its place, set partitions took 8 times as long.
const LARGE_DETECTION_SHARE: f64 = 0.25;
/// Each term's search starts slowly, so a branching must have so many ticks to share out for each.
/// Without that, queen domination took 1.6 times as long.
pub(super) const BRANCHED_TERM: Threshold = Threshold(4_000_000, 0);
/// From this order on, partial solutions are merged. A smaller group is used up by one branching.
pub(crate) const LARGE_GROUP: u64 = 64;
/// A partial solution's form is cut short after so many times the ticks that the group took.
pub(super) const FORM_GROWTH: u64 = 100;
/// The share of the expected ticks that merging may take. While solutions are few, the learner may
/// be the only hope, so merging then gets no more than so many times the ticks of all else.
const MERGING_SHARE: f64 = 0.25;
const MERGING_BESIDE_PROVERS: f64 = 1.0;
/// The learner would start afresh on each term. So while solutions are few, terms wait until this share
/// of their expected ticks has gone by. Without that, Knuth's word cross took over 30 seconds and not 3.
const PROVERS_FIRST: f64 = 0.1;
/// What it costs to set up the count of a term.
pub(super) const TERM: Threshold = Threshold(10_000, 10);
/// Each term would need a memo of its own. So where that is far ahead, terms must stand for so many each.
/// A quarter: 5.8x on two layers of kings. Four times: no change.
const WEIGHT_OVER_FAVOURITE: f64 = 16.0;

/// The share of the search's ticks that anything else gets, without evidence in its favour.
/// A quarter: 11x on the product of queens. Four times: 1.11x where the search wins.
const SHARE: f64 = 0.03;
/// The greatest share of any strategy. A quarter: 1.27x. Four times saves 1.5% in the mean, and would
/// let a wrong forecast cost 65 times the search's work in place of 17.
const MAX_SHARE: f64 = 16.0;
/// If the search promises to be long, planning may cost up to so many times its work so far.
/// A quarter: 1.4x on set partitions. Four times saves under 1% in the mean.
const UPFRONT: f64 = 4.0;
/// Forecasts can be far out, so past so many ticks that allowance grows only by this share. A quarter of
/// either: 5.3x and 2.7x on set partitions. Four times saves 2% in the mean.
const SMALL_UPFRONT: f64 = 10_000_000.0;
const LARGE_UPFRONT_SHARE: f64 = 0.1;
/// No forecast is so far out that a search which finds solutions and expects so many ticks will finish.
const HOPELESS_TICKS: f64 = 1e20;
/// The memo's share is this power of its edge. Where the forecasts are level, either choice will do, and
/// half of the time for each would be twice as slow.
const EDGE_POWER: f64 = 4.0;
/// Forecasts waver, so a memo that leads has its edge multiplied by this.
pub(super) const INERTIA: f64 = 1.5;
/// Branch and bound is expected to take so many times its ticks so far.
const BOUNDING_AHEAD: f64 = 2.5;
/// The compression from which the share of a memo without a forecast grows. A quarter, and four times: 1.11x.
const FAIR_COMPRESSION: f64 = 2.0;
/// Such a memo takes at most this share of the search's expected ticks. It is one that goes on in portions, or
/// one that has had under so many ticks to measure its layers.
const UNFORECAST_SHARE: f64 = 0.25;
pub(super) const EARLY_PLANNING: u64 = 150_000_000;
/// The part of its share that the memo keeps in a listing, which it can only cut short. A quarter:
/// no change. Four times: 1.13x on Skolem pairs.
pub(super) const LISTING_WEIGHT: f64 = 1.0 / 16.0;
/// With less compression than this, a memo that has filled its memory gives up. No input changed.
pub(super) const LEAST_COMPRESSION: f64 = 8.0;
/// Probes of the tree's size take one tick in so many, from when that pays for setting them up.
/// A quarter of each: 1.09x and 1.02x on matchings. Four times: no change.
pub(super) const PROBING_SHARE: u64 = 64;
pub(super) const PROBING: Threshold = Threshold(25_000, 50);
/// The mean of a few probes lacks the rare large ones, and is taken to be too low by this factor.
const PROBES_BIAS: f64 = 1.4;
/// From this share of its tree on, the search's pace tells how long it will take.
const TELLING_SHARE: f64 = 0.1;
/// The probes that make an estimate. A quarter: 2.6x on cubic graphs. Four times: no change.
pub(super) const LEAST_PROBES: f64 = 8.0;

/// What it costs to set up the search of neighbourhoods, and its least share.
pub(super) const IMPROVER: Threshold = Threshold(100_000, 100);
const IMPROVING_SHARE: f64 = 0.1;
/// A strategy that has improved the best solutions may go on until it has had so many times the ticks that
/// this took, within the share.
const PATIENCE: f64 = 3.0;
const MAX_IMPROVING_SHARE: f64 = 4.0;

/// The search's ticks before a sweep, which are those of a descent; and the sweep's, which are those of several.
pub(super) const BEFORE_SWEEP: Threshold = Threshold(3_000_000, 20);
pub(super) const SWEEP: Threshold = Threshold(1_000_000, 200);

/// The learner leaves when the search has found so many more solutions than it has. A quarter saves
/// under 1% in the mean. Four times: 1.03x on queens.
pub(super) const FEW_SOLUTIONS: u64 = 100;
/// What it costs to build the learner. By the clock the median was 814 ticks an entry.
pub(super) const LEARNER: Threshold = Threshold(0, 800);
/// If two solutions are enough: the provers' least share, and the share of the search's expected ticks
/// that they may have at once. Four times either: about 2x on a packing that the search wins. A
/// quarter saves up to 4% in the mean, but hard Sudokus take 100 times what their first rounds promise.
const VERDICT_SHARES: (f64, f64) = (1.0, 0.5);
/// The same with colours, where the search's forecasts hold least. A quarter of the first: 1.75x on a
/// nonogram. Four times: 3.2x on word squares.
const COLOURED_VERDICT_SHARES: (f64, f64) = (4.0, 0.5);
/// The same if more solutions are wanted. No input changed with the first. A quarter of the second:
/// 1.06x. Four times: 1.6x on queen domination.
const COUNT_SHARES: (f64, f64) = (0.02, 0.005);
/// A count that stays below two solutions looks ever more like a proof. Its least share is its ticks
/// divided by the first of these, up to the second. Four times the first, or a quarter of the second:
/// 2x on hard puzzles. A quarter of the first saves 8% on these inputs, none of which is a long count
/// that the search wins without a solution.
const PROOF_TICKS: f64 = 4e9;
const PROOF_SHARE: f64 = 0.5;
/// Counting arguments get the first share of the provers' ticks up to so many, and then the second.
/// A quarter of the first: 3.3x on a mutilated chessboard. Four times any of the three: 1.07x to 1.13x.
pub(super) const ARGUING_SHARES: [f64; 2] = [0.3, 0.03];
pub(super) const ARGUING_TICKS: f64 = 1e8;
/// Only `verify` can check a counting argument, so a certificate seeks a proof for so many more ticks.
/// It is not tuned: a third of a second is a wait that nobody minds.
pub(crate) const GRACE_TICKS: u64 = 1_000_000_000;

impl Threshold {
    /// The ticks for a task's problem.
    pub(super) fn ticks(self, task: &Task<'_>) -> u64 {
        self.0 + self.1 * task.matrix.entry_count() as u64
    }

    /// The same, unless the tests' policy waives it.
    pub(super) fn of(self, task: &Task<'_>, budget: &Budget) -> u64 {
        budget.settings().method.policy.threshold(self.ticks(task))
    }
}

impl LeadProgress {
    /// The ticks of the next round. They grow by half, so the rounds are few and none is most of the run.
    pub(super) fn next_round(&self, task: &Task<'_>) -> u64 {
        FIRST_ROUND.ticks(task).max(self.ticks / 2)
    }

    /// The ticks that the whole search should take, by the size of its tree.
    pub(super) fn expected_ticks(&self) -> f64 {
        (LEAST_NODE_TICKS * self.tree).min(self.to_limit.unwrap_or(f64::INFINITY))
    }

    /// The share of the tree that is left. After a checkpoint it may be small from the start.
    pub(super) fn share_left(&self) -> f64 {
        1.0 - self.share_done.unwrap_or(0.0)
    }

    /// The ticks that may have gone into shortening the search, without evidence that they will.
    pub(super) fn upfront_ticks(&self, weight: f64) -> f64 {
        let most = SMALL_UPFRONT + LARGE_UPFRONT_SHARE * self.ticks as f64;
        self.upfront_within(if self.is_hopeless() { f64::INFINITY } else { most }, weight)
    }

    /// The same for components and a first plan, which take about as long as reading the problem.
    pub(super) fn first_ticks(&self, weight: f64) -> f64 {
        self.upfront_within(f64::INFINITY, weight)
    }

    fn upfront_within(&self, most: f64, weight: f64) -> f64 {
        let (ticks, share) =
            (self.ticks as f64, if self.is_hopeless() { MAX_SHARE } else { UPFRONT });
        (weight * (SHARE * self.expected_ticks()).min(share * ticks).min(most)).max(SHARE * ticks)
    }

    pub(super) fn is_hopeless(&self) -> bool {
        self.has_several && self.expected_ticks() > HOPELESS_TICKS
    }

    /// Whether some ticks are few beside those that the search promises to take.
    pub(super) fn dwarfs(&self, ticks: f64) -> bool {
        ticks < SHARE * self.expected_ticks()
    }

    /// The same search, if it is to take so many ticks in all.
    fn expecting(&self, ticks: f64) -> Self {
        Self { tree: ticks / LEAST_NODE_TICKS, ..*self }
    }

    /// The same, if probes give it so many nodes. They can be far out, so the search's own pace has a say too.
    pub(super) fn probed(&self, nodes: f64) -> Self {
        let probed = PROBES_BIAS * nodes * self.node_ticks.max(LEAST_NODE_TICKS);
        let pace = self
            .share_done
            .filter(|&done| done > TELLING_SHARE)
            .map(|done| self.ticks as f64 / done);
        let own = pace.unwrap_or(probed.max(LEAST_NODE_TICKS * self.tree));
        self.expecting(probed * (own / probed).clamp(1.0 / MAX_SHARE, MAX_SHARE).sqrt())
    }

    /// Branch and bound has no forecast, so it is taken to have most of its work ahead.
    pub(super) fn bounding(&self) -> Self {
        Self {
            to_limit: None,
            share_done: None,
            ..self.expecting(BOUNDING_AHEAD * self.ticks as f64)
        }
    }

    /// How many times sooner the memo should finish than the search.
    pub(super) fn memo_edge(&self, forecast: MemoForecast) -> f64 {
        let (ticks, expected) = (self.ticks as f64, self.expected_ticks());
        // A search that has outlived its forecast is taken to be less than half way.
        let by_pace =
            self.share_done.map_or(0.0, |done| ticks * (self.share_left() / done).min(1.5));
        let left = if expected > ticks { (expected - ticks).max(by_pace) } else { 1.5 * ticks };
        if forecast.basis == Basis::Guess {
            0.0
        } else {
            left / (forecast.slowing * forecast.ticks + 1.0)
        }
    }

    /// The same without a forecast to go by, if each of the memo's nodes stands for so many.
    pub(super) fn merging_edge(&self, compression: f64) -> f64 {
        let most = UNFORECAST_SHARE * self.expected_ticks() / self.ticks as f64;
        (SHARE * (compression / FAIR_COMPRESSION).powi(2)).min(most).powf(1.0 / EDGE_POWER)
    }

    /// The ticks that the search of neighbourhoods may have had, if it last helped after so many.
    pub(super) fn improver_ticks(&self, in_use: u64, budget: &Budget) -> f64 {
        let share = budget.settings().method.policy.improver_share(IMPROVING_SHARE);
        (share * self.ticks as f64).max(self.patience(in_use))
    }

    /// The same for the learner in branch and bound. If it has found the first solutions, it is level with the search.
    pub(super) fn ranking_learner_ticks(&self, has_dived: bool, in_use: u64) -> f64 {
        self.patience(in_use).max(if has_dived { self.ticks as f64 } else { 0.0 })
    }

    fn patience(&self, in_use: u64) -> f64 {
        (PATIENCE * in_use as f64).min(MAX_IMPROVING_SHARE * self.ticks as f64)
    }

    /// The ticks that the learner may have had, and that counting arguments get a share of.
    ///
    /// Both may settle at once what the search never would, and both are useless on most problems
    /// that the search is good at. So their share grows with the time that it promises to take.
    pub(super) fn prover_ticks(&self, task: &Task<'_>, budget: &Budget) -> f64 {
        let (method, ticks) = (&budget.settings().method, self.ticks.max(1) as f64);
        if method.learning == Learning::On {
            return f64::INFINITY;
        }
        let sink = task.sink();
        let (least, of_expected) = match sink.limit() {
            _ if task.has_cutoff() => (COUNT_SHARES.0, 0.0),
            None | Some(3..) => COUNT_SHARES,
            _ if task.matrix.has_colours() => COLOURED_VERDICT_SHARES,
            _ => VERDICT_SHARES,
        };
        let expected =
            self.share_done.map_or(self.expected_ticks(), |done| self.ticks as f64 / done);
        let as_proof =
            if sink.by_lead() < 2 { (ticks / PROOF_TICKS).min(PROOF_SHARE) } else { 0.0 };
        let share = (of_expected * expected / ticks).max(least).max(as_proof).min(MAX_SHARE);
        method.policy.prover_share(share) * ticks
    }
}

impl PortfolioProgress {
    /// The ticks that a search for the symmetries may take.
    pub(super) fn detection_ticks(&self, policy: Policy) -> u64 {
        let ticks = (UPFRONT * self.spent).min(SMALL_UPFRONT + LARGE_DETECTION_SHARE * self.spent);
        let ticks = ticks.min(DETECTION_SHARE * self.expected);
        policy.merging_allowed(ticks, self.lead.rounds) as u64
    }

    /// Whether a strategy is far ahead, and will finish before such a search could have so many ticks.
    pub(super) fn leaves_no_time_for(&self, ticks: u64) -> bool {
        self.edge >= WEIGHT_OVER_FAVOURITE && DETECTION_SHARE * self.expected < ticks as f64
    }

    /// The ticks that the merging of isomorphic partial solutions may have had.
    pub(super) fn merging_ticks(&self, policy: Policy) -> f64 {
        let share = if self.has_few_solutions { MERGING_BESIDE_PROVERS } else { MAX_SHARE };
        let ticks = (MERGING_SHARE * self.expected).min(share * self.spent);
        policy.merging_allowed(ticks, self.lead.rounds)
    }

    /// Whether to give the strategies up for terms that save some factor.
    pub(super) fn is_beaten_by(&self, gain: f64) -> bool {
        let least = self.edge.min(WEIGHT_OVER_FAVOURITE);
        let waits = self.has_few_solutions && self.spent < PROVERS_FIRST * self.expected / gain;
        gain * self.lead.share_left() > least && !waits
    }
}

/// The memo's ticks for each of the search's, if it has some edge.
pub(super) fn memo_share(edge: f64, weight: f64) -> f64 {
    (weight * edge.powf(EDGE_POWER).min(MAX_SHARE)).max(SHARE)
}

/// Whether the memo has enough in its favour for the size of the search's tree to matter.
pub(super) fn is_promising(compression: f64, edge: f64, weight: f64) -> bool {
    weight * (compression / FAIR_COMPRESSION).powi(2) > 2.0
        || memo_share(edge, weight) > 2.0 * SHARE
}
