//! One thread's work on a partial solution: its forced moves, its form, and how to branch on it.

use std::borrow::Cow;

use super::{Branch, MergeContext, Node, Rule, Size};
use crate::graph::{Form, Graph, GraphSearch, Wanted};
use crate::problem::{ItemId, OptionId, Subproblem};
use crate::run::Budget;
use crate::search::{Choice, Position, Savepoint};
use crate::symmetry::{ProblemGraph, remainder_graph};

pub(super) struct Labelled {
    pub(super) size: Size,
    pub(super) form: Form,
    pub(super) branches: Box<[Branch]>,
}

pub(super) struct Labeller<'a> {
    context: &'a MergeContext,
    pub(super) budget: &'a Budget,
    pub(super) position: Position,
    root: Savepoint,
    /// The node that was entered last, and where that led before any branch.
    entered: Option<(Node, Savepoint)>,
    remainder: Graph,
    whole: Option<Cow<'a, ProblemGraph>>,
    pub(super) search: GraphSearch,
}

impl<'a> Labeller<'a> {
    pub(super) fn new(context: &'a MergeContext, budget: &'a Budget) -> Self {
        let mut position = Position::whole(&context.matrix, budget.settings().method.instructions);
        assert!(position.enter(&context.base), "the base is no dead end");
        Self {
            context,
            budget,
            root: position.save(),
            position,
            entered: None,
            remainder: Graph::default(),
            whole: context.group.as_ref().map(Cow::Borrowed),
            search: GraphSearch::default(),
        }
    }

    /// A node's child, unless that is a dead end, and the ticks.
    pub(super) fn child(&mut self, node: &Node, branch: &Branch) -> (Option<Labelled>, u64) {
        let mut ticks = self.context.matrix.item_count() as u64;
        if !self.enter(node, branch, &mut ticks) {
            return (None, ticks);
        }
        let form = self.label();
        let (size, branches) = self.branches(branch.item());
        (Some(Labelled { size, form, branches }), ticks + self.search.ticks())
    }

    /// Goes to a node's child, makes its forced moves and lists what is left. False at a dead end.
    pub(super) fn enter(&mut self, node: &Node, branch: &Branch, ticks: &mut u64) -> bool {
        let position = &mut self.position;
        match self.entered.take().filter(|(last, _)| Node::ptr_eq(last, node)) {
            Some((_, mark)) => position.restore(mark),
            None => {
                position.restore(self.root);
                self.root = position.save();
                if !position.enter(node) {
                    return false;
                }
            }
        }
        self.entered = Some((Node::clone(node), position.save()));
        let is_alive = position.enter(&branch.after(&Subproblem::new()))
            && !matches!(position.propagate(ticks), Choice::DeadEnd(_));
        position.list();
        is_alive
    }

    /// Searches the graph of the current position.
    pub(super) fn label(&mut self) -> Form {
        let Position { matrix, counts, chosen, options: live, .. } = &self.position;
        let goes_on = |ticks| ticks < self.context.form_ticks && self.budget.goes_on();
        let mut form_of = |graph: &Graph| {
            self.search.run(graph, Wanted::Form, goes_on);
            self.search.form(graph)
        };
        let Some(whole) = self.whole.as_mut().map(Cow::to_mut) else {
            remainder_graph(matrix, counts, live, &mut self.remainder);
            return form_of(&self.remainder);
        };
        whole.mark(matrix, chosen, live);
        form_of(&whole.graph)
    }

    /// For each live option, a number below the problem's options that only its orbit has.
    pub(super) fn orbits(&mut self) -> Vec<usize> {
        let vertex = |(place, option): (usize, &OptionId)| match self.whole {
            Some(_) => option.index(),
            None => place,
        };
        self.position
            .options
            .iter()
            .enumerate()
            .map(vertex)
            .map(|it| self.search.orbit(it))
            .collect()
    }

    /// Branches on the item that has been started, if it is still open, or else by the rule. Kinds
    /// collapse where an item or a row of them is finished.
    fn branches(&mut self, started: Option<ItemId>) -> (Size, Box<[Branch]>) {
        let orbits = self.orbits();
        let (position, matrix) = (&self.position, &self.context.matrix);
        let mut sizes = vec![0_u32; orbits.iter().max().map_or(0, |last| last + 1)];
        orbits.iter().for_each(|&orbit| sizes[orbit] += 1);
        let mut places = Vec::from_iter(0..orbits.len());
        places.sort_by_key(|&place| orbits[place]);

        let mut tallies = vec![ItemCounts::default(); matrix.item_count()];
        for &place in &places {
            for item in matrix.primary_items_of(position.options[place]) {
                let tally = &mut tallies[item.index()];
                tally.orbits += u32::from(tally.options == 0 || tally.last_orbit != orbits[place]);
                (tally.options, tally.last_orbit) = (tally.options + 1, orbits[place]);
                tally.images += u64::from(sizes[orbits[place]]);
            }
        }
        let open = matrix.primary_items().filter(|item| tallies[item.index()].options > 0);
        let open = Vec::from_iter(open.map(|item| (item, tallies[item.index()])));
        let room =
            open.iter().map(|(item, it)| u64::from(position.counts.room(*item).min(it.options)));
        let size = (room.sum(), orbits.len());
        let score = |(item, tally): &&(ItemId, ItemCounts)| {
            let (options, need) = (u64::from(tally.options), position.counts.need(*item));
            let first = match self.context.rule {
                Rule::FewestOptions => options,
                Rule::FewestImages => tally.images,
            };
            (Some(*item) != started, first, need, tally.images, tally.orbits)
        };
        let Some(&(item, _)) = open.iter().min_by_key(score) else { return (size, [].into()) };

        places
            .retain(|&place| matrix.primary_items_of(position.options[place]).any(|it| it == item));
        if (position.counts.need(item), position.counts.room(item)) != (1, 1) {
            let rarest = places.iter().min_by_key(|&&place| sizes[orbits[place]]);
            let taken = *rarest.expect("the item has an option");
            // A class with any option of that orbit has a solution with this one.
            let is_left =
                |place| place == taken || (self.whole.is_some() && orbits[place] == orbits[taken]);
            let options = (0..orbits.len())
                .filter(|&it| is_left(it))
                .map(|it| position.options[it])
                .collect();
            let times = if self.whole.is_some() { sizes[orbits[taken]] } else { 1 };
            let take = Branch::Take { option: position.options[taken], item, times };
            return (size, [take, Branch::Leave { options, item }].into());
        }
        // Options of one orbit are in equally many solutions, and each solution has one of the item's.
        let alike = places.chunk_by(|&one, &next| orbits[one] == orbits[next]);
        let take = |it: &[usize]| Branch::Take {
            option: position.options[it[0]],
            item,
            times: it.len() as u32,
        };
        (size, alike.map(take).collect())
    }
}

/// An item's live options, their orbits, and the sizes of those added up for each option.
#[derive(Clone, Copy, Default)]
struct ItemCounts {
    options: u32,
    orbits: u32,
    images: u64,
    last_orbit: usize,
}
