//! Counts that can be stopped and taken up again, and cut into shards.
//!
//! The record is a sum of terms. The current term is counted as any problem is, and its search is
//! written down without being disturbed. The memo is never written down: in the next run it starts
//! on the whole term again, in a race with what the search has left.

use num_bigint::BigUint;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::budget::Budget;
use super::count::{self, Source};
use super::keeper::Keeper;
use super::progress::Span;
use super::team::Team;
use super::{Count, LongRun, Solver, Stop, Subtotal, classes};
use crate::checkpoint::{Big, CheckpointError, Choices, Fingerprint, Identity, Record, StoredTerm};
use crate::problem::Subproblem;
use crate::search::{self, SPLITTER_VERSION};
use crate::symmetry::{Symmetries, Term};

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
        self.run_once(|team, subproblem, budget| {
            let identity = Identity {
                job: "solutions".into(),
                fingerprint: Fingerprint::of_problem(&team.matrix, subproblem).finish(),
                divisor: Big(1_u8.into()),
            };
            budget.keep(run, identity, team.matrix.option_count())?;
            count_terms(team, subproblem, Box::new(symmetries), budget);
            Ok(budget.keeper.take().expect("it was opened").close(budget.stop()))
        })
    }

    /// The same for [`Self::count_classes`]. The solutions that symmetries other than the identity
    /// fix, which are few as a rule, are counted last and in one go, by the first shard.
    pub fn count_classes_long(
        &mut self,
        run: &LongRun,
        symmetries: &Symmetries,
    ) -> Result<Subtotal, CheckpointError> {
        self.run_once(|team, subproblem, budget| {
            // The group names the checkpoint, so no limit may cut it short.
            let mut unlimited = Budget::new(&budget.settings.only_switch(), None);
            let (symmetries, group) =
                classes::group_of(team, subproblem, symmetries, &mut unlimited)?;
            if let Some(stop) = unlimited.stop() {
                return Ok(Subtotal::new(Count::AtLeast(BigUint::ZERO, stop), run.shard));
            }
            let mut print = Fingerprint::of_problem(&team.matrix, subproblem);
            print.numbers(symmetries.orbits());
            let (job, divisor) = ("classes".into(), Big(group.order()));
            let identity = Identity { job, fingerprint: print.finish(), divisor };
            let classes = group.conjugacy_classes(&mut || budget.check().is_ok())?;
            budget.keep(run, identity, team.matrix.option_count())?;
            let mut print = Fingerprint::default();
            symmetries.images().for_each(|images| print.numbers(images.iter().copied()));
            let generators = print.finish();
            keeper(budget).trust_only(&generators);
            let record = record(budget);
            if record.split.is_none() && record.shard.number() == 1 {
                record.numbered = std::iter::once(0..1).collect();
            }
            count_terms(team, subproblem, Box::new(|| Some(symmetries)), budget);

            let mut keeper = budget.keeper.take().expect("it was opened");
            if budget.stop().is_none() && !keeper.record.numbered.is_empty() {
                keeper.save();
                let whole = (&team.matrix, subproblem);
                let fixed = classes::add_fixed(BigUint::ZERO, classes, None, whole, budget);
                if budget.stop().is_none() {
                    keeper.record.sum.0 += &fixed;
                    keeper.record.fixed = Some((generators, Big(fixed)));
                    keeper.record.numbered.clear();
                }
            }
            Ok(keeper.close(budget.stop()))
        })
    }
}

fn keeper(budget: &mut Budget) -> &mut Keeper {
    budget.keeper.as_mut().expect("a long run has a keeper")
}

fn record(budget: &mut Budget) -> &mut Record {
    &mut keeper(budget).record
}

fn count_terms(team: &mut Team, subproblem: &Subproblem, source: Source<'_>, budget: &mut Budget) {
    let mut source = Some(source);
    if record(budget).split.is_none() {
        cut_shard(team, subproblem, &mut source, budget);
    }
    // Only the whole problem has all its symmetries.
    let Record { finished, terms, shard, .. } = record(budget);
    source.take_if(|_| *finished > 0 || terms.len() > 1 || shard.shards() > 1);
    while let Some(StoredTerm { weight: Big(weight), options }) =
        record(budget).terms.last().cloned()
    {
        if keeper(budget).has_reached_limit(0) {
            budget.halt(Stop::SolutionLimit);
        }
        if budget.check().is_err() {
            return;
        }
        let Record { finished, terms, sum, .. } = record(budget);
        let place = *finished as usize;
        let span = Span::default().term(place, place.saturating_add(terms.len()), &sum.0, &weight);
        budget.gauge.enter(span);
        let own = options.subproblem(Some).expect("the record fits the problem");
        let (found, terms) = count::count_or_split(team, &own, None, source.take(), budget);

        keeper(budget).prove(found.clone());
        if budget.stop().is_some() {
            return;
        }
        let record = record(budget);
        record.terms.pop();
        record.searches.clear();
        match terms {
            Some(terms) => record.terms.extend(terms.iter().rev().map(|it| stored(&weight, it))),
            None => {
                (record.sum.0, record.finished) =
                    (&record.sum.0 + weight * found, record.finished.saturating_add(1))
            }
        }
        keeper(budget).save_if_due();
    }
}

fn stored(factor: &BigUint, Term { weight, subproblem }: &Term) -> StoredTerm {
    StoredTerm { weight: Big(factor * weight), options: Choices::new(subproblem, |option| option) }
}

/// Gives the record its terms, unless the run stops first.
fn cut_shard(team: &Team, base: &Subproblem, source: &mut Option<Source<'_>>, budget: &mut Budget) {
    let (shard, one) = (record(budget).shard, BigUint::from(1_u8));
    let mut terms = vec![Term { weight: one.clone(), subproblem: base.clone() }];
    let mut print = Fingerprint::default();
    if shard.shards() > 1 {
        if let Some(symmetries) = source.take().and_then(|it| count::usable(it, &team.matrix)) {
            terms = count::terms_by_symmetry(&symmetries, base, budget);
        }
        let (roots, cpu) = (terms.iter().map(|it| &it.subproblem), budget.settings.resources().cpu);
        let goes_on = || budget.check().is_ok();
        let dealt =
            search::deal_shards(&team.matrix, base, roots, shard.shards() as usize, cpu, goes_on);
        let Some(mut dealt) = dealt.filter(|_| budget.stop().is_none()) else { return };
        terms.iter().for_each(|term| print.line(&term.weight.to_string()));
        for pieces in &dealt {
            print.numbers(pieces.iter().map(|piece| piece.root as u32));
            pieces.iter().for_each(|piece| print.subproblem(&piece.subproblem));
        }
        let whole = |search::Cutting { root, subproblem }| Term {
            weight: terms[root].weight.clone(),
            subproblem: base.clone().force(subproblem.forced).forbid(subproblem.forbidden),
        };
        terms = dealt.swap_remove(shard.number() as usize - 1).into_iter().map(whole).collect();
        // Large and small pieces in turn keep the share of them that is done near that of the work.
        terms.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    }
    let record = record(budget);
    record.terms = terms.iter().map(|term| stored(&one, term)).collect();
    record.split = Some((SPLITTER_VERSION, print.finish()));
}
