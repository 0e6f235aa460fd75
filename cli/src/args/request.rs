//! What the arguments of a verb that every model has ask for.

use std::path::PathBuf;

use quadrille_engine::{Settings, Subproblem};

use super::flags::{Endurance, Restriction, Search};
use super::{Asked, Puzzles, Target, Verb};
use crate::output::{Format, Style};
use crate::status::Failure;

/// What is to be done with each problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Count {
        classes: bool,
    },
    /// With `many`, solutions are streamed until the limit, if there is one.
    Solve {
        many: bool,
        classes: bool,
    },
    Unique,
    Explain,
    Verify,
    /// The best so many, or without a number all that are as good as the best.
    Best {
        maximize: bool,
        wanted: Option<usize>,
    },
    Estimate {
        probes: Option<u64>,
        seed: u64,
    },
    Sample {
        wanted: u64,
        seed: u64,
    },
    Marginals,
    Lint,
    Export(Target),
}

impl Task {
    /// Whether an answer may be of any length.
    pub fn streams(self) -> bool {
        !matches!(
            self,
            Self::Count { .. }
                | Self::Solve { many: false, .. }
                | Self::Estimate { .. }
                | Self::Sample { wanted: 1, .. }
                | Self::Unique
                | Self::Explain
                | Self::Verify
                | Self::Best { wanted: Some(1), .. }
        )
    }

    /// Why a model cannot do this task in some format, or with a trace, if it cannot.
    fn obstacle<P: Puzzles>(self, format: Format, trace: bool) -> Option<&'static str> {
        match (self, format) {
            (Self::Count { classes: true } | Self::Solve { classes: true, .. }, _)
                if !P::HAS_SYMMETRIES =>
            {
                Some(
                    "--classes needs symmetries, and a raw problem declares none; use a model, or the library",
                )
            }
            (
                Self::Count { .. }
                | Self::Estimate { .. }
                | Self::Explain
                | Self::Verify
                | Self::Lint
                | Self::Export(_),
                Format::Svg,
            ) => Some("--format svg draws solutions, and this verb prints none; use `solve`"),
            (Self::Estimate { .. } | Self::Sample { .. } | Self::Marginals | Self::Verify, _)
                if trace =>
            {
                Some("--trace cannot follow this verb; use `count` or `solve`")
            }
            (Self::Marginals, Format::Svg) if !P::HAS_BOARD => Some(
                "a heat map needs options that lie on cells of a grid, and these do not; use --format line",
            ),
            _ => None,
        }
    }
}

/// All that the arguments ask for, apart from the puzzles.
#[derive(Debug)]
pub struct Request {
    pub task: Task,
    pub settings: Settings,
    pub restriction: Subproblem,
    /// The folder of the certificate that is to be written or checked.
    pub certificate: Option<PathBuf>,
    pub endurance: Endurance,
    pub style: Style,
}

impl<P: Puzzles> Verb<P> {
    pub fn request(self) -> Result<(P, Request), Failure> {
        let unsearched = |puzzles, restriction, show| Asked {
            puzzles,
            restriction,
            show,
            search: Search::default(),
        };
        let (mut certificate, mut endurance) = (None, Endurance::default());
        let (asked, task, limit) = match self {
            Self::Count { asked, limit, classes, certify, endurance: own } => {
                (certificate, endurance) = (certify.certificate, own);
                if certificate.is_some() && endurance.long_run().is_some() {
                    return Err(Failure::usage(
                        "a certificate comes from one whole run, so it cannot go with --checkpoint or --shard",
                    ));
                }
                (asked, Task::Count { classes }, limit)
            }
            Self::Solve { asked, listing, classes } => {
                (asked, Task::Solve { many: listing.is_many(), classes }, listing.limit())
            }
            Self::Estimate { mut asked, probes } => {
                let seed = asked.search.take_seed(&asked.show);
                (asked, Task::Estimate { probes, seed }, None)
            }
            Self::Sample { mut asked, wanted } => {
                let seed = asked.search.take_seed(&asked.show);
                (asked, Task::Sample { wanted, seed }, None)
            }
            Self::Marginals { asked } => (asked, Task::Marginals, None),
            Self::Unique { asked, certify } => {
                certificate = certify.certificate;
                (asked, Task::Unique, None)
            }
            Self::Explain { asked } => (asked, Task::Explain, None),
            Self::Verify { mut asked, certificate: folder } => {
                certificate = Some(folder);
                asked.search.warn_of_method(&asked.show, "`verify` does not search");
                (asked, Task::Verify, None)
            }
            Self::Best { asked, listing, maximize } => {
                let wanted = listing
                    .limit()
                    .filter(|_| !listing.all)
                    .map(|limit| limit.try_into().unwrap_or(usize::MAX));
                (asked, Task::Best { maximize, wanted }, listing.limit())
            }
            Self::Lint { puzzles, show } => {
                (unsearched(puzzles, Restriction::default(), show), Task::Lint, None)
            }
            Self::Export { puzzles, restriction, show, to } => {
                (unsearched(puzzles, restriction, show), Task::Export(to), None)
            }
        };
        let Asked { puzzles, restriction, show, search } = asked;
        let style = Style { streams: task.streams(), ..search.style(&show) };
        if let Some(obstacle) = task.obstacle::<P>(style.format, search.trace) {
            return Err(Failure::usage(obstacle));
        }
        if certificate.is_some() && task != Task::Verify && !search.trace {
            search.warn_of_plain_search(&show, "--certificate");
        }
        let (settings, restriction) = (search.settings(limit, &show)?, restriction.subproblem());
        Ok((puzzles, Request { task, settings, restriction, certificate, endurance, style }))
    }
}
