//! The cache as blocks of words, for a checkpoint.
//!
//! The first block has the options in the order that keys number them in. Each node then has a block
//! with its key, and one with its branches: for each, the lengths of its two lists, and the lists. A
//! search that starts again from the root finds in those all that it had finished.

use std::sync::Arc;

use super::{Branch, Decomposer, Elimination};
use crate::checkpoint::{Block, Blocks};
use crate::problem::{Matrix, OptionId};
use crate::run::Instructions;

impl Decomposer {
    pub(crate) fn save(&self) -> impl Iterator<Item = Block<'_>> {
        let numbers =
            |options: &[OptionId]| Vec::from_iter(options.iter().map(|it| u64::from(it.0)));
        let nodes = self.cache.iter().zip(&self.circuit.nodes).flat_map(move |(key, node)| {
            let mut words = Vec::new();
            for Branch { options, factors } in &node.branches {
                words.extend([options.len() as u64, factors.len() as u64]);
                words.extend(
                    numbers(options).into_iter().chain(factors.iter().map(|&it| it as u64)),
                );
            }
            [Block::Borrowed(key), words.into()]
        });
        [numbers(&self.splitter.elimination.options).into()].into_iter().chain(nodes)
    }

    /// Goes on from what a search of the same matrix has saved. None if it does not fit.
    pub(crate) fn resume(
        matrix: &Arc<Matrix>,
        elimination: Elimination,
        instructions: Instructions,
        mut blocks: Blocks,
    ) -> Option<Self> {
        let options_of =
            |words: &[u64]| Vec::from_iter(words.iter().map(|&it| OptionId(it as u32)));
        let options = options_of(&blocks.next()?);
        let mut sorted = options.clone();
        sorted.sort_unstable();
        sorted.into_iter().eq(matrix.options()).then_some(())?;
        let mut decomposer =
            Self::new(matrix, Elimination { options, ..elimination }, instructions);
        while let Some(key) = blocks.next() {
            let (words, mut branches) = (blocks.next()?, Vec::new());
            let mut rest = &words[..];
            while let Some(&[options, factors]) = rest.split_off(..2) {
                let options = options_of(rest.split_off(..options as usize)?).into();
                let known =
                    |&node: &u64| Some(node as usize).filter(|&it| it < decomposer.cache.len());
                let factors =
                    rest.split_off(..factors as usize)?.iter().map(known).collect::<Option<_>>()?;
                branches.push(Branch { options, factors });
            }
            decomposer.remember(key.into(), branches);
        }
        Some(decomposer)
    }
}
