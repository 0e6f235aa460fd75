//! The verbs that every model has: from their flags to a question, and its batch of puzzles.

use std::path::PathBuf;

use quadrille_engine::{Goal, LockedFolder};
use quadrille_models::ask::{self, Question};

use crate::args::{Asked, Certifying, LongRunFlags, Puzzles, Request, Verb};
use crate::batch;
use crate::inputs::{Instance, Instances};
use crate::origin::Origin;
use crate::output::OutputFormat;
use crate::status::{Failure, Status};

/// What a verb needs besides its question.
struct Needs<M> {
    solution_limit: Option<u64>,
    /// The folder, how to ask with one, and whether it is written to.
    certificate: Option<(PathBuf, Certifying<M>, bool)>,
    count: Option<LongRunFlags>,
    /// Why there can be only one puzzle, if that is so.
    only_one: Option<&'static str>,
}

pub fn run<P: Puzzles>(verb: Verb<P>) -> Result<Status, Failure> {
    let mut needs = Needs { solution_limit: None, certificate: None, count: None, only_one: None };
    let (Asked { puzzles, restriction, show, search }, question) = question(verb, &mut needs)?;
    let (style, profile) = (search.style(&show), question.profile());
    if search.trace && !profile.is_traced {
        return Err(Failure::usage("--trace cannot follow this verb; use `count` or `solve`"));
    } else if matches!(needs.certificate, Some((_, _, true))) && !search.trace {
        search.warn_of_plain_search(&show, "--certificate");
    }
    let mut request = Request::new(question, style, search.settings(needs.solution_limit, &show)?)?;
    (request.restriction, request.count) = (restriction.options(), needs.count);

    let mut instances = puzzles.instances(style.quiet)?;
    request.expect_answer(0, &Origin::default());
    if let Some(why) = needs.only_one {
        instances = only_one(instances, why)?;
    }
    let mut _lock = None;
    if let Some((folder, certifying, is_written)) = needs.certificate {
        let first: Vec<Instance<_>> = instances.by_ref().take(2).collect();
        let is_alone = first.len() == 1;
        // Each certificate locks its own folder, which does not keep two batches apart.
        if !is_alone && is_written {
            _lock = Some(LockedFolder::new(&folder).map_err(Failure::usage)?);
        }
        request.certifying = Some(certifying);
        instances =
            with_certificates(Box::new(first.into_iter().chain(instances)), folder, is_alone);
    }
    batch::run(&request, instances)
}

type Boxed<P> = Box<dyn Question<<P as Puzzles>::Model>>;

fn question<P: Puzzles>(
    verb: Verb<P>,
    needs: &mut Needs<P::Model>,
) -> Result<(Asked<P>, Boxed<P>), Failure> {
    Ok(match verb {
        Verb::Count { asked, by_cost: true, .. } => (asked, Box::new(ask::CountByCost)),
        Verb::Count { asked, limit, classes, certify, long_run: flags, .. } => {
            let long_run = flags.long_run();
            if certify.certificate.is_some() && long_run.is_some() {
                return Err(Failure::usage(
                    "a certificate comes from one whole run, so it cannot go with --checkpoint or --shard",
                ));
            }
            let certified = |it| {
                Box::new(ask::CountSolutions { certificate: Some(it), ..Default::default() })
                    as Boxed<P>
            };
            needs.certificate = certify.certificate.map(|it| (it, Box::new(certified) as _, true));
            needs.only_one = flags.checkpoint.as_ref().map(|_| "a checkpoint holds one");
            (needs.solution_limit, needs.count) = (limit, Some(flags));
            (asked, Box::new(ask::CountSolutions { classes, certificate: None, long_run }))
        }
        Verb::Solve { asked, listing, classes } => {
            needs.solution_limit = listing.limit();
            (asked, Box::new(ask::ListSolutions { classes, is_single: !listing.is_many() }))
        }
        Verb::Unique { asked, certify } => {
            let certified = |it| Box::new(ask::CheckUnique { certificate: Some(it) }) as Boxed<P>;
            needs.certificate = certify.certificate.map(|it| (it, Box::new(certified) as _, true));
            (asked, Box::new(ask::CheckUnique::default()))
        }
        Verb::Candidates { asked } => {
            (asked, Box::new(ask::FindCandidates { has_cells: P::HAS_CELLS }))
        }
        Verb::Draw { puzzles, graded, show, search } => (
            Asked { puzzles, restriction: Default::default(), show, search },
            Box::new(ask::DrawPuzzle { is_graded: graded }),
        ),
        Verb::Explain { asked } => (asked, Box::new(ask::Explain)),
        Verb::Verify { mut asked, certificate } => {
            asked.search.warn_of_method(&asked.show, "`verify` does not search");
            let verify = |certificate| Box::new(ask::Verify { certificate }) as Boxed<P>;
            needs.certificate = Some((certificate.clone(), Box::new(verify), false));
            (asked, verify(certificate))
        }
        Verb::Best { asked, listing, maximize } => {
            needs.solution_limit = listing.limit();
            let wanted = listing
                .limit()
                .filter(|_| !listing.all)
                .map(|it| it.try_into().unwrap_or(usize::MAX));
            (asked, Box::new(ask::FindBest { goal: maximize.then_some(Goal::Greatest), wanted }))
        }
        Verb::Estimate { mut asked, probes } => {
            let seed = asked.search.take_seed(&asked.show);
            (asked, Box::new(ask::EstimateCount { probes, seed }))
        }
        Verb::Sample { mut asked, wanted } => {
            let seed = asked.search.take_seed(&asked.show);
            (asked, Box::new(ask::DrawSamples { wanted, seed }))
        }
        Verb::Marginals { asked } if !P::HAS_BOARD && asked.show.style().is_picture() => {
            return Err(Failure::usage(
                "a heat map needs options that lie on cells of a grid, and these do not; use --format line",
            ));
        }
        Verb::Marginals { asked } => (asked, Box::new(ask::CountMarginals)),
        Verb::Symmetries { mut asked } => {
            asked.search.warn_of_method(&asked.show, "`symmetries` does not search for solutions");
            (asked, Box::new(ask::FindSymmetries))
        }
        Verb::Lint { puzzles, show } => (
            Asked { puzzles, restriction: Default::default(), show, search: Default::default() },
            Box::new(ask::Lint),
        ),
        Verb::Export { puzzles, restriction, show, to } => {
            // Problems that were exported one after another would read back as a single wrong one.
            let is_json = show.style().format == OutputFormat::Json;
            needs.only_one =
                (!is_json).then_some("an exported file holds one, unless it is --format json");
            (
                Asked { puzzles, restriction, show, search: Default::default() },
                Box::new(ask::Export(to.into())),
            )
        }
    })
}

fn only_one<M: Send + 'static>(
    mut instances: Instances<M>,
    why: &str,
) -> Result<Instances<M>, Failure> {
    let first = instances.next();
    match instances.next() {
        None => Ok(Box::new(first.into_iter())),
        Some(Instance { origin, .. }) => {
            let cure = if origin.line.is_some() { "; pick one with `file#name`" } else { "" };
            Err(Failure::usage(format_args!("{origin}this is a second problem, and {why}{cure}")))
        }
    }
}

/// The only puzzle's certificate is the folder itself; of several, the nth has the folder `n` in it.
fn with_certificates<M: Send + 'static>(
    instances: Instances<M>,
    folder: PathBuf,
    is_alone: bool,
) -> Instances<M> {
    Box::new(instances.zip(1_u64..).map(move |(instance, number)| Instance {
        certificate: Some(if is_alone { folder.clone() } else { folder.join(number.to_string()) }),
        ..instance
    }))
}
