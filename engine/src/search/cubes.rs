//! What a search has left, as cubes: to give one away, or to write all down.

use super::{Level, Phase, Search, SubtreeRoot};
use crate::problem::Subproblem;

/// The most options that the open cubes may name in all. They take room in proportion to
/// their depth, so a search that is thousands of levels down must come up before it is written down.
const MAX_OPEN_OPTIONS: usize = 1 << 23;
/// A bit-sliced search is noted as not begun if it is at most one part in so many of the whole.
const REDONE_SHARE: u64 = 16;

/// A subproblem that is yet to be searched.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cube {
    pub(crate) subproblem: Subproblem,
    /// Its share of the tree, if all branches of a node are alike. Only progress reports use it.
    pub(crate) share: f64,
}

/// Cubes that share no solution, and that hold all solutions which some searches have not counted.
#[derive(Debug, Default)]
pub(crate) struct OpenCubes {
    pub(crate) cubes: Vec<Cube>,
    /// The solutions that are in the cubes although they have been counted.
    pub(crate) recounted: u128,
    options: usize,
}

impl OpenCubes {
    /// None if the list gets too large.
    pub(crate) fn extend(&mut self, cubes: impl IntoIterator<Item = Cube>) -> Option<()> {
        cubes.into_iter().try_for_each(|cube| {
            self.options += cube.subproblem.forced.len() + cube.subproblem.forbidden.len();
            self.cubes.push(cube);
            (self.options <= MAX_OPEN_OPTIONS).then_some(())
        })
    }
}

impl Search {
    /// Gives up a large part of what is left, for another search to do.
    pub(crate) fn give_away(&mut self) -> Option<Cube> {
        let from_levels = |search: &mut Self| {
            search.take_oldest_branches().or_else(|| search.restarts.agenda.pop())
        };
        let cube = match self.phase {
            // Probing is about to narrow the agenda.
            Phase::Probing => None,
            Phase::Choose | Phase::Backtrack => from_levels(self),
            Phase::Sliced(root) => from_levels(self).or_else(|| self.take_from_sliced(root)),
        };
        self.restarts.has_shared |= cube.is_some();
        cube
    }

    /// Adds all that is left to a list of open cubes, and leaves the search as it is.
    pub(crate) fn add_to(&self, open: &mut OpenCubes) -> Option<()> {
        open.extend(self.restarts.agenda.iter().cloned())?;
        open.extend(self.shares().filter_map(|(level, share)| self.untried(level, share)))?;
        match self.phase {
            Phase::Backtrack | Phase::Probing => Some(()),
            Phase::Choose => open.extend([self.here()]),
            Phase::Sliced(SubtreeRoot { is_whole: true, size, .. })
                if REDONE_SHARE * (self.counters.nodes - size.nodes) <= self.counters.nodes =>
            {
                open.recounted +=
                    u128::from(self.counters.solutions - self.solutions_before_sliced);
                open.extend([self.here()])
            }
            Phase::Sliced(_) => open.extend(self.sliced_cubes()),
        }
    }

    /// The sum of the shares of all that is left.
    pub(crate) fn share_left(&self) -> f64 {
        let is_below_node = matches!(self.phase, Phase::Choose | Phase::Sliced(_));
        let open = self.shares().filter(|(level, _)| level.trial.is_some());
        (open.map(|(level, share)| share * f64::from(level.left - 1)))
            .chain(self.restarts.agenda.iter().map(|cube| cube.share))
            .chain(is_below_node.then(|| self.share_here()))
            .sum()
    }

    /// Takes the untried branches of the level nearest the root that has any.
    pub(super) fn take_oldest_branches(&mut self) -> Option<Cube> {
        let untried = |(depth, (level, share))| Some((depth, self.untried(level, share)?));
        let (depth, cube) = self.shares().enumerate().find_map(untried)?;
        self.levels[..=depth].iter_mut().for_each(|level| level.root.is_whole = false);
        self.levels[depth].trial = None;
        Some(cube)
    }

    /// All that lies below the current node.
    pub(super) fn here(&self) -> Cube {
        Cube { subproblem: self.position.within(Subproblem::new()), share: self.share_here() }
    }

    /// The nodes that wait in the bit-sliced search.
    pub(super) fn sliced_cubes(&self) -> impl Iterator<Item = Cube> {
        let share = self.share_here() / self.sliced.waiting() as f64;
        self.sliced.parts().map(move |part| Cube { subproblem: self.position.within(part), share })
    }

    fn take_from_sliced(&mut self, root: SubtreeRoot) -> Option<Cube> {
        let part = if self.sliced.waiting() > 1 { self.sliced.give_away()? } else { return None };
        self.levels.iter_mut().for_each(|level| level.root.is_whole = false);
        self.phase = Phase::Sliced(SubtreeRoot { is_whole: false, ..root });
        Some(Cube { subproblem: self.position.within(part), share: 0.0 })
    }

    /// A level's branches after the one that is being tried, each of which has some share.
    fn untried(&self, level: &Level, share: f64) -> Option<Cube> {
        let (option, mark) = level.trial?;
        let subproblem = self.position.subproblem_at(mark).forbid([option]);
        Some(Cube { subproblem, share: share * f64::from(level.left - 1) })
    }

    /// Each level, with the share of one of its branches.
    fn shares(&self) -> impl Iterator<Item = (&Level, f64)> {
        self.levels.iter().scan(self.restarts.current.share, |share, level| {
            *share /= f64::from(level.root.degree);
            Some((level, *share))
        })
    }

    fn share_here(&self) -> f64 {
        self.shares().last().map_or(self.restarts.current.share, |(_, share)| share)
    }
}
