//! A count or a verdict that leaves a certificate, and checking one within limits.

use std::ops::ControlFlow;
use std::path::Path;

use super::Solver;
use super::count::Counting;
use crate::parallel::ParallelSearch;
use crate::portfolio::{GRACE_TICKS, Portfolio, Sink, Task};
use crate::problem::{Problem, Solution, Subproblem};
use crate::proof::{self, CertificateError, MAX_CERTIFIED_SOLUTIONS, Verification, Writer};
use crate::run::{Budget, Count, Learning, Settings, Stats, Stop, Verdict};

/// With this many solutions listed, a count asks whether there are too many to go on. That is far
/// quicker than writing them.
const MANY: u64 = 1 << 16;

impl Solver {
    /// Like [`Self::count`], and writes a certificate that [`Problem::verify`](crate::Problem::verify)
    /// and any checker of DRAT proofs can check.
    ///
    /// The folder is made if need be. An older certificate in it is replaced, and no other file. At
    /// the solution limit the certificate has only the solutions; any other stop changes no file.
    /// It has one thread and no memo, so it may take far longer than a count. Where a counting
    /// argument is far quicker than a proof, the certificate has that, and only `verify` can check
    /// it. With [`Learning::Off`] it never has.
    ///
    /// ```
    /// use quadrille_engine::{Settings, Solver, Subproblem, Verification, formats};
    ///
    /// let (problem, folder) = (formats::read_dlx("a b\n a\n b\n a b\n".as_bytes())?, tempfile::tempdir()?);
    /// assert_eq!(Solver::new(&problem).certified_count(folder.path())?.to_string(), "2");
    /// let checked = problem.verify(&Subproblem::new(), folder.path(), &Settings::new(), |_| Ok(()))?;
    /// assert_eq!(checked.0, Verification::Exactly(2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn certified_count(&mut self, folder: impl AsRef<Path>) -> Result<Count, CertificateError> {
        Ok(self.certify(self.settings.limits.solutions, folder.as_ref())?.0)
    }

    /// Like [`Self::verdict`], with a certificate as for [`Self::certified_count`]. If there are
    /// several solutions, it has two of them and no proof.
    pub fn certified_verdict(
        &mut self,
        folder: impl AsRef<Path>,
    ) -> Result<Verdict, CertificateError> {
        let (count, found) = self.certify(Some(2), folder.as_ref())?;
        Ok(Verdict::of(found, count.stop()))
    }

    /// Writes a certificate, and gives its count and the first two of its solutions.
    fn certify(
        &mut self,
        limit: Option<u64>,
        folder: &Path,
    ) -> Result<(Count, Vec<Solution>), CertificateError> {
        let Self { settings, subproblem, search, stats, .. } = self;
        // A proof follows one search from branch to branch.
        let (mut budget, matrix) =
            (Budget::new(&settings.clone().threads(1)), &search.matrix.clone());
        let Some((mut writer, definitions)) = Writer::create(folder, matrix, subproblem, &budget)?
        else {
            *stats = budget.stats();
            return Ok((Count::of(0_u8, None, budget.stop()), Vec::new()));
        };
        let may_be_too_many =
            limit.is_none_or(|it| it > MAX_CERTIFIED_SOLUTIONS) && !search.first.is_traced();
        let (mut first_two, mut listed, mut total) = (Vec::new(), 0, 0);
        let aside = Budget::new(settings);
        let mut visitor = |solution| {
            listed += 1;
            first_two.extend((listed <= 2).then_some(solution));
            if listed == MANY && may_be_too_many {
                let counting = Counting::new(Some(MAX_CERTIFIED_SOLUTIONS + 1), &aside);
                let count =
                    counting.count(&mut ParallelSearch::new(matrix, settings), subproblem, None);
                total = count.try_into().unwrap_or(u64::MAX);
            }
            Some(if total > MAX_CERTIFIED_SOLUTIONS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        };
        let mut sink = Sink::visiting(limit, &mut visitor);
        sink.proof = Some(&mut writer);
        let mut task = Task::new(matrix, subproblem, sink);
        task.definitions = Some(&definitions);
        let mut portfolio = Portfolio::default();
        portfolio.run(search, &task, &budget);

        // Only `verify` can check a counting argument, so a proof is still sought for a while.
        let mut weights = portfolio.argument.weights.take();
        let mut go_on =
            |budget: &Budget| while portfolio.cycle(search, &task, budget, &mut []).is_none() {};
        if weights.take_if(|_| settings.method.learning == Learning::Off).is_some() {
            go_on(&budget);
        }
        weights.take_if(|_| budget.within(GRACE_TICKS, go_on) == Ok(Some(())));
        let count =
            if weights.is_some() { Count::of(0_u8, None, None) } else { task.count(&budget) };
        drop(task);
        *stats = budget.stats();
        writer.admit(total);
        match count.stop() {
            stop @ (None | Some(Stop::SolutionLimit)) => {
                writer.finish(stop.is_none(), weights.as_ref())?
            }
            Some(_) => writer.abandon()?,
        }
        Ok((count, first_two))
    }
}

impl<T> Problem<T> {
    /// Checks the certificate in a folder against a subproblem, and gives what that took.
    ///
    /// Each listed solution must also pass `check`, which may apply a puzzle's own rules. Of the
    /// settings only the limits matter; a line of a file counts as a node.
    ///
    /// # Errors
    ///
    /// If the certificate cannot be read or is of a later version, or the subproblem is not this
    /// problem's. A certificate that is wrong is [rejected](Verification::Rejected).
    pub fn verify(
        &self,
        subproblem: &Subproblem,
        folder: impl AsRef<Path>,
        settings: &Settings,
        mut check: impl FnMut(&Solution) -> Result<(), String>,
    ) -> Result<(Verification, Stats), CertificateError> {
        let (folder, budget) = (folder.as_ref(), Budget::new(settings));
        let sorted =
            subproblem.sorted(self.matrix()).map_err(|it| CertificateError::new(folder, it))?;
        Ok((
            proof::verify(&self.with_values(drop), &sorted, folder, &budget, &mut check)?,
            budget.stats(),
        ))
    }
}
