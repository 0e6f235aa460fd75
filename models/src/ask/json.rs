//! An answer as data. Counts and costs are strings, so that no reader rounds them.

use quadrille_engine::{Count, Stop, Verdict};
use serde::ser::{Error, Serialize, SerializeMap, Serializer};
use serde_json::json;

use super::Answer;
use crate::drawing::Drawing;

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        macro_rules! entries {
            ($($key:literal: $value:expr),+) => {{ $(object.serialize_entry($key, &$value)?;)+ }};
        }
        match self {
            Self::Subtotal(total) if let Some(shard) = total.shard => entries!(
                "part": shard.to_string(),
                "subtotal": total.count.found().to_string(),
                "divisor": total.divisor.to_string(),
                "finished": total.count.stop().is_none()
            ),
            _ if let Some(count) = self.count() => {
                entries!("count": count.found().to_string(), "complete": count.stop().is_none())
            }
            Self::Solution(drawing) => entries!("solution": drawing),
            Self::Puzzle(drawing) => entries!("puzzle": drawing),
            Self::Line(line) => entries!("line": line),
            Self::NoSolution => entries!("solution": ()),
            Self::Verdict(verdict) => {
                entries!("verdict": self.heading(), "solutions": solutions(verdict))
            }
            Self::BareVerdict(_) => entries!("verdict": self.heading(), "solutions": [(); 0]),
            Self::Explanation(explanation) => entries!(
                "verdict": self.heading(),
                "sentences": explanation.sentences(),
                "explanation": explanation
            ),
            Self::Ranked { cost, unproved, drawing } => {
                entries!("cost": cost.to_string(), "proved": unproved.is_none(), "solution": drawing)
            }
            Self::Bound { bound, .. } => entries!("bound": bound.to_string()),
            Self::NoEstimate { reason, .. } => entries!("estimate": (), "reason": reason),
            Self::Named(named) => entries!("square": named.name, "solution": named.drawing),
            Self::Findings(findings) => {
                let finding =
                    |(kind, message): &(String, String)| json!({"kind": kind, "message": message});
                entries!("findings": Vec::from_iter(findings.iter().map(finding)))
            }
            Self::Exported(exported) => {
                entries!("text": exported.text().map_err(S::Error::custom)?)
            }
            Self::Report(report) => {
                let data = report.data();
                let mut entries = data.as_object().into_iter().flatten();
                entries.try_for_each(|(key, value)| object.serialize_entry(key, value))?;
            }
            Self::Error(error) => entries!("error": error.to_string()),
            Self::Warning(warning) => entries!("warning": warning),
            Self::Note(note) => entries!("note": note),
            Self::Stats(stats) => entries!(
                "nodes": stats.nodes,
                "seconds": stats.elapsed.as_secs_f64(),
                "threads": stats.threads
            ),
            Self::Count(_) | Self::Subtotal(_) | Self::Stopped { .. } => {}
        }
        if let Some(stop) = self.count().map_or_else(|| self.stop(), Count::stop) {
            entries!("stopped": reason(stop));
        }
        object.end()
    }
}

fn solutions(verdict: &Verdict<Drawing>) -> Vec<&Drawing> {
    match verdict {
        Verdict::Unique(only) => vec![only],
        Verdict::Multiple(one, other) => vec![one, other],
        Verdict::None | Verdict::Unknown(_) => Vec::new(),
    }
}

fn reason(stop: Stop) -> &'static str {
    match stop {
        Stop::SolutionLimit => "limit",
        Stop::NodeLimit => "node-limit",
        Stop::TimeLimit => "time-limit",
        _ => "cancelled",
    }
}
