//! Adding up the shards of a count.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use num_bigint::BigUint;
use num_integer::Integer;

use super::{CheckpointError, CheckpointFile, SavedCount};

/// The most parts that a message names, and the most in a row that it names one by one.
const MAX_NAMED: usize = 100;
const MAX_RUN: usize = 10;

/// The count whose shards have these checkpoints, in any order. It fails unless they are all of its
/// shards, each once and each finished.
pub fn merge_checkpoints(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<BigUint, CheckpointError> {
    let (mut first, mut sum): (Option<(PathBuf, SavedCount)>, _) = (None, BigUint::ZERO);
    let (mut parts, mut unfinished) = (BTreeMap::new(), BTreeMap::new());
    for path in paths {
        let (path, record) = (path.as_ref(), CheckpointFile::peek(path.as_ref())?);
        let shard = record.shard;
        let refuse =
            |cause: String| CheckpointError::file(path, format_args!("part {shard} {cause}"));
        if let Some((other_path, other)) = &first
            && let Some(difference) = difference(&record, other)
        {
            return Err(refuse(format!(
                "{difference} part {} in {}",
                other.shard,
                other_path.display()
            )));
        }
        if let Some(earlier) = parts.insert(shard.number(), path.to_owned()) {
            return Err(refuse(format!("is there twice: it is also in {}", earlier.display())));
        }
        if !record.is_finished() {
            unfinished.insert(shard.number(), format!("{shard} in {}", path.display()));
        }
        sum += &record.sum.0;
        if first.as_ref().is_none_or(|(_, first)| first.split.is_none()) {
            first = Some((path.into(), record));
        }
    }
    let Some((_, SavedCount { shard, identity, .. })) = first else {
        return Err(CheckpointError::Sum("there are no parts to merge".into()));
    };
    let (all, finished) = (shard.shards(), parts.len() - unfinished.len());
    let missing: Vec<u32> = (1..=all).filter(|number| !parts.contains_key(number)).collect();
    let missing = missing.chunk_by(|one, next| one + 1 == *next).flat_map(|run| match run {
        [first, .., last] if run.len() > MAX_RUN => vec![format!("{first}/{all} to {last}/{all}")],
        _ => run.iter().map(|number| format!("{number}/{all}")).collect(),
    });
    let mut faults = Vec::from_iter(name("missing", missing.collect()));
    faults.extend(name("unfinished", unfinished.into_values().collect()));
    if !faults.is_empty() {
        faults.push(format!("finished so far: {finished} of {all}"));
        return Err(CheckpointError::Sum(faults.join("; ")));
    }
    let (count, rest) = sum.div_rem(&identity.divisor.0);
    if rest.bits() == 0 {
        Ok(count)
    } else {
        Err(CheckpointError::uneven(&sum, &identity.divisor.0))
    }
}

fn difference(one: &SavedCount, other: &SavedCount) -> Option<&'static str> {
    match (&one.split, &other.split) {
        _ if one.identity != other.identity => Some("belongs to another problem or count than"),
        _ if one.shard.shards() != other.shard.shards() => {
            Some("has another number of shards than")
        }
        (Some(one), Some(other)) if one.0 != other.0 => {
            Some("was cut by another version of the splitter than")
        }
        (Some(one), Some(other)) if one != other => {
            Some("was cut otherwise, by another release or from another model, than")
        }
        _ => None,
    }
}

fn name(fault: &str, parts: Vec<String>) -> Option<String> {
    let named = parts[..parts.len().min(MAX_NAMED)].join(", ");
    match parts.len() {
        0 => None,
        1 if !named.contains(" to ") => Some(format!("part {named} is {fault}")),
        1..=MAX_NAMED => Some(format!("parts {named} are {fault}")),
        all => Some(format!("parts {named} and {} more are {fault}", all - MAX_NAMED)),
    }
}
