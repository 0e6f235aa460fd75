//! Reading Knuth's DLX format.

use std::io::Read;
use std::num::IntErrorKind;

use smallvec::SmallVec;

use crate::problem::{BuildError, Builder, Limit, Matrix, Problem, Use};
use crate::text::{Line, Lines, ReadError};

/// Reads a problem in the DLX format: a line of items, then an option a line.
///
/// ```text
/// | A comment. Secondary items come after the lone bar; C is covered two or three times.
/// A B 2:3|C | x y
/// A x:red
/// B C x:red y |15
/// ```
pub fn read_dlx(input: impl Read) -> Result<Problem, ReadError> {
    let mut builder = Builder::new();
    for line in Lines::new(input) {
        let line = line?;
        if is_skipped(line.text(), builder.matrix()) {
            continue;
        }
        match builder.matrix().item_count() {
            0 => read_items(&line, &mut builder)?,
            _ => read_option(&line, &mut builder)?,
        }
    }
    if builder.matrix().item_count() == 0 {
        return Err(ReadError::new("there is no item line")
            .with_cure("list the items on the first line, then one option on each line"));
    }
    Ok(builder.build())
}

fn is_skipped(text: &str, matrix: &Matrix) -> bool {
    let text = text.trim_start();
    // `//` is a legal name too; an item that has it keeps it, unless a space follows.
    let slashes = text.strip_prefix("//").is_some_and(|rest| match rest.chars().next() {
        Some(' ') => true,
        next => next.is_none_or(char::is_whitespace) && matrix.find("//").is_none(),
    });
    text.is_empty() || text.starts_with('|') || slashes
}

fn read_items(line: &Line, builder: &mut Builder) -> Result<(), ReadError> {
    let names = line.text().split_whitespace().filter(|&word| word != "|").count();
    Limit::ITEMS.allow(names).map_err(|error| line.blame(error))?;
    let mut secondary = false;
    for word in line.text().split_whitespace() {
        let declared = match (word.split_once('|'), secondary) {
            (Some(("", "")), false) => {
                secondary = true;
                continue;
            }
            (Some(("", "")), true) => {
                return Err(line.error(word, "the item line has a second bar").with_cure(
                    "one bar parts the primary items from the secondary; a comment needs its own line",
                ));
            }
            (Some((bounds, name)), _) => {
                let (lower, upper) = bounds.split_once(':').unwrap_or((bounds, bounds));
                let (Some(lower), Some(upper), false) =
                    (bound(lower), bound(upper), name.is_empty())
                else {
                    return Err(line.error(word, format_args!("`{word}` is not an item")).with_cure(
                        "write `name`, `v|name` or `u:v|name`, and put spaces around the lone bar",
                    ));
                };
                if secondary {
                    return Err(line
                        .error(
                            word,
                            format_args!("item `{name}` is secondary, so it cannot have bounds"),
                        )
                        .with_cure("move it before the bar"));
                }
                builder.primary_within(name, lower..=upper)
            }
            (None, false) => builder.primary(word),
            (None, true) => builder.secondary(word),
        };
        declared.map_err(|error| line.error(word, error))?;
    }
    Ok(())
}

/// A bound. One that is too large becomes `u32::MAX`, which the builder refuses by name.
pub(super) fn bound(digits: &str) -> Option<u32> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u32::MAX))
}

fn read_option(line: &Line, builder: &mut Builder) -> Result<(), ReadError> {
    let mut uses: SmallVec<[Use<'_>; 32]> = SmallVec::new();
    let mut cost: Option<i64> = None;
    for word in line.text().split_whitespace() {
        if let Some(digits) = word.strip_prefix('|') {
            let total = cost.unwrap_or(0).checked_add(read_cost(line, word, digits)?);
            cost = Some(total.ok_or_else(|| line.error(word, BuildError::CostOverflow))?);
        } else {
            uses.push(
                builder.resolve(word).map_err(|error| refusal(line, error, builder.matrix()))?,
            );
        }
    }
    let option = builder
        .option_with_cost((), uses, cost.unwrap_or(0))
        .map_err(|error| refusal(line, error, builder.matrix()))?;
    if cost.is_some() {
        builder.respell(option, line.text().split_whitespace().collect::<Vec<_>>().join(" "));
    }
    Ok(())
}

fn read_cost(line: &Line, word: &str, digits: &str) -> Result<i64, ReadError> {
    digits.parse().map_err(|error: std::num::ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
            line.error(word, BuildError::CostOverflow)
        }
        _ => line.error(word, format_args!("`{word}` is not a cost")).with_cure(
            "write a whole number right after the bar, as in `|15`; a comment needs its own line",
        ),
    })
}

/// Finds the word that the builder refused, and the cure.
fn refusal(line: &Line, error: BuildError, matrix: &Matrix) -> ReadError {
    let words = || line.text().split_whitespace();
    let naming = |name: &str| {
        words().rfind(|word| word.split(':').next() == Some(name)).unwrap_or(line.text())
    };
    match &error {
        BuildError::Undeclared(name) => {
            let cure = match nearest_name(name, matrix) {
                _ if name.contains('|') => {
                    "put a space before a cost, and bounds on the item line".into()
                }
                _ if matrix.items().next().is_some_and(|first| matrix.name(first) == "#") => {
                    "the first line is the item line, unless it starts with `|` or `// `".into()
                }
                Some(near) => format!("did you mean `{near}`?"),
                None => "add it to the item line".into(),
            };
            line.error(naming(name), &error).with_cure(cure)
        }
        BuildError::UsedTwice(name) => line.error(naming(name), &error).with_cure("name it once"),
        BuildError::ColouredPrimary(name) => line
            .error(naming(name), &error)
            .with_cure("drop the colour, or move the item after the bar on the item line"),
        BuildError::BadName(name) => {
            let is_at_fault = |word: &&str| {
                word == name || word.split_once(':').is_some_and(|(_, colour)| colour == name)
            };
            let word = words().find(is_at_fault).unwrap_or(line.text());
            line.error(word, format_args!("`{word}` is not a use of an item"))
                .with_cure("write `item` or `item:colour`")
        }
        _ => line.blame(&error),
    }
}

/// The declared name that `name` is most likely a slip for.
fn nearest_name<'a>(name: &str, matrix: &'a Matrix) -> Option<&'a str> {
    /// Comparing takes the product of two lengths, and longer names are not typed by hand.
    const LONGEST: usize = 100;
    let tolerance = 1 + name.chars().count() / 3;
    let folded = name.to_lowercase();
    let names = matrix.items().map(|item| matrix.name(item));
    names
        .filter(|near| near.len() <= LONGEST && near.len().abs_diff(name.len()) <= tolerance)
        .map(|near| (strsim::osa_distance(&folded, &near.to_lowercase()), near))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, near)| near)
}
