//! What a checkpoint holds. The names here are those of the stored JSON.

use std::collections::BTreeMap;
use std::ops::Range;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::Shard;
use crate::problem::{OptionId, Subproblem};
use crate::symmetry::Term;

/// Invariant: once there is a split, the shard's total is `sum`, plus each term's weight times its
/// count, plus the counts of the numbered pieces.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedCount {
    pub(crate) identity: Identity,
    #[serde(with = "as_text")]
    pub(crate) shard: Shard,
    /// The splitter's version, and a fingerprint of all shards' pieces; none until they are made.
    pub(crate) split: Option<(u32, String)>,
    pub(crate) sum: Big,
    /// The total is known to be at least this, and at least `sum`.
    pub(crate) proved: Big,
    /// The terms and numbered pieces that are finished.
    pub(crate) finished: u64,
    /// The last is the one that is being counted.
    pub(crate) terms: Vec<StoredTerm>,
    /// The work on that term: under `all`, or for each independent part under its first option and
    /// its number of options, as `17+64`. Any of them may be ignored, and the work done again.
    pub(crate) searches: BTreeMap<String, StoredSearch>,
    /// Under the same names, the kinds that merging has come to, and the sums that parts have been
    /// rewritten as. The work on the last term of the sum `17+64` has names that start `17+64/`. These
    /// too may be ignored.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) kinds: BTreeMap<String, Vec<StoredTerm>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) sums: BTreeMap<String, StoredSum>,
    /// A guess at that term's nodes.
    pub(crate) tree: f64,
    /// Pieces that are counted whole or not at all, by their places among the shard's.
    pub(crate) numbered: Vec<Range<u64>>,
    /// In a count of classes, a fingerprint of the generators, and the share of `sum` that is the
    /// solutions which symmetries other than the identity fix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fixed: Option<(String, Big)>,
    /// In a listing, how many lines of its file the finished pieces wrote, and their digest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) listing: Option<(u64, String)>,
}

/// What is counted. It is the same for all shards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) job: String,
    pub(crate) fingerprint: String,
    /// The answer is the total of all shards over this.
    pub(crate) divisor: Big,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredTerm {
    pub(crate) weight: Big,
    pub(crate) options: Choices,
}

/// Its count is `sum`, plus each term's weight times its count.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct StoredSum {
    pub(crate) sum: Big,
    pub(crate) finished: u64,
    pub(crate) terms: Vec<StoredTerm>,
}

/// Its count is `found`, plus those of its pieces.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredSearch {
    pub(crate) found: Big,
    pub(crate) pieces: Vec<StoredCube>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredCube {
    pub(crate) share: f32,
    pub(crate) options: Choices,
}

/// A subproblem, by the numbers from 1 that its options have in the whole problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Choices {
    force: Vec<u32>,
    forbid: Vec<u32>,
}

/// A number that is stored as a string, so that no reader rounds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Big(#[serde(with = "as_text")] pub(crate) BigUint);

impl SavedCount {
    pub(crate) fn new(identity: Identity, shard: Shard) -> Self {
        Self {
            identity,
            shard,
            split: None,
            sum: Big::default(),
            proved: Big::default(),
            finished: 0,
            terms: Vec::new(),
            searches: BTreeMap::new(),
            kinds: BTreeMap::new(),
            sums: BTreeMap::new(),
            tree: 0.0,
            numbered: Vec::new(),
            fixed: None,
            listing: None,
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.split.is_some() && self.terms.is_empty() && self.numbered.is_empty()
    }

    /// Whether it names only options up to this number.
    pub(crate) fn fits(&self, options: usize) -> bool {
        let pieces = self.searches.values().flat_map(|search| &search.pieces);
        let inner = self.kinds.values().chain(self.sums.values().map(|sum| &sum.terms));
        let terms = self.terms.iter().chain(inner.flatten());
        let lists = pieces.map(|it| &it.options).chain(terms.map(|it| &it.options));
        let mut numbers = lists.flat_map(|choices| choices.force.iter().chain(&choices.forbid));
        numbers.all(|&number| (1..=options).contains(&(number as usize)))
    }

    /// The oldest version of the format that can hold it.
    pub(crate) fn version(&self) -> u32 {
        match self.listing {
            _ if !self.kinds.is_empty() || !self.sums.is_empty() => 3,
            Some(_) => 2,
            None => 1,
        }
    }

    /// Drops the work that has some name, and all whose names have some prefix.
    pub(crate) fn forget(&mut self, name: &str, prefix: &str) {
        fn forget<T>(work: &mut BTreeMap<String, T>, name: &str, prefix: &str) {
            work.remove(name);
            work.extract_if(prefix.to_owned()..format!("{prefix}~"), |_, _| true).for_each(drop);
        }
        forget(&mut self.searches, name, prefix);
        forget(&mut self.kinds, name, prefix);
        forget(&mut self.sums, name, prefix);
    }

    /// Strikes a numbered piece off.
    pub(crate) fn strike(&mut self, place: u64) {
        let around = |range: &Range<u64>| match range.contains(&place) {
            true => [range.start..place, place + 1..range.end],
            false => [range.clone(), 0..0],
        };
        self.numbered = self.numbered.iter().flat_map(around).filter(|it| !it.is_empty()).collect();
    }
}

impl StoredTerm {
    pub(crate) fn new(term: &Term, origin: impl Fn(OptionId) -> OptionId) -> Self {
        Self { weight: Big(term.weight.clone()), options: Choices::new(&term.subproblem, origin) }
    }
}

impl Choices {
    /// `origin` gives what each of the subproblem's options is in the whole problem.
    pub(crate) fn new(subproblem: &Subproblem, origin: impl Fn(OptionId) -> OptionId) -> Self {
        let numbers = |list: &[OptionId]| list.iter().map(|&option| origin(option).0 + 1).collect();
        Self { force: numbers(&subproblem.forced), forbid: numbers(&subproblem.forbidden) }
    }

    /// The subproblem with its lists sorted, if `own` has a counterpart for each option.
    pub(crate) fn subproblem(
        &self,
        own: impl Fn(OptionId) -> Option<OptionId>,
    ) -> Option<Subproblem> {
        let options = |list: &[u32]| {
            let options = list.iter().map(|number| own(OptionId(number.checked_sub(1)?)));
            let mut options: Vec<OptionId> = options.collect::<Option<_>>()?;
            options.sort_unstable();
            options.dedup();
            Some(options)
        };
        Some(Subproblem { forced: options(&self.force)?, forbidden: options(&self.forbid)? })
    }
}

mod as_text {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(super) fn serialize<S: Serializer>(
        value: &impl Display,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        out.collect_str(value)
    }

    pub(super) fn deserialize<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(
        input: D,
    ) -> Result<T, D::Error> {
        String::deserialize(input)?.parse().map_err(de::Error::custom)
    }
}
