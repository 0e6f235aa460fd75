//! Making a problem, and refusing whatever would make it invalid.

use std::ops::RangeInclusive;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Bounds, ColourId, Entry, ItemId, Matrix, OptionId, Problem};

/// The most items that a problem may have.
pub const MAX_ITEMS: usize = 20_000_000;
/// The most options that a problem may have.
pub const MAX_OPTIONS: usize = 50_000_000;
/// The most uses of items that a problem's options may have in all.
pub const MAX_ENTRIES: usize = 250_000_000;
/// The largest bound on how often an item is covered.
pub const MAX_MULTIPLICITY: u32 = 1_000_000_000;

/// An option's use of an item, with or without a colour. An [`ItemId`] converts to a plain use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use<'a> {
    item: ItemId,
    colour: Option<&'a str>,
}

impl From<ItemId> for Use<'_> {
    fn from(item: ItemId) -> Self {
        Self { item, colour: None }
    }
}

impl ItemId {
    /// A use of this secondary item that other options may share if they give the same colour.
    pub fn coloured(self, colour: &str) -> Use<'_> {
        Use { item: self, colour: Some(colour) }
    }
}

/// Why an item or an option was refused. The builder is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// A name or a colour is empty or holds white space or NUL, or a name holds `:` or `|`.
    #[error("`{0}` cannot be a name or a colour: each is one word, and a name has no `:` or `|`")]
    BadName(String),
    /// An item was declared twice.
    #[error("item `{0}` is declared twice")]
    DeclaredTwice(String),
    /// An item's bounds are out of order or out of range.
    #[error("item `{0}` needs bounds u:v with u at most v, and v at most {MAX_MULTIPLICITY}")]
    BadBounds(String),
    /// An option names an item that was not declared.
    #[error("item `{0}` is not declared")]
    Undeclared(String),
    /// An option names an item twice.
    #[error("item `{0}` is in this option twice")]
    UsedTwice(String),
    /// An option gives a primary item a colour.
    #[error("item `{0}` is primary, so it cannot have a colour")]
    ColouredPrimary(String),
    /// The positive costs, or the negative ones, add up to more than 64 bits hold.
    #[error("the costs add up to more than {} in size, so a total could overflow", i64::MAX)]
    CostOverflow,
    /// The problem would pass one of the limits of size.
    #[error("the problem has more than {limit} {what}, which is the limit")]
    #[non_exhaustive]
    TooLarge {
        /// What there is too much of, in words that may change.
        what: &'static str,
        /// How many are allowed.
        limit: usize,
    },
}

/// Collects items and options for a [`Problem`]. Each option carries a value of type `T`.
#[derive(Clone, Debug)]
pub struct Builder<T = ()> {
    matrix: Matrix,
    values: Vec<T>,
    /// For each item, the last attempt at an option that named it.
    last_attempt: Vec<u64>,
    attempts: u64,
    /// The sizes of the sums of the negative costs and of the positive ones.
    cost_sums: [i64; 2],
}

impl<T> Default for Builder<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Builder<T> {
    /// A problem with no items and no options.
    pub fn new() -> Self {
        Self {
            matrix: Matrix::default(),
            values: Vec::new(),
            last_attempt: Vec::new(),
            attempts: 0,
            cost_sums: [0; 2],
        }
    }

    /// Declares an item that every solution covers exactly once.
    pub fn primary(&mut self, name: impl AsRef<str>) -> Result<ItemId, BuildError> {
        self.primary_within(name, 1..=1)
    }

    /// Declares an item that every solution covers a number of times within `times`. If that is 0
    /// at most, the item is barred: no option that has it is ever chosen.
    pub fn primary_within(
        &mut self,
        name: impl AsRef<str>,
        times: RangeInclusive<u32>,
    ) -> Result<ItemId, BuildError> {
        let (lower, upper) = times.into_inner();
        if lower > upper || upper > MAX_MULTIPLICITY {
            return Err(BuildError::BadBounds(name.as_ref().into()));
        }
        let item = self.declare(name.as_ref(), Bounds { lower, upper: upper.max(1) })?;
        if upper == 0 {
            self.matrix.barred.grow_and_insert(item.index());
        }
        self.matrix.primary.grow_and_insert(item.index());
        Ok(item)
    }

    /// Declares an item that a solution covers at most once, or many times in one colour.
    pub fn secondary(&mut self, name: impl AsRef<str>) -> Result<ItemId, BuildError> {
        self.declare(name.as_ref(), Bounds::AT_MOST_ONCE)
    }

    /// Adds an option that costs nothing.
    pub fn option<'a>(
        &mut self,
        value: T,
        uses: impl IntoIterator<Item = impl Into<Use<'a>>>,
    ) -> Result<OptionId, BuildError> {
        self.option_with_cost(value, uses, 0)
    }

    /// Adds an option that costs nothing, from words of the form `item` or `item:colour`.
    pub fn option_by_names(
        &mut self,
        value: T,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<OptionId, BuildError> {
        let words: SmallVec<[_; 8]> = words.into_iter().collect();
        let uses: SmallVec<[Use<'_>; 8]> =
            words.iter().map(|word| self.resolve(word.as_ref())).collect::<Result<_, _>>()?;
        self.option(value, uses)
    }

    /// Adds an option that adds `cost` to the total of each solution that it is in.
    pub fn option_with_cost<'a>(
        &mut self,
        value: T,
        uses: impl IntoIterator<Item = impl Into<Use<'a>>>,
        cost: i64,
    ) -> Result<OptionId, BuildError> {
        Limit::OPTIONS.allow(self.matrix.option_count() + 1)?;
        let sign = usize::from(cost > 0);
        let cost_sum = cost
            .checked_abs()
            .and_then(|size| self.cost_sums[sign].checked_add(size))
            .ok_or(BuildError::CostOverflow)?;

        let Matrix { entries, colour_ids, colour_names, .. } = &self.matrix;
        let (entries, colour_ids, names) = (entries.len(), colour_ids.len(), colour_names.len());
        self.attempts += 1;
        if let Err(error) = uses.into_iter().try_for_each(|used| self.push_entry(used.into())) {
            self.matrix.entries.truncate(entries);
            self.matrix.colour_ids.truncate(colour_ids);
            self.matrix.colour_names.truncate(names);
            return Err(error);
        }

        let matrix = &mut self.matrix;
        let option = OptionId(matrix.option_count() as u32);
        matrix.ends.push(matrix.entries.len() as u32);
        if matrix.primary_items_of(option).next().is_none() || matrix.has_barred_item(option) {
            matrix.idle.grow_and_insert(option.index());
        }
        if cost != 0 {
            matrix.costs.resize(option.index(), 0);
            matrix.costs.push(cost);
        }
        self.cost_sums[sign] = cost_sum;
        self.values.push(value);
        Ok(option)
    }

    /// The finished problem.
    pub fn build(self) -> Problem<T> {
        Problem { matrix: Arc::new(self.matrix), values: self.values }
    }

    /// The use that the word `item` or `item:colour` stands for.
    pub(crate) fn resolve<'a>(&self, word: &'a str) -> Result<Use<'a>, BuildError> {
        let (name, colour) = match word.bytes().position(|byte| byte == b':') {
            Some(0) => return Err(BuildError::BadName(word.into())),
            Some(colon) => (&word[..colon], Some(&word[colon + 1..])),
            None => (word, None),
        };
        let item = self.matrix.find(name).ok_or_else(|| BuildError::Undeclared(name.into()))?;
        Ok(Use { item, colour })
    }

    /// Records how an option was written.
    pub(crate) fn respell(&mut self, option: OptionId, spelling: String) {
        if self.matrix.spell(option).to_string() != spelling {
            self.matrix.spellings.insert(option, spelling.into());
        }
    }

    pub(crate) fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    fn declare(&mut self, name: &str, bounds: Bounds) -> Result<ItemId, BuildError> {
        check_word(name, &[':', '|'])?;
        Limit::ITEMS.allow(self.matrix.item_count() + 1)?;
        let (index, new) = self.matrix.names.insert_full(name.into());
        if !new {
            return Err(BuildError::DeclaredTwice(name.into()));
        }
        self.matrix.bounds.push(bounds);
        self.last_attempt.push(0);
        Ok(ItemId(index as u32))
    }

    fn push_entry(&mut self, Use { item, colour }: Use<'_>) -> Result<(), BuildError> {
        Limit::ENTRIES.allow(self.matrix.entry_count() + 1)?;
        let Some(last_attempt) = self.last_attempt.get_mut(item.index()) else {
            return Err(BuildError::Undeclared(format!("{item:?}")));
        };
        if std::mem::replace(last_attempt, self.attempts) == self.attempts {
            return Err(BuildError::UsedTwice(self.matrix.name(item).into()));
        }
        let colour = colour.map_or(Ok(ColourId::NONE), |colour| self.colour(item, colour))?;
        self.matrix.entries.push(Entry { item, colour });
        Ok(())
    }

    fn colour(&mut self, item: ItemId, colour: &str) -> Result<ColourId, BuildError> {
        let matrix = &mut self.matrix;
        if matrix.is_primary(item) {
            return Err(BuildError::ColouredPrimary(matrix.name(item).into()));
        }
        let colour = match matrix.colour_names.get_index_of(colour) {
            Some(index) => index,
            None => {
                check_word(colour, &[])?;
                matrix.colour_names.insert_full(colour.into()).0
            }
        };
        let (index, _) = matrix.colour_ids.insert_full((item, colour as u32));
        Ok(ColourId(index as u32 + 1))
    }
}

fn check_word(word: &str, reserved: &[char]) -> Result<(), BuildError> {
    let is_banned = |c: char| c.is_whitespace() || c == '\0' || reserved.contains(&c);
    match word.is_empty() || word.contains(is_banned) {
        true => Err(BuildError::BadName(word.into())),
        false => Ok(()),
    }
}

/// A limit of a problem's size, which a reader may check before it has built that much.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    what: &'static str,
    limit: usize,
}

impl Limit {
    pub(crate) const ITEMS: Self = Self { what: "items", limit: MAX_ITEMS };
    const OPTIONS: Self = Self { what: "options", limit: MAX_OPTIONS };
    pub(crate) const ENTRIES: Self = Self { what: "uses of items", limit: MAX_ENTRIES };

    pub(crate) fn allow(self, count: usize) -> Result<(), BuildError> {
        let Self { what, limit } = self;
        if count <= limit { Ok(()) } else { Err(BuildError::TooLarge { what, limit }) }
    }
}
