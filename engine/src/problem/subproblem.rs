//! Sets of options: those that narrow a problem, and those that solve it.

use super::{Matrix, OptionId, Problem};

/// A problem with some options forced and some forbidden.
///
/// Its solutions are those of the problem that have every forced option and no forbidden one,
/// whatever the search does to find them. Clues and a thread's piece of work are both subproblems.
/// Two are equal if their lists are, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subproblem {
    pub(crate) forced: Vec<OptionId>,
    pub(crate) forbidden: Vec<OptionId>,
}

impl Subproblem {
    /// The whole problem.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only the solutions that have all of `options`.
    #[must_use]
    pub fn force(mut self, options: impl IntoIterator<Item = OptionId>) -> Self {
        self.forced.extend(options);
        self
    }

    /// Keeps only the solutions that have none of `options`.
    #[must_use]
    pub fn forbid(mut self, options: impl IntoIterator<Item = OptionId>) -> Self {
        self.forbidden.extend(options);
        self
    }

    /// The forced options.
    pub fn forced(&self) -> &[OptionId] {
        &self.forced
    }

    /// The forbidden options.
    pub fn forbidden(&self) -> &[OptionId] {
        &self.forbidden
    }

    /// Checks that a problem has every option that is named here.
    pub fn check<T>(&self, problem: &Problem<T>) -> Result<(), NoSuchOption> {
        self.fits(problem.matrix())
    }

    fn fits(&self, matrix: &Matrix) -> Result<(), NoSuchOption> {
        let options = matrix.option_count();
        let stray =
            self.forced.iter().chain(&self.forbidden).find(|option| option.index() >= options);
        stray.map_or(Ok(()), |&option| Err(NoSuchOption { option, options }))
    }

    /// The number of options in both lists.
    pub(crate) fn len(&self) -> usize {
        self.forced.len() + self.forbidden.len()
    }

    /// The same with other numbers for the options.
    pub(crate) fn mapped(&self, image: impl Fn(OptionId) -> OptionId) -> Self {
        let images = |options: &[OptionId]| options.iter().map(|&option| image(option)).collect();
        Self { forced: images(&self.forced), forbidden: images(&self.forbidden) }
    }

    /// This one with another's options too, each list sorted.
    pub(crate) fn narrowed(&self, other: &Self) -> Self {
        let join = |own: &[OptionId], other| {
            let mut options = [own, other].concat();
            options.sort_unstable();
            options
        };
        Self {
            forced: join(&self.forced, &other.forced),
            forbidden: join(&self.forbidden, &other.forbidden),
        }
    }

    /// This one without the options of another, whose lists are sorted.
    pub(crate) fn without(mut self, other: &Self) -> Self {
        self.forced.retain(|option| other.forced.binary_search(option).is_err());
        self.forbidden.retain(|option| other.forbidden.binary_search(option).is_err());
        self
    }

    /// A copy with each list sorted and free of repeats, if it fits the matrix.
    pub(crate) fn sorted(&self, matrix: &Matrix) -> Result<Self, NoSuchOption> {
        let mut sorted = Self::new();
        sorted.adopt(self, matrix).map(|()| sorted)
    }

    /// Becomes `other` with each list sorted and free of repeats, if `other` fits the matrix.
    pub(crate) fn adopt(&mut self, other: &Self, matrix: &Matrix) -> Result<(), NoSuchOption> {
        other.fits(matrix)?;
        for (own, new) in
            [(&mut self.forced, &other.forced), (&mut self.forbidden, &other.forbidden)]
        {
            own.clone_from(new);
            own.sort_unstable();
            own.dedup();
        }
        Ok(())
    }
}

/// A subproblem names an option that its problem does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no option {option}: the problem has {options}")]
pub struct NoSuchOption {
    option: OptionId,
    options: usize,
}

impl NoSuchOption {
    /// The option that was named.
    pub fn option(&self) -> OptionId {
        self.option
    }
}

/// A set of options that solves a problem.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution(Vec<OptionId>);

impl Solution {
    pub(crate) fn new(options: impl IntoIterator<Item = OptionId>) -> Self {
        let mut options: Vec<OptionId> = options.into_iter().collect();
        options.sort_unstable();
        Self(options)
    }

    /// The chosen options, in the order in which they were added to the problem.
    pub fn options(&self) -> &[OptionId] {
        &self.0
    }
}

impl AsRef<[OptionId]> for Solution {
    fn as_ref(&self) -> &[OptionId] {
        &self.0
    }
}
