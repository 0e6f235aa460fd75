//! What a count would give and take.

use quadrille_engine::{Estimate, Figure, Stop};
use serde_json::{Value, json};

use super::numbers::{PLAIN_DIGITS, in_larger_units, short};
use super::{Answer, AnswerSink, Profile, Question, Report};
use crate::{Error, Model, Runner};

/// Estimates the count, its nodes and its time: see [`Runner::estimate`].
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
        sink.send_all([match reason_to_doubt(&estimate) {
            Some(reason) => Answer::NoEstimate { reason, stop: estimate.stop },
            None => Answer::report(estimate),
        }]);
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
                "from {probes} probes of the plain search; the memo or symmetries may be far quicker"
            ),
        };
        format!("{}{span}\n{source}\n", phrases(self).join("\n"))
    }

    fn data(&self) -> Value {
        let [count, nodes, seconds] =
            decimals(self).map(|(value, error)| json!({"value": value, "error": error}));
        json!({"estimate": {
            "count": count,
            "nodes": nodes,
            "seconds": seconds,
            "probes": self.probes,
            "lopsided": self.is_lopsided,
        }})
    }

    fn stop(&self) -> Option<Stop> {
        self.stop
    }
}

/// The solutions, nodes and seconds, each with its standard error, as any program reads decimal
/// numbers. A count that was done outright has all its digits.
fn decimals(estimate: &Estimate) -> [(String, String); 3] {
    let digits = if estimate.probes == 0 { usize::MAX } else { PLAIN_DIGITS };
    let both = |Figure { value, error, .. }: &Figure, decimals| {
        (short(&value.to_string(), decimals, digits), short(&error.to_string(), decimals, digits))
    };
    [both(&estimate.count, 0), both(&estimate.nodes, 0), both(&estimate.nanoseconds, 9)]
}

fn phrases(estimate: &Estimate) -> Vec<String> {
    let phrase = |((value, error), unit)| format!("{value} +- {error} {unit}");
    decimals(estimate).into_iter().zip(["solutions", "nodes", "seconds"]).map(phrase).collect()
}
