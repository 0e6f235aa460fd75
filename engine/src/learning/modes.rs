//! When to restart, and which value to give a variable. Nothing here can change an answer.
//!
//! Two modes take turns, as in CaDiCaL (Biere and Fleury, POS 2020). The *focused* one suits proofs.
//! It restarts when the latest clauses have more glue than usual, and always decides true: choosing
//! an option rules out far more than forbidding one, and took 30% less time than saved values on hard
//! Sudokus. The *stable* one suits finding a solution. It restarts seldom, and goes back towards the
//! longest trail that had no conflict.

use super::literal::Literal;

/// The conflicts of the first turn of each mode. The nth has n² times as many.
const FIRST_TURN: u64 = 1000;
/// The fewest conflicts between restarts in the focused mode, and in the stable one.
const FOCUSED_INTERVAL: u64 = 5;
const STABLE_INTERVAL: u64 = 30;
/// The conflicts that the recent and the usual glue are means of, and the ratio for a restart.
const WINDOWS: [f64; 2] = [33.0, 10_000.0];
const MARGIN: f64 = 1.1;

#[derive(Debug)]
pub(super) struct Modes {
    pub(super) conflicts: u64,
    glues: [f64; 2],
    /// The conflicts at the last restart, and the restarts of the stable mode so far.
    restarted: u64,
    restarts: u64,
    /// The turns that are over, and the conflicts at which this one ends.
    turns: u64,
    turn_ends: u64,
    /// Each variable's value on the longest trail that has had it, and this turn's longest.
    targets: Vec<bool>,
    longest: usize,
}

impl Modes {
    pub(super) fn new(variables: usize) -> Self {
        let (conflicts, glues, restarted, restarts, turns, longest) = Default::default();
        let (turn_ends, targets) = (FIRST_TURN, vec![true; variables]);
        Self { conflicts, glues, restarted, restarts, turns, turn_ends, targets, longest }
    }

    fn is_stable(&self) -> bool {
        self.turns % 2 == 1
    }

    /// Notes a conflict, after the part of the trail that had none.
    pub(super) fn note(&mut self, glue: u16, sound: &[Literal]) {
        self.conflicts += 1;
        for (mean, window) in self.glues.iter_mut().zip(WINDOWS) {
            *mean += (f64::from(glue) - *mean) / window.min(self.conflicts as f64);
        }
        if sound.len() > self.longest {
            self.longest = sound.len();
            self.aim_at(sound);
        }
    }

    /// Makes the stable mode prefer some literals.
    pub(super) fn aim_at(&mut self, literals: &[Literal]) {
        literals.iter().for_each(|it| self.targets[it.variable()] = !it.is_negated());
    }

    /// Starts a turn of the stable mode near a solution, since others tend to lie close by.
    pub(super) fn stay_near(&mut self, solution: &[Literal]) {
        self.aim_at(solution);
        if !self.is_stable() {
            self.switch();
        }
        self.longest = solution.len();
    }

    pub(super) fn decision(&self, variable: usize) -> Literal {
        Literal::of(variable).negated_if(self.is_stable() && !self.targets[variable])
    }

    /// Whether a restart is due, which is then taken as done. With `always`, any conflict is enough.
    pub(super) fn restarts(&mut self, always: bool) -> bool {
        let since = self.conflicts - self.restarted;
        let is_due = match self.is_stable() {
            _ if always => since > 0,
            true => since >= STABLE_INTERVAL << (self.restarts + 1).trailing_zeros(),
            false => since >= FOCUSED_INTERVAL && self.glues[0] > MARGIN * self.glues[1],
        };
        if is_due {
            self.restarted = self.conflicts;
            self.restarts += u64::from(self.is_stable());
        }
        if self.conflicts >= self.turn_ends {
            self.switch();
        }
        is_due
    }

    fn switch(&mut self) {
        (self.turns, self.longest) = (self.turns + 1, 0);
        self.turn_ends = self.conflicts + FIRST_TURN * (1 + self.turns / 2).pow(2);
    }
}
