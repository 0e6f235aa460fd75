//! A counting argument, as comments after a formula's last clause.
//!
//! ```text
//! c modulus 2
//! c weight 7 1
//! ```
//!
//! The modulus is left out for an inequality. Items are numbered from 1, and weigh 0 without a line.

use std::io::{self, Write};

use super::reader::{Halt, NumberReader};
use crate::argument::Weights;

pub(super) fn write(weights: &Weights, out: &mut impl Write) -> io::Result<()> {
    weights.modulus.into_iter().try_for_each(|modulus| writeln!(out, "c modulus {modulus}"))?;
    let mut weighed = (1_usize..).zip(&weights.of_items).filter(|&(_, &weight)| weight != 0);
    weighed.try_for_each(|(item, weight)| writeln!(out, "c weight {item} {weight}"))
}

/// Reads the rest of a formula, for a problem with so many items.
pub(super) fn read(file: &mut NumberReader, items: usize) -> Result<Weights, Halt> {
    let (mut weights, mut numbers) =
        (Weights { modulus: None, of_items: vec![0; items] }, Vec::new());
    while file.advance(str::is_empty)? {
        let line = file.text().strip_prefix("c ").and_then(|line| line.split_once(' '));
        let (word, rest) = line.unwrap_or_default();
        file.numbers(rest, i32::MAX, &mut numbers)?;
        match (word, &numbers[..]) {
            ("modulus", &[modulus @ 2..=i32::MAX]) => {
                weights.modulus = Some(modulus.unsigned_abs())
            }
            ("weight", &[item, weight]) if (1..=items).contains(&(item as usize)) => {
                weights.of_items[item as usize - 1] = weight;
            }
            _ => return Err(file.reject("this is not a modulus, or an item with its weight")),
        }
    }
    Ok(weights)
}
