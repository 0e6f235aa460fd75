//! Options that lead to a dead end by singles alone.

use std::collections::VecDeque;

use super::{Candidates, Single};

#[derive(Debug)]
pub(crate) struct Trial {
    pub(crate) option: usize,
    /// Only the singles that the dead end rests on.
    pub(crate) chain: Vec<Single>,
    pub(crate) dead_end: usize,
}

impl Candidates<'_> {
    /// The trial of each live option that fails.
    pub(crate) fn failing_trials(&self) -> impl Iterator<Item = Trial> {
        self.live.ones().filter_map(|option| self.trial(option))
    }

    fn trial(&self, option: usize) -> Option<Trial> {
        let (mut position, mut urgent) = (self.clone(), VecDeque::new());
        // Each option that is struck, with the number of singles up to the one that struck it.
        let (mut chain, mut struck, mut next) = (Vec::new(), Vec::new(), option);
        loop {
            let before = struck.len();
            position.take_noting(next, |other| struck.push((other, chain.len())));
            for &item in struck[before..].iter().flat_map(|&(other, _)| &self.cover.items_of[other])
            {
                match position.lens[item] {
                    0 if position.open.contains(item) => {
                        return Some(Trial {
                            option,
                            chain: self.trimmed(chain, &struck, item),
                            dead_end: item,
                        });
                    }
                    1 => urgent.push_back(item),
                    _ => {}
                }
            }
            let item =
                std::iter::from_fn(|| urgent.pop_front()).find(|&it| position.open.contains(it))?;
            next = position.options(item).next()?;
            chain.push(Single { item, option: next });
        }
    }

    fn trimmed(
        &self,
        chain: Vec<Single>,
        struck: &[(usize, usize)],
        dead_end: usize,
    ) -> Vec<Single> {
        let mut is_needed = vec![false; chain.len() + 1];
        let note = |item: usize, is_needed: &mut [bool]| {
            let own =
                struck.iter().filter(|&&(other, _)| self.cover.items_of[other].contains(&item));
            own.for_each(|&(_, step)| is_needed[step] = true);
        };
        note(dead_end, &mut is_needed);
        for (place, single) in chain.iter().enumerate().rev() {
            if is_needed[place + 1] {
                note(single.item, &mut is_needed);
            }
        }
        chain
            .into_iter()
            .zip(&is_needed[1..])
            .filter_map(|(single, &it)| it.then_some(single))
            .collect()
    }
}
