//! The values that flags take.

use std::convert::Infallible;
use std::ops::RangeInclusive;
use std::time::Duration;

use quadrille_engine::MAX_THREADS;
use quadrille_models::BoxShape;

pub fn positive(text: &str) -> Result<u64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|&number| number > 0)
        .ok_or_else(|| format!("give a whole number from 1 to {}", u64::MAX))
}

pub fn threads(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("give a whole number from 1 to {MAX_THREADS}"))
}

/// Options by their numbers or their words.
pub fn options(text: &str) -> Result<String, &'static str> {
    let are_numbers = text.chars().all(|it| it.is_ascii_digit() || " ,".contains(it));
    let is_wrong =
        |part: &str| !part.trim().contains(' ') && !part.trim().parse().is_ok_and(|it: u32| it > 0);
    match are_numbers && text.split(',').any(is_wrong) {
        true => Err("give the numbers of options, which start at 1, or the items of one"),
        false => Ok(text.into()),
    }
}

/// A text that lives as long as the process.
pub fn text(text: &str) -> Result<&'static str, Infallible> {
    Ok(String::from(text).leak())
}

/// One number, or two such as `24:30`.
pub fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (least, most) = text.split_once(':').unwrap_or((text, text));
    let range =
        least.trim().parse().ok().zip(most.trim().parse().ok()).map(|(least, most)| least..=most);
    range.filter(|it| !it.is_empty()).ok_or("give a number, or the least and the most as in 24:30")
}

pub fn sum(text: &str) -> Result<u32, &'static str> {
    text.trim().parse().map_err(|_| "give whole numbers with commas between them")
}

/// Pairs such as `7:9,10:12` or `(7,9) (10,12)`.
pub fn swaps(text: &str) -> Result<Vec<(u32, u32)>, &'static str> {
    let words = text.split([',', ':', '-', ' ', '(', ')']).filter(|word| !word.is_empty());
    let numbers: Option<Vec<u32>> = words.map(|word| word.parse().ok()).collect();
    match numbers.as_deref().map(<[u32]>::as_chunks) {
        Some((pairs, [])) => Ok(pairs.iter().map(|&pair| pair.into()).collect()),
        _ => Err("give pairs of numbers, as in 7:9,10:12"),
    }
}

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    duration.ok_or("give seconds, or a time such as 500ms, 90s, 10m or 2h")
}

/// A number of bytes, with a unit such as `K`, `MB` or `GiB` that is a power of 1024.
pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let unit = unit
        .strip_suffix("IB")
        .filter(|unit| !unit.is_empty())
        .or(unit.strip_suffix('B'))
        .unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    let number =
        number.trim().parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
    let bytes =
        number.zip(power).map(|(number, power)| (number * 1024_f64.powi(power as i32)) as u64);
    bytes.ok_or("give a size such as 500M or 2G")
}

/// The numbers of a size such as `6x10`.
pub fn dimensions(text: &str) -> Option<Vec<usize>> {
    text.split(['x', 'X', '×']).map(|number| number.trim().parse().ok()).collect()
}

pub fn box_shape(text: &str) -> Result<BoxShape, String> {
    match dimensions(text).as_deref() {
        Some(&[rows, columns]) => BoxShape::new(rows, columns).map_err(|error| error.to_string()),
        _ => Err("give rows x columns, as in 2x3".into()),
    }
}

/// Rows and columns; one number means a square.
pub fn rectangle(text: &str) -> Result<(usize, usize), &'static str> {
    match dimensions(text).as_deref() {
        Some(&[side]) => Ok((side, side)),
        Some(&[rows, columns]) => Ok((rows, columns)),
        _ => Err("give one number, or rows x columns, as in 3x4"),
    }
}
