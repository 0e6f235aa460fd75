//! The parts of an answer.

use std::borrow::Cow;
use std::fmt;

use quadrille_engine::text::ReadError;
use quadrille_engine::{Count, Goal, LongRun, Stats, Stop, Subtotal, Verdict};
use serde_json::Value;

use super::Exported;
use crate::drawing::Drawing;
use crate::{Explanation, SearchResult, phrases};

/// A part of the answer to one question. Large ones are boxed, since a batch moves millions.
#[derive(Debug)]
#[non_exhaustive]
pub enum Answer {
    /// A number of solutions.
    Count(Count),
    /// The same from a long run.
    Subtotal(Box<Subtotal>),
    /// One solution.
    Solution(Drawing),
    /// One puzzle that has been made.
    Puzzle(Drawing),
    /// Either of those, in [`Form::Line`](super::Form::Line).
    Line(String),
    /// There is no solution.
    NoSolution,
    /// A search ended early.
    Stopped {
        /// Why it did.
        stop: Stop,
        /// Whether some of a list came before.
        found_any: bool,
    },
    /// A verdict with its solutions.
    Verdict(Box<Verdict<Drawing>>),
    /// A verdict without them.
    BareVerdict(Verdict<()>),
    /// A verdict with its reasons.
    Explanation(Box<Explanation>),
    /// One of the best solutions.
    Ranked {
        /// Its total cost.
        cost: i64,
        /// The goal, if there may be better ones.
        unproved: Option<Goal>,
        /// The solution.
        drawing: Drawing,
    },
    /// A search for the best ended early.
    Bound {
        /// No solution has a better cost.
        bound: i64,
        /// Why it ended.
        stop: Stop,
    },
    /// Random probes cannot support an estimate.
    NoEstimate {
        /// Why not, in words.
        reason: String,
        /// The limit that cut them short, if one did.
        stop: Option<Stop>,
    },
    /// One of several drawings that make an answer.
    Named(NamedDrawing),
    /// Likely mistakes, each as its kind and a message.
    Findings(Vec<(String, String)>),
    /// A problem that is to be written out.
    Exported(Exported),
    /// Any other answer. A new question needs no kind but this.
    Report(Box<dyn Report>),
    /// The puzzle could not be read or answered.
    Error(ReadError),
    /// A remark on the input.
    Warning(String),
    /// A remark on the answer.
    Note(String),
    /// What the answer took.
    Stats(Stats),
}

/// An answer that brings its own forms.
pub trait Report: fmt::Debug + Send {
    /// The form for programs, which is one line as a rule.
    fn line(&self) -> String;

    /// The form for people, in whole lines.
    fn text(&self) -> String {
        self.line()
    }

    /// The form as data: a JSON object.
    fn data(&self) -> Value;

    /// What it comes to, unless it was stopped.
    fn conclusion(&self) -> Conclusion {
        Conclusion::Answered
    }

    /// The limit that kept it from being the whole answer.
    fn stop(&self) -> Option<Stop> {
        None
    }

    /// What is wrong with the input, if it has found something.
    fn fault(&self) -> Option<String> {
        None
    }
}

/// What an answer comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// The question is answered, and not with no.
    Answered,
    /// There is no solution, or not just one, or a check has failed.
    No,
    /// The input is bad, or a file could not be written.
    Failed,
    /// A limit came first, or the probes gave no estimate.
    Unknown,
}

/// A drawing with a name.
#[derive(Debug)]
pub struct NamedDrawing {
    /// What it shows.
    pub name: String,
    /// Whether the one-line form has the name, before a tab.
    pub is_labelled: bool,
    /// The drawing.
    pub drawing: Drawing,
}

impl Answer {
    /// An error that has no place in a file.
    pub fn error(cause: impl fmt::Display) -> Self {
        Self::Error(ReadError::new(cause))
    }

    /// A report as an answer.
    pub fn report(report: impl Report + 'static) -> Self {
        Self::Report(Box::new(report))
    }

    /// The total of a long run, and where its work is if it has stopped.
    pub fn of_long_run(total: Subtotal, run: &LongRun) -> impl Iterator<Item = Self> + use<> {
        let undivided = total.is_undivided.then(|| {
            Self::Note(
                "each shard would repeat the memo's work, so the first has the whole count".into(),
            )
        });
        let notes = undivided.into_iter().chain(Self::resumption(&total, run));
        [Self::Subtotal(total.into())].into_iter().chain(notes)
    }

    /// A note on where the work is, if a long run has stopped and saved.
    pub fn resumption(total: &Subtotal, run: &LongRun) -> Option<Self> {
        let file =
            run.file().filter(|_| total.count.stop().is_some() && total.unsaved.is_none())?;
        let file = file.display();
        Some(Self::Note(format!(
            "the work so far is in {file}, and the next run goes on from there"
        )))
    }

    /// What follows a list of puzzles. It adds no word to that, so the list still reads back.
    pub fn end_of_puzzles(count: &Count) -> Option<Self> {
        count.stop().map(|stop| Self::Stopped { stop, found_any: true })
    }

    /// What follows a list of solutions.
    pub(super) fn end_of_solutions(count: &Count) -> Option<Self> {
        let found_any = count.found().bits() > 0;
        match count.stop() {
            None if !found_any => Some(Self::NoSolution),
            None | Some(Stop::SolutionLimit) => None,
            Some(stop) => Some(Self::Stopped { stop, found_any }),
        }
    }

    /// A note on the variables that an answer leaves out, if there are any.
    pub(super) fn omission(names: &[String]) -> Option<Self> {
        let names = Some(phrases::short_list(names, 200)).filter(|_| !names.is_empty())?;
        Some(Self::Note(format!(
            "these have too many values to list, or are a part of the objective: {names}"
        )))
    }

    pub(crate) fn no_solution_for(cause: String) -> Self {
        Self::Note(format!("there is no solution: {cause}"))
    }

    /// The answer of a model's own search.
    pub(crate) fn of_search<T>(
        result: SearchResult<T>,
        show: impl FnOnce(T) -> Vec<Self>,
    ) -> Vec<Self> {
        match result {
            SearchResult::Found(found) => show(found),
            SearchResult::None => vec![Self::NoSolution],
            SearchResult::Unknown(stop) => vec![Self::Stopped { stop, found_any: false }],
        }
    }

    pub(super) fn has_solution(&self) -> bool {
        matches!(self, Self::Solution(_) | Self::Line(_) | Self::BareVerdict(Verdict::Unique(())))
    }

    pub(super) fn count(&self) -> Option<&Count> {
        match self {
            Self::Count(count) => Some(count),
            Self::Subtotal(total) => Some(&total.count),
            _ => None,
        }
    }

    /// The limit that kept this part from being the whole answer. The solution limit is none.
    pub fn stop(&self) -> Option<Stop> {
        match self {
            Self::Report(report) => report.stop(),
            Self::NoEstimate { stop, .. } => *stop,
            Self::Explanation(explanation) => explanation.stop(),
            Self::Stopped { stop, .. }
            | Self::Bound { stop, .. }
            | Self::BareVerdict(Verdict::Unknown(stop)) => Some(*stop),
            Self::Verdict(verdict) if let Verdict::Unknown(stop) = **verdict => Some(stop),
            _ => self.count()?.stop().filter(|&stop| stop != Stop::SolutionLimit),
        }
    }

    /// What it comes to.
    pub fn conclusion(&self) -> Conclusion {
        match self {
            _ if self.stop().is_some() => Conclusion::Unknown,
            Self::NoEstimate { .. } => Conclusion::Unknown,
            Self::Error(_) => Conclusion::Failed,
            Self::Subtotal(total) if total.unsaved.is_some() => Conclusion::Failed,
            Self::NoSolution | Self::BareVerdict(Verdict::None | Verdict::Multiple(..)) => {
                Conclusion::No
            }
            Self::Verdict(verdict) if !matches!(**verdict, Verdict::Unique(_)) => Conclusion::No,
            Self::Findings(findings) if !findings.is_empty() => Conclusion::No,
            Self::Report(report) => report.conclusion(),
            _ => Conclusion::Answered,
        }
    }

    /// What has gone wrong on the way to it, or what it has found to be wrong.
    pub fn fault(&self) -> Option<String> {
        match self {
            Self::Subtotal(total) => {
                Some(format!("{}; it lacks the latest work", total.unsaved.as_ref()?))
            }
            Self::Report(report) => report.fault(),
            _ => None,
        }
    }

    /// The word or the number that comes before any drawings, or alone.
    pub fn heading(&self) -> Option<Cow<'static, str>> {
        Some(match self {
            Self::NoSolution => "none".into(),
            Self::Verdict(verdict) => word(verdict).into(),
            Self::BareVerdict(verdict) => word(verdict).into(),
            Self::Explanation(explanation) => word(explanation.verdict()).into(),
            Self::NoEstimate { .. } | Self::Stopped { found_any: false, .. } => "unknown".into(),
            Self::Ranked { cost, unproved: None, .. } => cost.to_string().into(),
            Self::Ranked { cost, unproved: Some(Goal::Least), .. } => format!("<={cost}").into(),
            Self::Ranked { cost, unproved: Some(Goal::Greatest), .. } => format!(">={cost}").into(),
            Self::Bound { bound, .. } => format!("bound {bound}").into(),
            Self::Error(_) => "error".into(),
            _ => return None,
        })
    }

    /// What stands over its drawing, where that is laid out.
    pub fn caption(&self) -> Option<&str> {
        if let Self::Named(named) = self { Some(&named.name) } else { None }
    }

    /// The grade of a puzzle that has one.
    pub fn grade(&self) -> Option<&str> {
        if let Self::Puzzle(drawing) = self { drawing.grade() } else { None }
    }

    /// Its drawings. Where there are two solutions, their differences are marked.
    pub fn into_drawings(self) -> Vec<Drawing> {
        match self {
            Self::Solution(drawing)
            | Self::Puzzle(drawing)
            | Self::Ranked { drawing, .. }
            | Self::Named(NamedDrawing { drawing, .. }) => vec![drawing],
            Self::Verdict(verdict) => match *verdict {
                Verdict::Unique(drawing) => vec![drawing],
                Verdict::Multiple(mut one, mut other) => {
                    one.mark_differences(&other);
                    other.mark_differences(&one);
                    vec![one, other]
                }
                Verdict::None | Verdict::Unknown(_) => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

fn word<S>(verdict: &Verdict<S>) -> &'static str {
    match verdict {
        Verdict::None => "none",
        Verdict::Unique(_) => "unique",
        Verdict::Multiple(..) => "multiple",
        Verdict::Unknown(_) => "unknown",
    }
}
