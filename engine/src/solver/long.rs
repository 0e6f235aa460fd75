//! Counts that can be stopped and taken up again, and cut into shards.
//!
//! The record is a sum of terms. The current term is counted as any problem is, and its search is
//! written down without being disturbed. So is the memo, while it leads. The other strategies start on the
//! whole term again in the next run, beside what the search has left.

use std::sync::{Arc, Mutex};

use num_bigint::BigUint;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::count::{Counting, try_count};
use super::{Solver, classes};
use crate::checkpoint::{
    self, Big, CheckpointError, Checkpointer, Fingerprint, Identity, LongRun, RootedCube,
    SPLITTER_VERSION, SavedCount, Scope, StoredTerm, Subtotal, UNDIVIDED_VERSION,
};
use crate::memo;
use crate::parallel::ParallelSearch;
use crate::portfolio::{self, Observer, SymmetrySource};
use crate::problem::{Matrix, Subproblem};
use crate::run::{Budget, Count, Stop};
use crate::symmetry::{ActingGroup, Symmetries, Term, orbit_terms};

impl Solver {
    /// Like [`Self::count_with`], for one shard or with a checkpoint. The limits of time and nodes
    /// are for this run alone, and the solution limit is for the count so far.
    ///
    /// All shards must be given the same symmetries, or none.
    ///
    /// # Errors
    ///
    /// If the checkpoint is damaged, in use or another count's, or cannot be saved at the start.
    ///
    /// # Examples
    ///
    /// ```
    /// use quadrille_engine::{LongRun, Shard, Solver, formats, merge_checkpoints};
    ///
    /// let (problem, folder) = (formats::read_dlx("a b\n a\n b\n a b\n".as_bytes())?, tempfile::tempdir()?);
    /// let files = [1, 2].map(|number| folder.path().join(format!("part{number}")));
    /// for (number, file) in (1..).zip(&files) {
    ///     let run = LongRun::new().shard(Shard::new(number, 2)?).checkpoint(file);
    ///     assert!(Solver::new(&problem).count_long(&run, || None)?.count.exact().is_some());
    /// }
    /// assert_eq!(merge_checkpoints(&files)?, 2_u8.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count_long(
        &mut self,
        run: &LongRun,
        symmetries: impl FnOnce() -> Option<Symmetries>,
    ) -> Result<Subtotal, CheckpointError> {
        self.count_long_from(run, Box::new(symmetries))
    }

    fn count_long_from(
        &mut self,
        run: &LongRun,
        source: SymmetrySource<'_>,
    ) -> Result<Subtotal, CheckpointError> {
        self.run_once(|search, subproblem, budget| {
            let identity = Identity {
                job: "solutions".into(),
                fingerprint: Fingerprint::of_problem(&search.matrix, subproblem).finish(),
                divisor: Big(1_u8.into()),
            };
            let checkpointer =
                Checkpointer::open(run, identity, search.matrix.option_count(), budget)?;
            Ok(count_terms(search, subproblem, source, checkpointer, budget).close(budget.stop()))
        })
    }

    /// The same for [`Self::count_classes`]. The solutions that symmetries other than the identity
    /// fix, which are few as a rule, are counted last and in one go, by the first shard.
    pub fn count_classes_long(
        &mut self,
        run: &LongRun,
        symmetries: &Symmetries,
    ) -> Result<Subtotal, CheckpointError> {
        self.run_once(|search, subproblem, budget| {
            // The group names the checkpoint, so no limit cuts it short, unless it is yet to be found.
            let unlimited = Budget::new(&budget.settings().only_cancel());
            let own = if symmetries.are_all { &*budget } else { &unlimited };
            let whole = (&Arc::clone(&search.matrix), subproblem);
            let Some(group) = ActingGroup::new(symmetries, whole, false, own)? else {
                return Ok(Subtotal::new(
                    Count::AtLeast(BigUint::ZERO, Stop::Cancelled),
                    run.shard,
                ));
            };
            let (orbits, generators) = group.description();
            let mut print = Fingerprint::of_problem(&search.matrix, subproblem);
            print.numbers(orbits);
            let (job, divisor) = ("classes".into(), Big(group.order()));
            let identity = Identity { job, fingerprint: print.finish(), divisor };
            let mut checkpointer =
                Checkpointer::open(run, identity, search.matrix.option_count(), budget)?;
            let mut print = Fingerprint::default();
            generators.into_iter().for_each(|images| print.numbers(images.iter().copied()));
            let generators = print.finish();
            checkpointer.trust_only(&generators);
            let record = &mut checkpointer.record;
            if record.split.is_none() && record.shard.number() == 1 {
                record.numbered = std::iter::once(0..1).collect();
            }
            let source = Box::new(|| group.given());
            let mut checkpointer = count_terms(search, subproblem, source, checkpointer, budget);
            if budget.stop().is_none() && !checkpointer.record.numbered.is_empty() {
                checkpointer.save();
                let fixed = classes::add_fixed(BigUint::ZERO, &group, None, whole, budget)?;
                if budget.stop().is_none() {
                    checkpointer.record.sum.0 += &fixed;
                    checkpointer.record.fixed = Some((generators, Big(fixed)));
                    checkpointer.record.numbered.clear();
                }
            }
            Ok(checkpointer.close(budget.stop()))
        })
    }
}

/// Counts the terms that a record has left, and keeps it up to date.
fn count_terms(
    search: &mut ParallelSearch,
    subproblem: &Subproblem,
    source: SymmetrySource<'_>,
    mut checkpointer: Checkpointer,
    budget: &Budget,
) -> Checkpointer {
    let (mut source, record) = (Some(source), &mut checkpointer.record);
    if record.split.is_none() {
        cut_shard((&search.matrix, subproblem), &mut source, record, budget);
    }
    // Only the whole problem has all its symmetries.
    source.take_if(|_| record.finished > 0 || record.terms.len() > 1 || record.shard.shards() > 1);
    if checkpointer.has_reached_limit(0) && !checkpointer.record.terms.is_empty() {
        budget.halt(Stop::SolutionLimit);
    }
    let (is_shard, shared) =
        (checkpointer.record.shard.shards() > 1, Mutex::new(&mut checkpointer));
    let observer = Scope::whole(&shared);
    let counting = Counting { observer: Some(&observer), ..Counting::new(None, budget) };
    let mut sum = observer.saved_sum().expect("the record fits the problem");
    let mut proved = BigUint::ZERO;
    if is_shard {
        // One cube shows how long all would take, and so how long they may be merged with each other.
        proved = counting.sum(search, &mut sum, None, 1);
        if let Some(terms) =
            portfolio::merge_terms(&search.matrix, subproblem, &sum.terms, try_count, budget)
        {
            let cubes = sum.terms.len();
            counting.update(&mut sum, cubes, BigUint::ZERO, terms);
        }
    }
    proved = proved.max(counting.sum(search, &mut sum, source, usize::MAX));
    checkpointer.prove_total(proved);
    checkpointer
}

/// Gives the record its terms, unless the run stops first.
fn cut_shard(
    (matrix, base): (&Arc<Matrix>, &Subproblem),
    source: &mut Option<SymmetrySource<'_>>,
    record: &mut SavedCount,
    budget: &Budget,
) {
    let shard = record.shard;
    let mut terms = vec![Term { weight: 1_u8.into(), subproblem: base.clone() }];
    let mut print = Fingerprint::default();
    let is_undivided = shard.shards() > 1 && memo::is_indivisible(matrix, base, budget);
    if budget.stop().is_some() && shard.shards() > 1 {
        return;
    } else if is_undivided {
        terms.truncate((shard.number() == 1).into());
    } else if shard.shards() > 1 {
        if let Some(symmetries) = source.take().and_then(|it| portfolio::usable(it, matrix)) {
            terms = orbit_terms(&symmetries, base, u64::MAX, budget);
        }
        let roots = terms.iter().map(|it| &it.subproblem);
        let dealt = checkpoint::deal_shards(matrix, base, roots, shard.shards() as usize, budget);
        let Some(mut dealt) = dealt.filter(|_| budget.stop().is_none()) else { return };
        terms.iter().for_each(|term| print.line(&term.weight.to_string()));
        for cubes in &dealt {
            print.numbers(cubes.iter().map(|cube| cube.root as u32));
            cubes.iter().for_each(|cube| print.subproblem(&cube.subproblem));
        }
        let whole = |RootedCube { root, subproblem }| Term {
            weight: terms[root].weight.clone(),
            subproblem: base.clone().force(subproblem.forced).forbid(subproblem.forbidden),
        };
        terms = dealt.swap_remove(shard.number() as usize - 1).into_iter().map(whole).collect();
        // Large and small cubes in turn keep the share of them that is done near that of the work.
        terms.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    }
    record.terms = terms.iter().map(|term| StoredTerm::new(term, |option| option)).collect();
    let version = if is_undivided { UNDIVIDED_VERSION } else { SPLITTER_VERSION };
    record.split = Some((version, print.finish()));
}
