//! What a count would give and take.

use quadrille_engine::{CountingMethod, Estimate, Figure, Stop};
use serde_json::{Value, json};

use super::numbers::{PLAIN_DIGITS, in_larger_units, short};
use super::{Answer, AnswerSink, Profile, Question, Report};
use crate::{Error, Model, Runner};

/// Estimates the count, its nodes, its time and its memory: see [`Runner::estimate`].
#[derive(Clone, Copy, Debug, Default)]
pub struct EstimateCount {
    /// The number of random probes, unless that is left open.
    pub probes: Option<u64>,
    /// The same seed gives the same probes.
    pub seed: u64,
}

impl<M: Model> Question<M> for EstimateCount {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let estimate = runner.estimate(puzzle, self.probes, self.seed)?;
        if let Some(reason) = reason_to_doubt(&estimate) {
            sink.send_all([Answer::NoEstimate { reason, stop: estimate.stop }]);
            return Ok(());
        }
        let note = estimate.lacks_memory.then(|| {
            Answer::Note(
                "the count needs more memory than it may take, and with less it is far slower"
                    .into(),
            )
        });
        sink.send_all([Answer::report(estimate)].into_iter().chain(note));
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile { is_traced: false, ..Profile::PLAIN }
    }
}

fn reason_to_doubt(estimate: &Estimate) -> Option<String> {
    let probes = estimate.probes;
    estimate.is_lopsided.then(|| match estimate.count.value.bits() {
        0 => format!(
            "none of {probes} probes found a solution, which does not show that there is none"
        ),
        _ => format!(
            "a few of the {probes} probes outweigh the rest, so their mean may be far too low"
        ),
    })
}

impl Report for Estimate {
    fn line(&self) -> String {
        phrases(self).join(", ")
    }

    fn text(&self) -> String {
        let seconds: f64 = decimals(self)[2].0.parse().unwrap_or(f64::INFINITY);
        let span = in_larger_units(seconds).map_or(String::new(), |span| format!(", or {span}"));
        let source = match self.probes {
            0 => "exact: the count was short enough to be done".into(),
            probes => format!(
                "from {probes} probes; the time and memory are those of counting by {}",
                method(self)
            ),
        };
        let [count, nodes, seconds, memory] = phrases(self);
        format!("{count}\n{nodes}\n{seconds}{span}\n{memory}\n{source}\n")
    }

    fn data(&self) -> Value {
        let [count, nodes, seconds, megabytes] =
            decimals(self).map(|(value, error)| json!({"value": value, "error": error}));
        json!({"estimate": {
            "count": count,
            "nodes": nodes,
            "seconds": seconds,
            "megabytes": megabytes,
            "method": (self.probes > 0).then(|| method(self)),
            "probes": self.probes,
            "lopsided": self.is_lopsided,
        }})
    }

    fn stop(&self) -> Option<Stop> {
        self.stop
    }
}

fn method(estimate: &Estimate) -> &'static str {
    match estimate.method {
        CountingMethod::Symmetry => "symmetry",
        CountingMethod::Memo => "memo",
        _ => "search",
    }
}

/// The solutions, nodes, seconds and megabytes, each with its standard error, as any program reads decimal
/// numbers. A count that was done outright has all its digits.
fn decimals(estimate: &Estimate) -> [(String, String); 4] {
    let digits = if estimate.probes == 0 { usize::MAX } else { PLAIN_DIGITS };
    let both = |Figure { value, error, .. }: &Figure, unit: u32, decimals| {
        let [value, error] =
            [value, error].map(|it| short(&(it / unit).to_string(), decimals, digits));
        (value, error)
    };
    let Estimate { count, nodes, nanoseconds, bytes, .. } = estimate;
    [both(count, 1, 0), both(nodes, 1, 0), both(nanoseconds, 1, 9), both(bytes, 1_000_000, 0)]
}

fn phrases(estimate: &Estimate) -> [String; 4] {
    let (decimals, units) = (decimals(estimate), ["solutions", "nodes", "seconds", "MB"]);
    std::array::from_fn(|place| {
        format!("{} +- {} {}", decimals[place].0, decimals[place].1, units[place])
    })
}
