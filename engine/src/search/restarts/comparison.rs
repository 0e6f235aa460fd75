//! Comparing the two rules of branching by random paths down the tree (Knuth, 1975).
//!
//! A few paths dominate the mean of such estimates, so the mean is taken of their square roots. That is
//! no estimate of the tree, but it ranks the rules steadily, where the promise of a trial does not.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use crate::search::NODE_TICKS;
use crate::search::{Choice, Position};

impl Position {
    /// How many times smaller the tree below here is under the weighted rule. Each rule gets so many
    /// ticks, which are added to `ticks`. The weights learn from the paths' ends.
    pub(super) fn compare_rules(&mut self, allowance: u64, ticks: &mut u64) -> f64 {
        let mut rng = ChaCha8Rng::seed_from_u64(*ticks);
        let [plain, weighted] = [false, true].map(|is_weighted| {
            self.use_weights(is_weighted);
            let (until, mut paths, mut roots) = (*ticks + allowance, 0.0, 0.0);
            while *ticks <= until {
                (paths, roots) = (paths + 1.0, roots + self.path(&mut rng, ticks).sqrt());
            }
            roots / paths
        });
        (plain / weighted).powi(2)
    }

    /// The ticks of the tree below here, if each level were like the node of it on one random path.
    fn path(&mut self, rng: &mut impl Rng, ticks: &mut u64) -> f64 {
        let (mark, mut width, mut size) = (self.save(), 1.0_f64, 0.0);
        loop {
            let mut own = NODE_TICKS;
            let choice = self.propagate(&mut own);
            (*ticks, size) = (*ticks + own, size + width * own as f64);
            match choice {
                Choice::Branch(item, degree) => {
                    *ticks +=
                        self.random_branch(item, degree, rng).map_or(0, |it| self.include(it));
                    width = (width * f64::from(degree)).min(1e200);
                }
                Choice::DeadEnd(item) => break self.weights.fail(item),
                Choice::Forced(_) | Choice::Solved => break,
            }
        }
        self.restore(mark);
        size
    }
}
