//! A circuit's solutions whose loss is within a cutoff.
//!
//! Each node's least loss is known, so a depth-first search never enters a branch in vain.

use super::Circuit;
use crate::problem::OptionId;

/// A node that the search has entered.
struct Level {
    node: usize,
    /// How many of its branches have been tried.
    tried: usize,
    /// The least loss of any solution through here; and the lengths of the two lists before the branch.
    loss: i64,
    chosen: usize,
    waiting: usize,
}

impl Circuit {
    /// Visits each solution whose loss is within the cutoff, after that loss. The best comes first. `visit`
    /// gives the cutoff from then on, or none to end the search.
    pub(crate) fn for_each_within(
        &self,
        loss_of: impl Fn(&[OptionId]) -> i64,
        mut cutoff: i64,
        mut visit: impl FnMut(i64, &[OptionId]) -> Option<i64>,
    ) {
        // For each node, its branches from the best down, each after its least loss.
        let mut ranked: Vec<Vec<(i64, usize)>> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let least = node.branches.iter().map(|branch| {
                loss_of(&branch.options)
                    + branch.factors.iter().map(|&it| ranked[it][0].0).sum::<i64>()
            });
            let mut own = Vec::from_iter(least.zip(0..));
            own.sort_unstable();
            ranked.push(own);
        }
        let Some(&(loss, _)) = ranked[self.root()].first() else { return };
        let (mut chosen, mut waiting) = (Vec::new(), Vec::new());
        let mut levels = vec![Level { node: self.root(), tried: 0, loss, chosen: 0, waiting: 0 }];
        while let Some(level) = levels.last_mut() {
            chosen.truncate(level.chosen);
            waiting.truncate(level.waiting);
            let own = &ranked[level.node];
            let next =
                own.get(level.tried).map(|&(least, place)| (level.loss - own[0].0 + least, place));
            let Some((loss, place)) = next.filter(|&(loss, _)| loss <= cutoff) else {
                waiting.push(level.node);
                levels.pop();
                continue;
            };
            level.tried += 1;
            let branch = &self.nodes[level.node].branches[place];
            chosen.extend(&branch.options);
            waiting.extend(&branch.factors);
            match waiting.pop() {
                Some(node) => levels.push(Level {
                    node,
                    tried: 0,
                    loss,
                    chosen: chosen.len(),
                    waiting: waiting.len(),
                }),
                None => {
                    let Some(next) = visit(loss, &chosen) else { return };
                    cutoff = next;
                }
            }
        }
    }
}
