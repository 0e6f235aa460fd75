//! The flags that verbs share.

use std::hash::{BuildHasher, RandomState};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use quadrille_engine::{
    Backend, CheckpointError, Instructions, Learning, LongRun, Memo, Orbits, Settings, Shard,
};
use quadrille_models::NamedOptions;

use super::values;
use crate::inputs::Inputs;
use crate::interrupt;
use crate::output::{OutputFormat, Style, messages, progress};
use crate::status::Failure;

const EXPERIMENTS: &str = "For experiments";

#[derive(Debug, Args)]
pub struct OutputFlags {
    /// The form of the output [default: text on a terminal, else line]
    #[arg(long, help_heading = "Output")]
    format: Option<OutputFormat>,
    /// With --format html: the drawings on a page [default: 6]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=100), help_heading = "Output")]
    per_page: Option<u16>,
    /// With --format html: the heading of each page
    #[arg(long, value_name = "TEXT", value_parser = values::text, help_heading = "Output")]
    title: Option<&'static str>,
    /// Print no progress, warnings or notes
    #[arg(long, help_heading = "Output")]
    quiet: bool,
}

impl OutputFlags {
    pub fn style(&self) -> Style {
        let usual =
            if std::io::stdout().is_terminal() { OutputFormat::Text } else { OutputFormat::Line };
        Style {
            format: self.format.unwrap_or(usual),
            per_page: self.per_page,
            title: self.title,
            quiet: self.quiet,
            stats: false,
            streams: false,
        }
    }
}

#[derive(Clone, Copy, Debug, Args)]
pub struct FileFormat {
    /// The files' format [default: chosen by how each starts]
    #[arg(long, value_enum, value_name = "FORMAT")]
    from: Option<FormatName>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FormatName {
    Text,
    Csv,
    Json,
    Xml,
}

impl FileFormat {
    /// Files of puzzles, or the puzzles themselves.
    pub fn inputs(self, arguments: Vec<PathBuf>, quiet: bool) -> Inputs {
        let format = self.from.map(|name| match name {
            FormatName::Text => quadrille_models::Format::Text,
            FormatName::Csv => quadrille_models::Format::Csv,
            FormatName::Json => quadrille_models::Format::Json,
            FormatName::Xml => quadrille_models::Format::Xml,
        });
        Inputs::new(arguments, quiet).of_puzzles(format)
    }
}

#[derive(Debug, Args)]
pub struct ListFlags {
    /// Print every solution, as it is found
    #[arg(long)]
    pub all: bool,
    /// Print up to N solutions
    #[arg(long, value_name = "N", value_parser = values::positive)]
    limit: Option<u64>,
}

impl ListFlags {
    pub fn is_many(&self) -> bool {
        self.all || self.limit.is_some()
    }

    pub fn limit(&self) -> Option<u64> {
        self.limit.or((!self.all).then_some(1))
    }
}

#[derive(Debug, Args)]
pub struct Certify {
    /// Write the solutions, a formula and a proof that there are no others into this folder
    #[arg(long, value_name = "DIR")]
    pub certificate: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, Args)]
pub struct LongRunFlags {
    /// Save the count's state to this file, and go on from it if it exists
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    pub checkpoint: Option<PathBuf>,
    /// The time between saves [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = values::duration, requires = "checkpoint", help_heading = "Long runs")]
    checkpoint_every: Option<Duration>,
    /// Count only the Ith of N parts; `quadrille merge` adds up their checkpoints
    #[arg(long, value_name = "I/N", help_heading = "Long runs")]
    pub shard: Option<Shard>,
}

impl LongRunFlags {
    /// None for a plain count.
    pub fn long_run(&self) -> Option<LongRun> {
        let mut run = LongRun::new().on_failure(|error| {
            let sequel = match error {
                CheckpointError::NoListing(_) => "the listing starts again, to be printed whole",
                CheckpointError::NoMemo(_) => "the memo starts again",
                _ => "the run goes on, and will try again",
            };
            messages::say("warning", format_args!("{error}; {sequel}"));
        });
        run = self.checkpoint.iter().fold(run, LongRun::checkpoint);
        run = self.checkpoint_every.into_iter().fold(run, LongRun::every);
        run = self.shard.into_iter().fold(run, LongRun::shard);
        (self.checkpoint.is_some() || self.shard.is_some()).then_some(run)
    }
}

#[derive(Debug, Default, Args)]
pub struct Restriction {
    /// Keep only solutions with these options: their numbers from 1 as `export` lists them, or one's items
    #[arg(long, value_name = "OPTIONS", value_parser = values::options)]
    force: Vec<String>,
    /// Keep only solutions without these options
    #[arg(long, value_name = "OPTIONS", value_parser = values::options)]
    forbid: Vec<String>,
}

impl Restriction {
    /// None if it has no option.
    pub fn options(self) -> Option<NamedOptions> {
        let Self { force: forced, forbid: forbidden } = self;
        (!forced.is_empty() || !forbidden.is_empty()).then_some(NamedOptions { forced, forbidden })
    }
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum BackendName {
    #[default]
    Auto,
    Links,
    Bits,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum When {
    #[default]
    Auto,
    On,
    Off,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Whether {
    #[default]
    Auto,
    Off,
}

#[derive(Debug, Default, Args)]
pub struct SearchFlags {
    /// Search on this many threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::threads, help_heading = "Search")]
    threads: Option<usize>,
    /// Stop each problem after this long: 90, 0.5, 90s, 10m, 2h
    #[arg(long, value_name = "TIME", value_parser = values::duration, help_heading = "Search")]
    time_limit: Option<Duration>,
    /// Shuffle the search, or seed the random draws
    #[arg(long, value_name = "S", help_heading = "Search")]
    pub seed: Option<u64>,
    /// The most memory for the memo: 500M, 8G. Symmetry may take half as much again, and learning a
    /// quarter. Too little costs time, never a count [default: 2G, or half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes, help_heading = "Search")]
    memory: Option<u64>,
    /// Print nodes and time on standard error
    #[arg(long, help_heading = EXPERIMENTS, hide_short_help = true)]
    stats: bool,
    /// Print each step of the search on standard error; it then uses one thread
    #[arg(long, help_heading = EXPERIMENTS, hide_short_help = true)]
    pub trace: bool,
    /// Stop each problem after this many nodes
    #[arg(long, value_name = "N", help_heading = EXPERIMENTS, hide_short_help = true)]
    node_limit: Option<u64>,
    /// The data structure of the search
    #[arg(long, value_enum, default_value_t, help_heading = EXPERIMENTS, hide_short_help = true)]
    backend: BackendName,
    /// When to merge partial solutions that leave the same problem
    #[arg(long, value_enum, default_value_t, help_heading = EXPERIMENTS, hide_short_help = true)]
    memo: When,
    /// When to learn clauses from dead ends
    #[arg(long, value_enum, default_value_t, help_heading = EXPERIMENTS, hide_short_help = true)]
    learning: When,
    /// Whether a count uses the problem's symmetries
    #[arg(long, value_enum, default_value_t, help_heading = EXPERIMENTS, hide_short_help = true)]
    orbits: Whether,
}

impl SearchFlags {
    /// Takes the seed for a verb's random draws. Without one, it draws one and says so.
    pub fn take_seed(&mut self, show: &OutputFlags) -> u64 {
        self.seed.take().unwrap_or_else(|| draw_seed(show.quiet))
    }

    pub fn style(&self, show: &OutputFlags) -> Style {
        Style { stats: self.stats, ..show.style() }
    }

    /// The style and the settings of a verb that has no solution limit.
    pub fn style_and_settings(&self, show: &OutputFlags) -> Result<(Style, Settings), Failure> {
        Ok((self.style(show), self.settings(None, show)?))
    }

    /// Warns of the flags that choose how to search, which have no effect for some reason.
    pub fn warn_of_method(&mut self, show: &OutputFlags, reason: &str) {
        let flags = [
            ("--seed", self.seed.is_some()),
            ("--backend", !matches!(self.backend, BackendName::Auto)),
            ("--memo", !matches!(self.memo, When::Auto)),
            ("--learning", !matches!(self.learning, When::Auto)),
            ("--orbits", !matches!(self.orbits, Whether::Auto)),
            ("--memory", self.memory.is_some()),
            ("--trace", std::mem::take(&mut self.trace)),
        ];
        warn(flags, show, reason);
    }

    /// Warns of the flags that a traced or a certifying search cannot follow.
    pub fn warn_of_plain_search(&self, show: &OutputFlags, cause: &str) {
        let flags = [
            ("--memo on", matches!(self.memo, When::On)),
            ("--learning on", self.trace && matches!(self.learning, When::On)),
            ("--memory", self.trace && self.memory.is_some()),
            ("--threads", self.threads > Some(1)),
        ];
        warn(flags, show, &format!("with {cause}, a search has one thread and no memo"));
    }

    /// The settings, which heed signals. From here on, progress is shown.
    pub fn settings(
        &self,
        solution_limit: Option<u64>,
        show: &OutputFlags,
    ) -> Result<Settings, Failure> {
        let memo = match self.memo {
            When::Auto => Memo::Auto,
            When::On => Memo::On,
            When::Off => Memo::Off,
        };
        let learning = match self.learning {
            When::Auto => Learning::Auto,
            When::On => Learning::On,
            When::Off => Learning::Off,
        };
        let orbits = match self.orbits {
            Whether::Auto => Orbits::Auto,
            Whether::Off => Orbits::Off,
        };
        let backend = match self.backend {
            BackendName::Auto => Backend::Auto,
            BackendName::Links => Backend::Links,
            BackendName::Bits => Backend::Bits,
        };
        let mut settings = Settings::new().backend(backend).memo(memo).learning(learning);
        settings = settings.orbits(orbits).instructions(instructions()?);
        if self.trace {
            self.warn_of_plain_search(show, "--trace");
        }
        settings = settings.cancel(&interrupt::TOKEN).progress(|progress| {
            interrupt::note(progress);
            progress::report(progress);
        });
        if !show.quiet && !self.trace {
            progress::show();
        }
        settings = self.threads.into_iter().fold(settings, Settings::threads);
        settings = self.time_limit.into_iter().fold(settings, Settings::time_limit);
        settings = self.node_limit.into_iter().fold(settings, Settings::node_limit);
        settings = self.memory.into_iter().fold(settings, Settings::memory);
        settings = self.seed.into_iter().fold(settings, Settings::seed);
        settings = solution_limit.into_iter().fold(settings, Settings::solution_limit);
        Ok(if self.trace { settings.trace(messages::trace) } else { settings })
    }
}

/// Warns of each flag that is given.
fn warn<const N: usize>(flags: [(&str, bool); N], show: &OutputFlags, reason: &str) {
    for (flag, _) in flags.into_iter().filter(|&(_, is_given)| is_given && !show.quiet) {
        messages::say("warning", format_args!("{flag} has no effect: {reason}"));
    }
}

/// A random seed, which the user is told.
pub fn draw_seed(quiet: bool) -> u64 {
    let seed = RandomState::new().hash_one(()) % 1_000_000_000;
    if !quiet {
        messages::say("note", format_args!("--seed {seed} repeats this run"));
    }
    seed
}

/// The limit that `QUADRILLE_CPU` puts on the instructions.
fn instructions() -> Result<Instructions, Failure> {
    match &*std::env::var_os("QUADRILLE_CPU").unwrap_or_default().to_string_lossy() {
        "" => Ok(Instructions::Best),
        "portable" => Ok(Instructions::Portable),
        other => Err(Failure::usage(format_args!(
            "QUADRILLE_CPU is `{other}`; it may be `portable`, or empty"
        ))),
    }
}
