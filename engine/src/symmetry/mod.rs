//! Symmetries of a problem, and what they do for counting.

mod acting;
mod chain;
mod check;
mod conjugacy;
mod detection;
mod fixed;
mod graphs;
mod group;
mod large;
mod orbital;
mod permutation;
mod representatives;
mod schreier;
mod subsets;

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;

use crate::problem::{ItemId, Matrix, OptionId, Problem, Subproblem};
use crate::run::{Budget, Stop};
use crate::union_find::UnionFind;
pub(crate) use acting::ActingGroup;
use check::ItemRules;
pub(crate) use conjugacy::ConjugacySearch;
pub use detection::Automorphisms;
pub(crate) use fixed::fixed_problem;
pub(crate) use graphs::{ProblemGraph, remainder_graph};
pub(crate) use group::Group;
pub(crate) use large::LargeGroup;
pub(crate) use orbital::{Term, orbit_means, orbit_terms};
pub(crate) use permutation::Permutation;
pub(crate) use representatives::Representatives;
pub(crate) use subsets::subset_terms;

/// Why symmetries were refused. Generators are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SymmetryError {
    /// A generator does not map the options onto themselves, one to one.
    #[error("symmetry {0} does not map the problem's options one to one onto themselves")]
    NotAPermutation(usize),
    /// A generator maps the options of the named item to what no item of its kind has.
    #[error("symmetry {0} maps the options of item `{1}` to those of no item like it")]
    BreaksItem(usize, String),
    /// The symmetries were made for another problem.
    #[error("the symmetries are those of another problem")]
    OtherProblem,
    /// The run stopped before the group was known, so nothing is known of the classes.
    #[error("the search for the symmetries did not finish: {0}")]
    Unfinished(Stop),
    /// The classes that have been listed fill the memory.
    #[error(
        "the {0} classes so far fill the memory that is allowed, and the next could not be told from them"
    )]
    OutOfMemory(usize),
    /// The group is past a limit of size.
    #[error("there are too many symmetries to tell classes apart: the limit is {limit} {what}")]
    #[non_exhaustive]
    TooLarge {
        /// What there is too much of, in words that may change.
        what: &'static str,
        /// How many are allowed.
        limit: usize,
    },
}

/// A group of symmetries of one problem, given by generators.
///
/// A symmetry permutes the options so that each item's options become those of an item with the same
/// bounds, in colours that agree and clash alike. So it maps solutions to solutions. Costs play no
/// part.
///
/// ```
/// use quadrille_engine::{Builder, Solver, Symmetries};
///
/// // Necklaces: six beads on a ring, each black or white.
/// let mut builder = Builder::new();
/// for bead in 0..6 {
///     let item = builder.primary(format!("bead{bead}"))?;
///     builder.option((bead, "black"), [item])?;
///     builder.option((bead, "white"), [item])?;
/// }
/// let problem = builder.build();
/// let turn = |&(bead, colour): &(u32, &'static str)| ((bead + 1) % 6, colour);
/// let turns = Symmetries::from_maps(&problem, [turn])?;
/// assert_eq!(Solver::new(&problem).count_classes(&turns)?.to_string(), "14");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Symmetries {
    matrix: Arc<Matrix>,
    /// Each permutes the options, and after them the items. None is the identity.
    generators: Vec<Permutation>,
    /// The items that stand for all with the same rule. The generators fix all others.
    items: Vec<ItemId>,
    /// Whether this stands for all symmetries, which are yet to be found.
    pub(crate) are_all: bool,
}

impl Symmetries {
    /// All of a problem's [automorphisms](crate::Solver::automorphisms). They are found by the run that
    /// needs them, within its limits.
    pub fn all<T>(problem: &Problem<T>) -> Self {
        let (generators, items) = Default::default();
        Self { matrix: Arc::clone(problem.matrix()), generators, items, are_all: true }
    }

    /// Checks generators, each of which lists the image of every option in turn.
    pub fn new<T>(
        problem: &Problem<T>,
        generators: impl IntoIterator<Item = impl IntoIterator<Item = OptionId>>,
    ) -> Result<Self, SymmetryError> {
        Self::of_matrix(problem.matrix(), generators)
    }

    fn of_matrix(
        matrix: &Arc<Matrix>,
        generators: impl IntoIterator<Item = impl IntoIterator<Item = OptionId>>,
    ) -> Result<Self, SymmetryError> {
        let (mut rules, mut checked) = (None, Vec::new());
        for (number, images) in (1..).zip(generators) {
            let rules = rules.get_or_insert_with(|| ItemRules::new(matrix));
            let images = images.into_iter().take(matrix.option_count() + 1).map(|option| option.0);
            checked.push(rules.extend(images.collect(), number)?);
        }
        checked.retain(|generator| generator.first_moved().is_some());
        let items = rules.map_or(Vec::new(), |rules| rules.items());
        Ok(Self { matrix: Arc::clone(matrix), generators: checked, items, are_all: false })
    }

    /// Checks generators that map each option's value to that of its image. No two options may have
    /// the same value.
    pub fn from_maps<T: Hash + Eq>(
        problem: &Problem<T>,
        maps: impl IntoIterator<Item = impl Fn(&T) -> T>,
    ) -> Result<Self, SymmetryError> {
        let mut options: Option<HashMap<&T, OptionId>> = None;
        let images = maps.into_iter().map(|map| {
            let by_value =
                || problem.options().map(|option| (problem.value(option), option)).collect();
            let options = options.get_or_insert_with(by_value);
            let image = |option| options.get(&map(problem.value(option))).copied();
            problem.options().map_while(image).collect::<Vec<_>>()
        });
        Self::new(problem, images)
    }

    /// Whether they are a matrix's, and more than the identity.
    pub(crate) fn are_any_of(&self, matrix: &Arc<Matrix>) -> bool {
        Arc::ptr_eq(&self.matrix, matrix) && !self.generators.is_empty()
    }

    /// For each option, the first of its orbit. Any generators of the same group give the same.
    pub(crate) fn orbits(&self) -> Vec<u32> {
        let mut orbits = UnionFind::new(self.matrix.option_count());
        for (generator, option) in self
            .generators
            .iter()
            .flat_map(|it| self.matrix.options().map(move |option| (it, option)))
        {
            orbits.join(option.index(), generator.image(option).index());
        }
        self.matrix.options().map(|option| orbits.leader(option.index()) as u32).collect()
    }

    /// Each generator's images of the options.
    pub(crate) fn images(&self) -> impl Iterator<Item = &[u32]> {
        self.generators.iter().map(|generator| &generator.0[..self.matrix.option_count()])
    }

    /// The subgroup that keeps a subproblem, whose lists are sorted. After a stop it is of no use.
    fn narrowed(&self, subproblem: &Subproblem, budget: &Budget) -> Result<Self, SymmetryError> {
        if self.generators.iter().all(|generator| generator.keeps(subproblem)) {
            return Ok(self.clone());
        }
        let group = Group::new(self)?;
        group.check_walkable()?;
        let generators = group.keeping(subproblem, budget)?;
        Ok(Self { generators, ..self.clone() })
    }
}

impl fmt::Debug for Symmetries {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Symmetries")
            .field("generators", &self.generators.len())
            .finish_non_exhaustive()
    }
}
