//! Estimates in words and digits.

use quadrille_engine::{Estimate, Figure};
use serde::Serialize;

/// The most digits that an estimated number shows in full.
const PLAIN_DIGITS: usize = 6;

/// A number and its standard error, as any program reads decimal numbers.
#[derive(Debug, Serialize)]
pub(super) struct Guess {
    value: String,
    error: String,
}

impl Guess {
    /// The solutions, nodes and seconds. A count that was done outright has all its digits.
    pub(super) fn all(estimate: &Estimate) -> [Self; 3] {
        let digits = if estimate.probes == 0 { usize::MAX } else { PLAIN_DIGITS };
        let guess = |Figure { value, error, .. }: &Figure, decimals| Self {
            value: short(&value.to_string(), decimals, digits),
            error: short(&error.to_string(), decimals, digits),
        };
        [guess(&estimate.count, 0), guess(&estimate.nodes, 0), guess(&estimate.nanoseconds, 9)]
    }
}

pub(super) fn line(estimate: &Estimate) -> String {
    phrases(estimate).join(", ")
}

pub(super) fn text(estimate: &Estimate) -> String {
    let seconds: f64 = Guess::all(estimate)[2].value.parse().unwrap_or(f64::INFINITY);
    let span = in_larger_units(seconds).map_or(String::new(), |span| format!(", or {span}"));
    let source = match estimate.probes {
        0 => "exact: the count was short enough to be done".into(),
        probes => format!(
            "from {probes} probes of the plain search; the memo or symmetries may be far quicker"
        ),
    };
    format!("{}{span}\n{source}\n", phrases(estimate).join("\n"))
}

/// A time in minutes, hours, days or years, if it is long enough for any.
pub(super) fn in_larger_units(seconds: f64) -> Option<String> {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (unit, name) =
        units.into_iter().find(|&(unit, _)| seconds.is_finite() && seconds >= 2.0 * unit)?;
    Some(format!("{} {name}", short(&format!("{:.0}", seconds / unit), 0, PLAIN_DIGITS)))
}

fn phrases(estimate: &Estimate) -> Vec<String> {
    let phrase = |(Guess { value, error }, unit)| format!("{value} +- {error} {unit}");
    Guess::all(estimate).into_iter().zip(["solutions", "nodes", "seconds"]).map(phrase).collect()
}

/// The number that has some digits, the last `decimals` of them after the point. It shows at most
/// four of those, and with more than `plain` before the point, it has the form `1.234e56`.
pub(super) fn short(digits: &str, decimals: usize, plain: usize) -> String {
    let padded = format!("{digits:0>0$}", decimals + 1);
    let (whole, fraction) = padded.split_at(padded.len() - decimals);
    match whole.len() {
        length if length > plain => format!("{}.{}e{}", &whole[..1], &whole[1..4], length - 1),
        length if length < 4 && digits != "0" && decimals > 0 => {
            format!("{whole}.{}", &fraction[..5 - length])
        }
        _ => whole.into(),
    }
}
