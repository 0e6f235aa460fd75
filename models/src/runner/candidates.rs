//! What occurs in at least one solution.
//!
//! Nothing is counted. Each thing that no solution so far has shown is assumed in turn, and one learner
//! answers all those questions. Each solution that it finds settles all that is in it.

use std::ops::ControlFlow;

use quadrille_engine::{Budget, OptionId, Problem, Solution, Solver, Subproblem};

use super::translate;
use crate::error::refuse;
use crate::model::Variables;
use crate::{Binding, CellClues, Error, Model, Runner, Table};

/// What occurs in at least one of a puzzle's solutions, in the puzzle's own terms.
#[derive(Clone, Debug)]
pub enum Candidates<Move> {
    /// For a puzzle with numbers in cells: each cell's numbers, in ascending order.
    Cells(Table<Vec<u32>>),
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
        let Some(first) = self.solve_variant(self.puzzle, runner)? else { return Ok(None) };
        let first = (clues.numbers)(&first);
        let most = first.values().iter().copied().max().unwrap_or(0);
        let mut found = first.map(|_, &number| Vec::from_iter((number > 0).then_some(number)));
        for (cell, _) in clues.givens.iter().filter(|it| *it.1 == 0) {
            for number in 1..=most {
                if found[cell].contains(&number) {
                    continue;
                }
                let mut givens = clues.givens.clone();
                givens[cell] = number;
                let solution =
                    self.solve_variant(&(clues.with_givens)(self.puzzle, givens), runner)?;
                for (cell, number) in solution.iter().flat_map(|it| (clues.numbers)(it).numbers()) {
                    if let Err(at) = found[cell].binary_search(&number) {
                        found[cell].insert(at, number);
                    }
                }
            }
        }
        Ok(Some(Candidates::Cells(found)))
    }

    /// A solution of the puzzle with more givens.
    fn solve_variant(
        &mut self,
        other: &M,
        runner: &Runner<M>,
    ) -> Result<Option<M::Solution>, Error> {
        if runner.may_bypass_engine()
            && let Some(mut few) = other.kernel_solutions(1, &self.budget)
        {
            few.solutions
                .iter()
                .try_for_each(|it| other.check(it))
                .map_err(Error::WrongSolution)?;
            return few
                .stop
                .filter(|_| few.solutions.is_empty())
                .map_or(Ok(few.solutions.pop()), |it| Err(it.into()));
        } else if other.contradiction().is_some() {
            return Ok(None);
        } else if other.shares_problem_with(self.puzzle) {
            return Ok(self.solve(&other.clues())?.map(|it| it.1));
        } else if runner.restriction != Subproblem::new() {
            refuse!(
                "each given changes this puzzle's options, so its candidates cannot be found with forced or forbidden ones"
            );
        }
        let (mut own, mut found) =
            (Runner::new(self.budget.settings_left().solution_limit(1)), None);
        let count = own.for_each(other, |solution| {
            found = Some(solution);
            ControlFlow::Continue(())
        })?;
        self.budget.add(own.stats());
        count.stop().filter(|_| found.is_none()).map_or(Ok(found), |it| Err(it.into()))
    }
}
