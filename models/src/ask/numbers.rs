//! Large numbers and long times, as people read them.

/// The most digits that an estimated number shows in full.
pub(super) const PLAIN_DIGITS: usize = 6;

/// A time in minutes, hours, days or years, if it is long enough for any.
pub fn in_larger_units(seconds: f64) -> Option<String> {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (unit, name) =
        units.into_iter().find(|&(unit, _)| seconds.is_finite() && seconds >= 2.0 * unit)?;
    Some(format!("{} {name}", short(&format!("{:.0}", seconds / unit), 0, PLAIN_DIGITS)))
}

/// The number that has some digits, the last `decimals` of them after the point. It shows at most
/// four of those, and with more than `plain` before the point, it has the form `1.234e56`.
pub fn short(digits: &str, decimals: usize, plain: usize) -> String {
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
