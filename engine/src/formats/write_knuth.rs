//! Writing the DLX format within the limits of Knuth's programs.

use std::io::{self, Write};

use foldhash::{HashMap, HashSet};

use crate::problem::{Bounds, ItemId, Problem, Subproblem};

/// The longest name that Knuth's programs read.
const MAX_NAME: usize = 8;
/// What short names and colours are made of: the printable ASCII characters but `:` and `|`.
const MARKS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!\"#$%&'()*+,-./;<=>?@[\\]^_`{}~";

/// Like [`write_dlx`](super::write_dlx()), with names of up to 8 ASCII characters and colours of one.
/// Comments give the names and colours that were replaced.
///
/// Options that are never chosen are left out, and so are forbidden ones. An item's upper bound is at
/// most its number of options.
///
/// # Errors
///
/// With [`io::ErrorKind::InvalidInput`], if an item has more colours than there are such characters.
pub fn write_knuth<T>(
    problem: &Problem<T>,
    subproblem: &Subproblem,
    mut out: impl Write,
) -> io::Result<()> {
    let refuse = |cause: String| io::Error::new(io::ErrorKind::InvalidInput, cause);
    let matrix = problem.matrix();
    let clues = subproblem.sorted(matrix).map_err(|error| refuse(error.to_string()))?;
    let mut options = matrix.usable_options();
    options.retain(|option| clues.forbidden.binary_search(option).is_err());
    let entries = || options.iter().flat_map(|&option| matrix.entries(option));

    let is_plain =
        |text: &str| text.bytes().all(|byte| MARKS.contains(&byte)) && !["//", "<"].contains(&text);
    let mut unused =
        (1_u32..).map(|number| format!("i{number:x}")).filter(|it| matrix.find(it).is_none());
    let mut notes = Vec::new();
    let mut rename = |meaning: &str| {
        let name = unused.next().expect("there are more numbers than items");
        notes.push(format!("| {name} is {meaning}"));
        name
    };
    let short = |item: ItemId| match matrix.name(item) {
        name if name.len() <= MAX_NAME && is_plain(name) => name.into(),
        name => rename(name),
    };
    let names: Vec<String> = matrix.items().map(short).collect();
    let given = Vec::from_iter(
        clues.forced.iter().map(|it| rename(&format!("for option {it}, which is given"))),
    );
    // A line that starts with the bar would be a comment.
    let has_primary = matrix.primary_items().next().is_some() || !given.is_empty();
    let spare = (!has_primary).then(|| format!("0:1|{}", rename("spare")));

    // Colours are only ever compared within an item, so each item has all characters to itself.
    let (mut colours, mut taken, mut uses) =
        (HashMap::default(), HashSet::default(), vec![0; names.len()]);
    entries().for_each(|entry| uses[entry.item.index()] += 1);
    for keeps_own in [true, false] {
        for (entry, colour) in entries().filter_map(|it| Some((it, matrix.colour_name(it.colour)?)))
        {
            let is_short = colour.len() == 1 && is_plain(colour);
            if is_short != keeps_own || colours.contains_key(&entry.colour) {
                continue;
            }
            let choices = if is_short { colour.as_bytes() } else { MARKS };
            let (name, most) = (matrix.name(entry.item), MARKS.len());
            let &mark = choices.iter().find(|&&mark| taken.insert((entry.item, mark))).ok_or_else(|| {
                refuse(format!("item `{name}` has more than {most} colours, which Knuth's programs cannot tell apart"))
            })?;
            colours.insert(entry.colour, char::from(mark));
            let short = format_args!("{}:{}", names[entry.item.index()], char::from(mark));
            notes.extend((!is_short).then(|| format!("| {short} is {name}:{colour}")));
        }
    }

    let declare = |item: ItemId| {
        let (Bounds { lower, upper }, name) = (matrix.bounds(item), &names[item.index()]);
        match (lower, upper.min(uses[item.index()]).max(lower).max(1)) {
            (1, 1) => name.clone(),
            (lower, upper) => format!("{lower}:{upper}|{name}"),
        }
    };
    let mut items =
        Vec::from_iter(matrix.primary_items().map(declare).chain(given.clone()).chain(spare));
    items.extend(matrix.secondary_items().next().map(|_| "|".into()));
    items.extend(matrix.secondary_items().map(|item| names[item.index()].clone()));
    notes.iter().chain([&items.join(" ")]).try_for_each(|line| writeln!(out, "{line}"))?;
    for &option in &options {
        let mut words =
            Vec::from_iter(clues.forced.binary_search(&option).map(|at| given[at].clone()));
        words.extend(matrix.entries(option).iter().map(|entry| {
            let name = &names[entry.item.index()];
            colours.get(&entry.colour).map_or_else(|| name.clone(), |mark| format!("{name}:{mark}"))
        }));
        words.extend(
            Some(matrix.cost(option)).filter(|&cost| cost != 0).map(|cost| format!("|{cost}")),
        );
        writeln!(out, "{}", words.join(" "))?;
    }
    Ok(())
}
