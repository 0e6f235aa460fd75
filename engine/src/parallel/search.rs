//! A search on several threads, which can be left between rounds and taken up again.

use std::sync::Arc;

use super::sharing::{AtPause, Pool};
use crate::cost::Pricing;
use crate::problem::{Matrix, Subproblem};
use crate::run::{Budget, Settings};
use crate::search::{Cube, OpenCubes, Search};

/// The pauses after which a search is long enough to be worth more threads. Until then the calling
/// thread works alone, so a small problem pays nothing for them.
const PAUSES_ALONE: u32 = 4;

/// What a thread's search may come to: the links, with their trail, and the bit masks below them.
const BYTES_PER_ENTRY: u64 = 40;
const SEARCH_BYTES: u64 = 16 << 20;

pub(crate) struct ParallelSearch {
    pub(crate) matrix: Arc<Matrix>,
    /// The calling thread's search.
    pub(crate) first: Search,
    /// The other threads' searches, each made when it is first needed.
    helpers: Vec<Option<Search>>,
    /// What was given up by one search and not yet taken by another.
    cubes: Vec<Cube>,
    pricing: Option<Pricing>,
    pauses: u32,
}

impl ParallelSearch {
    pub(crate) fn new(matrix: &Arc<Matrix>, settings: &Settings) -> Self {
        Self {
            matrix: Arc::clone(matrix),
            first: Search::new(matrix, &settings.method),
            helpers: Vec::new(),
            cubes: Vec::new(),
            pricing: None,
            pauses: 0,
        }
    }

    /// Drops the last search, and prepares one of a subproblem. See [`Search::reset`].
    pub(crate) fn start(
        &mut self,
        subproblem: &Subproblem,
        listing: bool,
        pricing: Option<&Pricing>,
    ) {
        if std::mem::take(&mut self.pauses) >= PAUSES_ALONE {
            self.helpers.iter_mut().flatten().for_each(Search::abandon);
        }
        self.cubes.clear();
        self.pricing = pricing.cloned();
        self.first.reset(listing, pricing);
        self.first.start(subproblem);
    }

    /// Searches until `at_pause` says no or nothing is left, and leaves some cores to other work.
    pub(crate) fn run(&mut self, budget: &Budget, spared_cores: usize, at_pause: AtPause<'_>) {
        let (settings, pool) = (budget.settings(), Pool::new(at_pause, &mut self.cubes));
        let (listing, pricing) = (self.first.counters.is_listing(), self.pricing.as_ref());
        while self.pauses < PAUSES_ALONE && pool.pause(&mut self.first) {
            self.first.advance();
            self.pauses += u32::from(!self.first.is_exhausted());
            if self.pauses == PAUSES_ALONE {
                let size = self.matrix.entry_count() + self.matrix.item_count();
                let threads = settings.threads_of(SEARCH_BYTES + BYTES_PER_ENTRY * size as u64);
                self.helpers.resize_with(threads - 1, || None);
                self.helpers.iter_mut().flatten().for_each(|helper| helper.reset(listing, pricing));
            }
        }
        if self.pauses == PAUSES_ALONE {
            let helpers = self.helpers.get_mut(spared_cores..).unwrap_or_default();
            budget.used_threads(pool.run(&mut self.first, helpers, || {
                let mut search = Search::new(&self.matrix, &settings.method);
                search.reset(listing, pricing);
                search
            }));
        }
        // The first search always has a thread, so it takes over any that might get none.
        let busy = self.helpers.iter_mut().flatten().find(|helper| !helper.is_exhausted());
        if let Some(helper) = busy.filter(|_| self.first.is_exhausted()) {
            std::mem::swap(helper, &mut self.first);
        }
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.first.is_exhausted() && self.cubes.is_empty()
    }

    /// The share of the tree that has been searched. Branch and bound has none to go by.
    pub(crate) fn share_done(&self) -> Option<f64> {
        let waiting = self.cubes.iter().map(|cube| cube.share);
        let left: f64 = self.searches().map(Search::share_left).chain(waiting).sum();
        self.pricing.is_none().then_some((1.0 - left).clamp(0.0, 1.0))
    }

    /// What is left to search, unless that is too much to write down.
    pub(crate) fn open_cubes(&self) -> Option<OpenCubes> {
        let mut open = OpenCubes::default();
        open.extend(self.cubes.iter().cloned())?;
        self.searches().try_for_each(|search| search.add_to(&mut open))?;
        Some(open)
    }

    fn searches(&self) -> impl Iterator<Item = &Search> {
        self.helpers.iter().flatten().chain([&self.first])
    }
}
