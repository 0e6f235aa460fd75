//! Large numbers, long times and progress, as people read them.

use std::time::Duration;

use quadrille_engine::Progress;

/// The most digits that an estimated number shows in full.
pub(super) const PLAIN_DIGITS: usize = 6;

/// A time in minutes, hours, days or years, if it is long enough for any.
pub(crate) fn in_larger_units(seconds: f64) -> Option<String> {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (unit, name) =
        units.into_iter().find(|&(unit, _)| seconds.is_finite() && seconds >= 2.0 * unit)?;
    Some(format!("{} {name}", short(&format!("{:.0}", seconds / unit), 0, PLAIN_DIGITS)))
}

/// The number that has some digits, the last `decimals` of them after the point. It shows at most
/// four of those, and with more than `plain` before the point, it has the form `1.234e56`.
pub(crate) fn short(digits: &str, decimals: usize, plain: usize) -> String {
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

/// How a run is getting on. `part` follows its share, as in `12.5% done`.
pub fn progress(
    Progress { share, solutions, time_left, stats, .. }: &Progress,
    part: &str,
) -> String {
    // Rounding up would claim 100% too soon.
    let mut phrases =
        Vec::from_iter(share.map(|share| format!("{:.1}% {part}", (share * 999.9).floor() / 10.0)));
    if share.is_some() || solutions.bits() > 0 {
        phrases.push(format!("{} solutions", short(&solutions.to_string(), 0, 15)));
    }
    phrases.push(match stats.nodes {
        0 => format!("working for {}", span(stats.elapsed)),
        nodes => format!("{} nodes/s", rate(nodes, stats.elapsed)),
    });
    phrases.extend(time_left.map(|left| format!("about {} left", span(left))));
    phrases.join(", ")
}

/// How many were done in each second, such as `2.5M`.
pub fn rate(done: u64, time: Duration) -> String {
    match done as f64 / time.as_secs_f64().max(1e-3) {
        rate @ 1e6.. => format!("{:.1}M", rate / 1e6),
        rate @ 1e3.. => format!("{:.1}k", rate / 1e3),
        rate => format!("{rate:.1}"),
    }
}

fn span(time: Duration) -> String {
    in_larger_units(time.as_secs_f64()).unwrap_or_else(|| format!("{} s", time.as_secs() + 1))
}
