//! What occurs in at least one solution.
//!
//! Nothing is counted. Each thing that no solution so far has shown is assumed in turn, and one learner
//! answers all those questions, or else the model's own search does. Each solution that is found settles
//! all that is in it.

use std::ops::ControlFlow;

use quadrille_engine::{Budget, OptionId, Problem, Solution, Solver, Subproblem};

use super::translate;
use crate::error::refuse;
use crate::model::{KernelSolutions, Variables};
use crate::{Binding, CellClues, Error, Model, Runner, Table};

/// The solutions that a model's own search is asked for first. If there are fewer, those settle everything.
const FEW: u64 = 1000;

/// What occurs in at least one of a puzzle's solutions, in the puzzle's own terms.
#[derive(Clone, Debug)]
pub enum Candidates<Move> {
    /// For a puzzle with numbers in cells: each cell's numbers, in ascending order; and the number that
    /// it has in every solution, or else 0.
    Cells(Table<Vec<u32>>, Table<u32>),
    /// For a model with variables: their values; and the variables that are left out, as in its marginals.
    Values(Vec<Binding>, Vec<String>),
    /// For any other: its problem, and options of that.
    Options(Problem<Move>, Vec<OptionId>),
}

/// A series of questions about one puzzle.
struct Series<'a, M: Model> {
    puzzle: &'a M,
    subproblem: Subproblem,
    budget: Budget,
    /// Made when it is first needed, since a model's own search may answer everything.
    loaded: Option<(Problem<M::Move>, Solver)>,
}

impl<M: Model> Runner<M> {
    /// What occurs in some solution, or none if there is no solution. It fails with [`Error::Stopped`]
    /// at a limit.
    pub fn candidates(&mut self, puzzle: &M) -> Result<Option<Candidates<M::Move>>, Error> {
        if self.is_refuted(puzzle)? {
            return Ok(None);
        }
        let (subproblem, budget) = (self.subproblem(puzzle), Budget::new(&self.settings));
        let mut series = Series { puzzle, subproblem, budget, loaded: None };
        let candidates = match (puzzle.cell_clues(), puzzle.variables()) {
            (Some(clues), _) => series.cells(&clues, self),
            (_, Some(variables)) => series.values(variables),
            _ => series.options(),
        };
        self.stats = series.budget.stats();
        candidates
    }
}

impl<M: Model> Series<'_, M> {
    /// A checked solution under some further clues, with the puzzle's form of it.
    fn solve(&mut self, clues: &Subproblem) -> Result<Option<(Solution, M::Solution)>, Error> {
        let (problem, solver) = match &mut self.loaded {
            Some(loaded) => loaded,
            empty => {
                let problem = self.puzzle.encode()?;
                let mut solver = Solver::with_settings(&problem, self.budget.settings().clone());
                solver.restrict(&self.subproblem)?;
                empty.insert((problem, solver))
            }
        };
        self.budget.spend(0)?;
        solver.set_limits(&self.budget.settings_left());
        let found = solver.solve_assuming(clues);
        self.budget.add(solver.stats());
        found?.map(|it| translate(self.puzzle, problem, &it).map(|own| (it, own))).transpose()
    }

    /// Which of so many things occur, given the clues that force one, and the things in a solution.
    fn occurring(
        &mut self,
        first: &Solution,
        things: usize,
        forcing: impl Fn(usize) -> Subproblem,
        shown: impl Fn(&Solution) -> Vec<usize>,
    ) -> Result<Vec<usize>, Error> {
        let mut occurs = vec![false; things];
        shown(first).into_iter().for_each(|it| occurs[it] = true);
        for thing in 0..things {
            if !occurs[thing]
                && let Some((found, _)) = self.solve(&forcing(thing))?
            {
                shown(&found).into_iter().for_each(|it| occurs[it] = true);
            }
        }
        Ok((0..things).filter(|&it| occurs[it]).collect())
    }

    fn options(&mut self) -> Result<Option<Candidates<M::Move>>, Error> {
        let Some((first, _)) = self.solve(&Subproblem::new())? else { return Ok(None) };
        let problem = self.loaded.as_ref().map(|it| it.0.clone()).expect("it has been solved");
        let option = |place: usize| OptionId::new(place as u32);
        let (forcing, shown) = (
            |place| Subproblem::new().force([option(place)]),
            |found: &Solution| found.options().iter().map(|it| it.index()).collect(),
        );
        let places = self.occurring(&first, problem.option_count(), forcing, shown)?;
        Ok(Some(Candidates::Options(problem, places.into_iter().map(option).collect())))
    }

    fn values(&mut self, variables: Variables) -> Result<Option<Candidates<M::Move>>, Error> {
        let Some((first, _)) = self.solve(&Subproblem::new())? else { return Ok(None) };
        let forcing = |place| Subproblem::new().forbid(variables.options_against(place));
        let shown = |found: &Solution| variables.values_in(found).collect();
        let places = self.occurring(&first, variables.values.len(), forcing, shown)?;
        let values =
            places.into_iter().map(|it| variables.binding(&variables.values[it])).collect();
        Ok(Some(Candidates::Values(values, variables.omitted)))
    }

    /// The numbers that can occur are taken to be those from 1 to the greatest of the first solution.
    fn cells(
        &mut self,
        clues: &CellClues<M>,
        runner: &Runner<M>,
    ) -> Result<Option<Candidates<M::Move>>, Error> {
        let (some, are_all) = self.solve_variant(self.puzzle, FEW, runner)?;
        let Some(mut forced) = some.first().map(|it| (clues.numbers)(it).clone()) else {
            return Ok(None);
        };
        let most = forced.values().iter().copied().max().unwrap_or(0);
        let mut found = forced.map(|_, _| Vec::new());
        let mut note = |found: &mut Table<Vec<u32>>, solutions: Vec<M::Solution>| {
            for (cell, &number) in solutions.iter().flat_map(|it| (clues.numbers)(it).iter()) {
                forced[cell] *= u32::from(forced[cell] == number);
                if let Err(at) = found[cell].binary_search(&number)
                    && number > 0
                {
                    found[cell].insert(at, number);
                }
            }
        };
        note(&mut found, some);
        for (cell, _) in clues.givens.iter().filter(|it| *it.1 == 0 && !are_all) {
            for number in 1..=most {
                if !found[cell].contains(&number) {
                    let mut givens = clues.givens.clone();
                    givens[cell] = number;
                    let other = (clues.with_givens)(self.puzzle, givens);
                    note(&mut found, self.solve_variant(&other, 1, runner)?.0);
                }
            }
        }
        Ok(Some(Candidates::Cells(found, forced)))
    }

    /// Up to `wanted` solutions of the puzzle with other givens, and whether they are known to be all.
    /// There is one at least, if any exists.
    fn solve_variant(
        &mut self,
        other: &M,
        wanted: u64,
        runner: &Runner<M>,
    ) -> Result<(Vec<M::Solution>, bool), Error> {
        self.budget.spend(0)?;
        let mut own = Runner::new(self.budget.settings_left().solution_limit(1));
        if runner.may_bypass_engine()
            && let Some(KernelSolutions { solutions, stop, .. }) = own.few(other, wanted)?
        {
            self.budget.add(own.stats());
            let are_all = (solutions.len() as u64) < wanted;
            return stop.filter(|_| are_all).map_or(Ok((solutions, are_all)), |it| Err(it.into()));
        } else if other.contradiction().is_some() {
            return Ok((Vec::new(), true));
        } else if other.shares_problem_with(self.puzzle) {
            return Ok((self.solve(&other.clues())?.map(|it| it.1).into_iter().collect(), false));
        } else if runner.restriction != Subproblem::new() {
            refuse!(
                "each given changes this puzzle's options, so its candidates cannot be found with forced or forbidden ones"
            );
        }
        let mut found = Vec::new();
        let count = own.for_each(other, |solution| {
            found.push(solution);
            ControlFlow::Continue(())
        })?;
        self.budget.add(own.stats());
        count.stop().filter(|_| found.is_empty()).map_or(Ok((found, false)), |it| Err(it.into()))
    }
}
