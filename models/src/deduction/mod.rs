//! Deductions that a person can follow, as facts about any exact cover without colours or multiplicities.
//!
//! Each one that holds in a position still holds, or follows from simpler ones, once more options are
//! struck. So what a set of them achieves does not depend on the order in which they are applied.

mod confinement;
mod linear;
mod trial;

use fixedbitset::FixedBitSet;
use quadrille_engine::Problem;

pub(crate) use confinement::{Confinement, Pairing};
pub(crate) use linear::Combination;
pub(crate) use trial::Trial;

/// A problem's items and options, by their indices.
#[derive(Debug)]
pub(crate) struct Cover {
    items_of: Vec<Vec<usize>>,
    options_of: Vec<Vec<usize>>,
    primary: Vec<usize>,
}

/// An item, and the only option that it has left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Single {
    pub(crate) item: usize,
    pub(crate) option: usize,
}

/// What is known so far. A taken option is no longer live.
#[derive(Clone, Debug)]
pub(crate) struct Candidates<'a> {
    cover: &'a Cover,
    live: FixedBitSet,
    /// The primary items that are not covered.
    open: FixedBitSet,
    lens: Vec<u32>,
    pub(crate) taken: Vec<usize>,
}

impl Cover {
    pub(crate) fn new<T>(problem: &Problem<T>) -> Self {
        let items = |option| problem.items_of(option).map(|item| item.index()).collect();
        let items_of: Vec<Vec<usize>> = problem.options().map(items).collect();
        let mut options_of = vec![Vec::new(); problem.item_count()];
        for (option, items) in items_of.iter().enumerate() {
            items.iter().for_each(|&item| options_of[item].push(option));
        }
        let primary = problem.items().filter(|&item| problem.is_primary(item));
        Self { items_of, options_of, primary: primary.map(|item| item.index()).collect() }
    }

    pub(crate) fn start(&self) -> Candidates<'_> {
        Candidates {
            cover: self,
            live: (0..self.items_of.len()).collect(),
            open: self.primary.iter().copied().collect(),
            lens: self.options_of.iter().map(|options| options.len() as u32).collect(),
            taken: Vec::new(),
        }
    }

    fn clash(&self, one: usize, other: usize) -> bool {
        one != other && self.items_of[one].iter().any(|item| self.items_of[other].contains(item))
    }
}

impl Candidates<'_> {
    pub(crate) fn is_live(&self, option: usize) -> bool {
        self.live.contains(option)
    }

    pub(crate) fn is_solved(&self) -> bool {
        self.open.is_clear()
    }

    /// An item's live options.
    pub(crate) fn options(&self, item: usize) -> impl Iterator<Item = usize> + Clone {
        self.cover.options_of[item].iter().copied().filter(|&option| self.is_live(option))
    }

    pub(crate) fn strike(&mut self, option: usize) {
        if self.is_live(option) {
            self.live.remove(option);
            self.cover.items_of[option].iter().for_each(|&item| self.lens[item] -= 1);
        }
    }

    pub(crate) fn take(&mut self, option: usize) {
        self.take_noting(option, |_| ());
    }

    /// Takes a live option, and passes each that this strikes to `note`.
    fn take_noting(&mut self, option: usize, mut note: impl FnMut(usize)) {
        self.taken.push(option);
        for &item in &self.cover.items_of[option] {
            if self.open.contains(item) {
                self.open.remove(item);
            }
            for &other in &self.cover.options_of[item] {
                if self.is_live(other) {
                    self.strike(other);
                    note(other);
                }
            }
        }
    }

    /// The first open item that has no option.
    pub(crate) fn dead_end(&self) -> Option<usize> {
        self.open.ones().find(|&item| self.lens[item] == 0)
    }

    pub(crate) fn single(&self) -> Option<Single> {
        let item = self.open.ones().find(|&item| self.lens[item] == 1)?;
        Some(Single { item, option: self.options(item).next()? })
    }

    /// An item, and the options that clash with all that it has left.
    pub(crate) fn lock(&self) -> Option<(usize, Vec<usize>)> {
        self.open.ones().find_map(|item| {
            let others = self.cover.items_of[self.options(item).next()?].iter();
            let others =
                others.filter(|&&other| other != item).flat_map(|&other| self.options(other));
            let is_struck =
                |&other: &usize| self.options(item).all(|own| self.cover.clash(own, other));
            Some((item, sorted(others.filter(is_struck)))).filter(|(_, struck)| !struck.is_empty())
        })
    }
}

fn sorted(options: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut options = Vec::from_iter(options);
    options.sort_unstable();
    options.dedup();
    options
}
