//! Subsets and fish. If k items that share no option have all their options in k other items, they use
//! those up.

use super::{Candidates, Cover, sorted};
use crate::bits::members;

/// Two families of at most 64 items each. No option has two items of one family, and each option of a
/// *base* item has a *target*.
#[derive(Debug)]
pub(crate) struct Pairing {
    /// Each with its options, and the bits of their targets.
    bases: Vec<(usize, Vec<(usize, u64)>)>,
    targets: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct Confinement {
    pub(crate) bases: Vec<usize>,
    pub(crate) targets: Vec<usize>,
    pub(crate) struck: Vec<usize>,
}

impl Pairing {
    pub(crate) fn new(cover: &Cover, bases: &[usize], targets: &[usize]) -> Self {
        let target = |&option: &usize| {
            let place = targets.iter().position(|target| cover.items_of[option].contains(target));
            (option, 1 << place.expect("each option of a base has a target"))
        };
        let with_options =
            |&base: &usize| (base, cover.options_of[base].iter().map(target).collect());
        Self { bases: bases.iter().map(with_options).collect(), targets: targets.to_vec() }
    }
}

impl Candidates<'_> {
    /// So many bases that strike something.
    pub(crate) fn confinement(&self, pairing: &Pairing, size: usize) -> Option<Confinement> {
        let narrow = pairing
            .bases
            .iter()
            .filter(|(base, _)| (1..=size).contains(&(self.lens[*base] as usize)));
        let reach = |options: &[(usize, u64)]| {
            options
                .iter()
                .filter(|&&(option, _)| self.is_live(option))
                .fold(0, |all, (_, bit)| all | bit)
        };
        let narrow: Vec<(usize, u64)> =
            narrow.map(|(base, options)| (*base, reach(options))).collect();
        self.extend(pairing, &narrow, size, &mut Vec::new(), 0)
    }

    fn extend(
        &self,
        pairing: &Pairing,
        rest: &[(usize, u64)],
        size: usize,
        bases: &mut Vec<usize>,
        reach: u64,
    ) -> Option<Confinement> {
        if bases.len() == size {
            let targets: Vec<usize> =
                members(reach).map(|at| pairing.targets[at as usize]).collect();
            let is_outside =
                |&option: &usize| !self.cover.items_of[option].iter().any(|it| bases.contains(it));
            let struck = sorted(targets.iter().flat_map(|&it| self.options(it)).filter(is_outside));
            return (!struck.is_empty()).then(|| Confinement {
                bases: bases.clone(),
                targets,
                struck,
            });
        }
        rest.iter().enumerate().find_map(|(place, &(base, own))| {
            ((reach | own).count_ones() as usize <= size).then_some(())?;
            bases.push(base);
            let found = self.extend(pairing, &rest[place + 1..], size, bases, reach | own);
            bases.pop();
            found
        })
    }
}
