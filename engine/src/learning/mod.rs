//! Conflict-driven clause learning (Marques-Silva and Sakallah, 1999), on the matrix itself.
//!
//! The learner decides that an option is chosen, and propagates what follows. At a conflict it derives
//! a clause that names the conflict's cause, and goes back to where that clause would have helped. So
//! it never meets one dead end twice, where Algorithm X may meet it under every unrelated choice.
//!
//! For example, let options `a` and `b` each rule out one of the two options `x` and `y` of some item.
//! After deciding `a`, `c` and `b`, both `x` and `y` are false. The learner derives "not `a` or not
//! `b`", undoes `c` as well as `b`, and has `b` false from then on whenever `a` is true.
//!
//! Invariant: every stored clause holds in every solution that has not been blocked or priced out, and follows by
//! unit propagation from the lines of the log before it. Assumptions are only ever decisions, so no
//! clause depends on them. [`Learner::check_invariants`] checks the trail and the watches in the tests.

mod activity;
mod analysis;
mod cost;
mod deletion;
mod encoding;
mod enumerator;
mod equivalence;
mod literal;
mod log;
mod modes;
mod propagation;
mod store;
mod supports;
mod trail;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::cost::Pricing;
use crate::problem::{Matrix, OptionId, Solution, Subproblem};
use crate::proof::formula::Definitions;
use crate::reduction::Residual;
use crate::run::{Method, Policy};
use activity::Activity;
use analysis::Analysis;
use cost::CostLimit;
use encoding::Encoding;
pub(crate) use enumerator::Enumerator;
use literal::Literal;
use log::Log;
use modes::Modes;
use propagation::{Conflict, Propagator};
use store::ClauseQuality;
use trail::{Assignment, Reason};

/// The bytes of a learner, for each entry of its problem.
pub(crate) const ENTRY_BYTES: usize = 150;
/// The most words of learned clauses. With their watches, and a copy in a deletion, that is 200 MB.
const MAX_CAPACITY: usize = 1 << 24;
const BYTES_PER_WORD: usize = 12;
/// The most variables for partial sums, and the bytes that each takes with its clauses.
const MAX_SUMS: usize = 50_000;
const SUM_BYTES: usize = 1000;
/// The conflicts before the first deletion. The nth comes √n times as many after the last.
const FIRST_DELETION: f64 = 300.0;
/// The ticks for one change to the heap of variables.
const HEAP_TICKS: u64 = 60;

/// The choices that shape a learner without changing its answers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameters {
    seed: u64,
    /// The most words of learned clauses, and the most variables for partial sums.
    capacity: usize,
    sums: usize,
    restarts_always: bool,
    policy: Policy,
}

impl Parameters {
    /// For a learner that may grow by so many bytes.
    pub(crate) fn new(&Method { seed, policy, .. }: &Method, bytes: usize) -> Self {
        let (capacity, sums, restarts_always) = policy.learner(
            MAX_CAPACITY.min(bytes / 2 / BYTES_PER_WORD),
            MAX_SUMS.min(bytes / 2 / SUM_BYTES),
        );
        Self { seed: seed.unwrap_or(0), capacity, sums, restarts_always, policy }
    }
}

#[derive(Debug)]
pub(crate) enum Solving {
    Paused,
    Solved(Solution),
    /// No solution keeps the assumptions, but for those that have been blocked.
    Exhausted,
}

#[derive(Debug)]
pub(crate) struct Learner {
    propagator: Propagator,
    analysis: Analysis,
    activity: Activity,
    modes: Modes,
    parameters: Parameters,
    log: Log,
    /// The literals of the root that the log has stated.
    logged_units: usize,
    /// The deletions so far; and the conflicts, or the size of the store, at which the next is due.
    deletions: u64,
    delete_at: u64,
    full_at: usize,
    is_refuted: bool,
    /// The options of every solution, and the others with their literals. Both ascend.
    chosen: Vec<OptionId>,
    options: Vec<(OptionId, Literal)>,
    /// The first decisions. None if one of them is false from the start.
    assumptions: Option<Vec<Literal>>,
}

impl Learner {
    /// With the definitions of the subproblem's formula, it logs a proof.
    pub(crate) fn new(
        matrix: &Matrix,
        residual: &Residual,
        parameters: Parameters,
        definitions: Option<&Definitions>,
    ) -> Self {
        let (mut encoding, mut log) =
            (Encoding::new(matrix, residual, parameters.sums), Log::default());
        log.adopt(&encoding, definitions);
        encoding.simplify();
        log.adopt(&encoding, definitions);
        let (variables, mut rng) =
            (encoding.meanings.len(), ChaCha8Rng::seed_from_u64(parameters.seed));
        let propagator = Propagator::new(&encoding);
        let mut learner = Self {
            full_at: propagator.store.size() + parameters.capacity / 2,
            propagator,
            analysis: Analysis::new(variables),
            activity: Activity::new((0..variables).map(|_| rng.random::<f32>() / 1e3).collect()),
            modes: Modes::new(variables),
            parameters,
            log,
            logged_units: 0,
            deletions: 0,
            delete_at: FIRST_DELETION as u64,
            is_refuted: false,
            chosen: residual.chosen.clone(),
            options: residual.live.iter().copied().zip(encoding.options).collect(),
            assumptions: Some(Vec::new()),
        };
        learner.chosen.sort_unstable();
        encoding
            .clauses
            .iter()
            .filter(|it| it.len() < 2)
            .for_each(|it| learner.add_unit(it.first()));
        learner
    }

    pub(crate) fn ticks(&self) -> u64 {
        self.propagator.ticks
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.propagator.nodes
    }

    /// The lines of the proof since the last call.
    pub(crate) fn take_proof(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.log.text)
    }

    /// Looks only at the solutions that keep some further clues, in place of any earlier ones.
    pub(crate) fn assume(&mut self, clues: &Subproblem) {
        self.backtrack(0);
        let mut assumptions = Vec::new();
        let forced = clues.forced.iter().map(|option| (option, true));
        let holds =
            forced.chain(clues.forbidden.iter().map(|it| (it, false))).all(|(option, is_in)| {
                let place = self.options.binary_search_by_key(option, |it| it.0);
                assumptions.extend(place.map(|at| self.options[at].1.negated_if(!is_in)));
                place.is_ok() || self.chosen.binary_search(option).is_ok() == is_in
            });
        self.assumptions = holds.then_some(assumptions);
    }

    /// From now on, may skip the solutions whose scaled loss is past a cutoff. The prices must always be the
    /// same, and no proof may be logged.
    pub(crate) fn limit_loss(&mut self, matrix: &Matrix, pricing: &Pricing, cutoff: i64) {
        self.backtrack(0);
        let variables = self.propagator.trail.assignments.len();
        self.is_refuted |= !self.propagator.limit_cost(cutoff.into(), || {
            let (constant, terms) = pricing.as_sum(matrix);
            let fixed: i128 = self.chosen.iter().map(|it| i128::from(terms[it.index()])).sum();
            let open =
                self.options.iter().map(|&(option, literal)| (literal, terms[option.index()]));
            CostLimit::new(variables, constant + fixed, open)
        });
    }

    /// Searches for about so many more ticks, or nodes.
    pub(crate) fn advance(&mut self, ticks: u64, nodes: u64) -> Solving {
        let (ticks, nodes) =
            (self.ticks().saturating_add(ticks), self.nodes().saturating_add(nodes));
        while !self.is_refuted
            && let Some(assumptions) = &self.assumptions
        {
            let assumption = assumptions.get(self.propagator.trail.level() as usize).copied();
            if self.ticks() >= ticks || self.nodes() >= nodes {
                return Solving::Paused;
            } else if let Err(conflict) = self.propagator.propagate() {
                self.learn(conflict);
            } else if let Some(assumption) = assumption {
                match self.propagator.trail.is_false(assumption) {
                    true => self.assumptions = None,
                    false => self.propagator.trail.decide(assumption),
                }
            } else if self.delete_or_restart() {
                continue;
            } else if let Some(variable) = self.best_open_variable() {
                self.parameters.policy.audit(|| self.check_invariants());
                self.propagator.trail.decide(self.modes.decision(variable));
            } else {
                let taken = self.options.iter().filter(|it| self.propagator.trail.is_true(it.1));
                let options = taken.map(|it| it.0).chain(self.chosen.iter().copied());
                self.modes.stay_near(&self.propagator.trail.literals);
                return Solving::Solved(Solution::new(options));
            }
        }
        Solving::Exhausted
    }

    /// Rules out the solution that has just been found, by the decisions that led to it. There must
    /// be no assumptions.
    pub(crate) fn block(&mut self) {
        let trail = &self.propagator.trail;
        let clause = Vec::from_iter(trail.starts.iter().rev().map(|&at| !trail.literals[at]));
        self.backjump(&clause, ClauseQuality::IRREDUNDANT);
    }

    /// Checks a learner that is about to decide. A long run is checked at ever fewer decisions.
    fn check_invariants(&self) {
        let Propagator { trail, store, .. } = &self.propagator;
        if self.modes.conflicts.count_ones() > 2 || trail.level().count_ones() > 1 {
            return;
        }
        store.check_invariants(trail);
        let mut is_earlier = vec![false; trail.assignments.len()];
        for literal in &trail.literals {
            // The reasons of the root's literals may have been forgotten.
            let Assignment { level, reason } = &trail.assignments[literal.variable()];
            let causes = if *level > 0 { self.propagator.antecedents(reason) } else { &[] };
            let holds = |it: &Literal| trail.is_false(*it) && is_earlier[it.variable()];
            assert!(causes.iter().all(holds), "a literal does not follow from those before it");
            is_earlier[literal.variable()] = true;
        }
        let is_waiting = |variable| is_earlier[variable] || self.activity.contains(variable);
        assert!((0..is_earlier.len()).all(is_waiting), "an open variable will never be decided");
    }

    /// Deletes learned clauses or restarts, if either is due.
    fn delete_or_restart(&mut self) -> bool {
        let conflicts = self.modes.conflicts;
        if conflicts >= self.delete_at || self.propagator.store.size() > self.full_at {
            self.backtrack(0);
            self.delete_clauses();
            self.deletions += 1;
            // However little room there is, the search must come to an end.
            self.parameters.capacity = self.parameters.capacity.max(4 * self.deletions as usize);
            let interval = FIRST_DELETION * (self.deletions as f64 + 1.0).sqrt();
            self.delete_at = conflicts + interval as u64;
        } else if self.modes.restarts(self.parameters.restarts_always)
            && let Some(next) = self.best_open_variable()
        {
            // The decisions that would be made again are kept (van der Tak and others, JSAT 2011).
            let (trail, score) = (&self.propagator.trail, |it: usize| self.activity.score(it));
            let stays = |&&at: &&usize| score(trail.literals[at].variable()) > score(next);
            let assumed = self.assumptions.as_ref().map_or(0, Vec::len);
            self.backtrack(
                (assumed + trail.starts[assumed..].iter().take_while(stays).count()) as u32,
            );
        } else {
            return false;
        }
        true
    }

    fn best_open_variable(&mut self) -> Option<usize> {
        while !self.propagator.trail.is_open(Literal::of(self.activity.best()?)) {
            self.propagator.ticks += HEAP_TICKS;
            self.activity.pop();
        }
        self.activity.best()
    }

    fn learn(&mut self, conflict: Conflict) {
        let Some(&start) = self.propagator.trail.starts.last() else {
            return self.is_refuted = true;
        };
        self.propagator.ticks += self.analysis.run(&self.propagator, conflict);
        let Propagator { trail, store, ticks, .. } = &mut self.propagator;
        while let Some(reason) = self.analysis.reasons.pop() {
            let glue = match store.merit(reason).glue {
                glue @ ..=2 => glue,
                glue => glue.min(self.analysis.glue(trail, store.literals(reason))),
            };
            store.set_merit(reason, ClauseQuality::new(glue));
        }
        self.activity.bump(&self.analysis.variables);
        *ticks += HEAP_TICKS * self.analysis.variables.len() as u64;
        let clause = std::mem::take(&mut self.analysis.clause);
        let glue = self.analysis.glue(trail, &clause);
        self.modes.note(glue, &trail.literals[..start]);
        self.backjump(&clause, ClauseQuality::new(glue));
        self.analysis.clause = clause;
    }

    /// Adds a clause that is false, and goes back to where it makes its first literal true.
    fn backjump(&mut self, clause: &[Literal], merit: ClauseQuality) {
        self.log.add(clause);
        self.backtrack(clause.get(1).map_or(0, |&it| self.propagator.trail.level_of(it)));
        if clause.len() < 2 {
            return self.add_unit(clause.first());
        }
        let reason = Reason::Clause(self.propagator.store.add(clause, merit));
        self.propagator.trail.assign(clause[0], reason);
    }

    /// Adds a clause of one literal, or the empty one, at the root.
    fn add_unit(&mut self, unit: Option<&Literal>) {
        let trail = &mut self.propagator.trail;
        match unit {
            Some(&unit) if trail.is_open(unit) => trail.assign(unit, Reason::Decision),
            _ => self.is_refuted |= unit.is_none_or(|&unit| trail.is_false(unit)),
        }
    }

    fn backtrack(&mut self, level: u32) {
        for literal in self.propagator.trail.above(level) {
            self.activity.insert(literal.variable());
        }
        self.propagator.backtrack(level);
    }
}
