//! The general deductions, aimed at the items of a Sudoku.

use std::ops::Range;

use quadrille_engine::{Budget, OptionId, Problem, Stop};

use super::Level;
use crate::deduction::{Candidates, Combination, Confinement, Cover, Pairing, Single, Trial};
use crate::sudoku::{Move, Sudoku};
use crate::{Cell, Error, Model, Table};

/// The most cells of a subset, and lines of a fish.
const MAX_SIZE: usize = 4;

#[derive(Debug)]
pub(super) enum Deduction {
    Single(Single),
    Lock(usize, Vec<usize>),
    Subset(Confinement),
    Fish(Confinement),
    Linear(Combination),
    Trial(Trial),
}

/// What all puzzles of one shape and variant share.
#[derive(Debug)]
pub(in crate::sudoku) struct Techniques {
    pub(super) sample: Sudoku,
    pub(super) problem: Problem<Move>,
    cover: Cover,
    subsets: Vec<Pairing>,
    fish: Vec<Pairing>,
    /// For each number, its items in all houses.
    equations: Vec<Vec<usize>>,
    peers: Table<Vec<Cell>>,
}

impl Techniques {
    pub(in crate::sudoku) fn new(puzzle: &Sudoku) -> Result<Self, Error> {
        puzzle.refuse_constraints("the techniques of steps and levels know only houses, cages, renban lines and chess moves")?;
        let (problem, houses, side) = (puzzle.encode()?, puzzle.houses(), puzzle.side());
        let cover = Cover::new(&problem);
        let items = |number: usize, range: Range<usize>| -> Vec<usize> {
            range.map(|house| side * side + number * houses.len() + house).collect()
        };
        let both_ways = |[one, other]: [Vec<usize>; 2]| {
            [Pairing::new(&cover, &one, &other), Pairing::new(&cover, &other, &one)]
        };
        let in_house = |house: usize| {
            let cells = houses[house].cells.iter().map(|&cell| puzzle.index(cell));
            [
                cells.collect(),
                (0..side).flat_map(|number| items(number, house..house + 1)).collect(),
            ]
        };
        let in_lines = |number| [items(number, 0..side), items(number, side..2 * side)];
        Ok(Self {
            subsets: (0..houses.len()).map(in_house).flat_map(both_ways).collect(),
            fish: (0..side).map(in_lines).flat_map(both_ways).collect(),
            equations: (0..side).map(|number| items(number, 0..houses.len())).collect(),
            peers: puzzle.peers(),
            sample: puzzle.clone(),
            problem,
            cover,
        })
    }

    /// The position after a puzzle's givens and pencil marks, which must have no contradiction.
    pub(super) fn start(&self, puzzle: &Sudoku) -> Candidates<'_> {
        let (mut position, clues) = (self.cover.start(), puzzle.clues());
        clues.forbidden().iter().for_each(|option| position.strike(option.index()));
        clues.forced().iter().for_each(|option| position.take(option.index()));
        position
    }

    pub(super) fn step(&self, option: usize) -> Move {
        *self.problem.value(OptionId::new(option as u32))
    }

    /// The easiest deduction up to a level. With `is_shown`, a trial is the shortest that there is.
    pub(super) fn easiest(
        &self,
        position: &Candidates<'_>,
        up_to: Level,
        is_shown: bool,
        budget: &Budget,
    ) -> Result<Option<Deduction>, Stop> {
        let confinement = |pairings: &[Pairing]| {
            (2..=MAX_SIZE)
                .find_map(|size| pairings.iter().find_map(|it| position.confinement(it, size)))
        };
        let mut found = position.single().map(Deduction::Single);
        for level in [Level::Locked, Level::Subsets, Level::Fish, Level::Linear, Level::Trials] {
            if found.is_some() || level > up_to {
                break;
            }
            budget.spend(0)?;
            found = match level {
                Level::Locked => {
                    position.lock().map(|(item, struck)| Deduction::Lock(item, struck))
                }
                Level::Subsets => confinement(&self.subsets).map(Deduction::Subset),
                Level::Fish => confinement(&self.fish).map(Deduction::Fish),
                Level::Linear => self
                    .equations
                    .iter()
                    .find_map(|it| position.combination(it))
                    .map(Deduction::Linear),
                _ => {
                    let trials =
                        position.failing_trials().take(if is_shown { usize::MAX } else { 1 });
                    trials.min_by_key(|trial| trial.chain.len()).map(Deduction::Trial)
                }
            };
        }
        Ok(found)
    }

    /// The candidate with the lowest neighbour score, after that score.
    pub(super) fn guess(&self, position: &Candidates<'_>) -> Option<(usize, usize)> {
        let option = |cell, number| self.sample.option((cell, number)).index();
        let candidates =
            self.peers.iter().flat_map(|it| self.sample.numbers().map(move |number| (it, number)));
        let live = candidates.filter(|&((cell, _), number)| position.is_live(option(cell, number)));
        live.map(|((cell, peers), number)| {
            let score =
                peers.iter().filter(|&&peer| !position.is_live(option(peer, number))).count();
            (score, option(cell, number))
        })
        .min()
    }
}

impl Deduction {
    pub(super) fn level(&self) -> Level {
        match self {
            Self::Single(_) => Level::Singles,
            Self::Lock(..) => Level::Locked,
            Self::Subset(_) => Level::Subsets,
            Self::Fish(_) => Level::Fish,
            Self::Linear(_) => Level::Linear,
            Self::Trial(_) => Level::Trials,
        }
    }

    /// The option that it takes, and those that it strikes.
    pub(super) fn effect(&self) -> (Option<usize>, &[usize]) {
        match self {
            Self::Single(single) => (Some(single.option), &[]),
            Self::Lock(_, struck)
            | Self::Subset(Confinement { struck, .. })
            | Self::Fish(Confinement { struck, .. })
            | Self::Linear(Combination { struck, .. }) => (None, struck),
            Self::Trial(trial) => (None, std::slice::from_ref(&trial.option)),
        }
    }

    pub(super) fn apply(&self, position: &mut Candidates<'_>) {
        let (taken, struck) = self.effect();
        taken.into_iter().for_each(|option| position.take(option));
        struck.iter().for_each(|&option| position.strike(option));
    }
}
