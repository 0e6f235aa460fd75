//! The ways to put some numbers on an empty 9x9 board, each once in every row, column and box. With
//! nine numbers these are the Sudoku grids.
//!
//! A band's *contents* are, for each stack, a partition of the numbers into three columns. Only those
//! matter to the other bands. Up to relabelling and reordering there are few kinds of them: 44 for nine
//! numbers. The engine counts the bands of each kind. A first band leaves each number two columns in each
//! stack, one for the second band and one for the third.

use std::collections::{BTreeSet, HashMap};

use quadrille_engine::{BigUint, Builder, Job, Settings, Solver, Stop};

use super::BoxShape;
use crate::bits::members;

/// Three sets of at most three numbers.
type Partition = [u16; 3];
/// The contents of a band, as the places of three partitions in the list of all.
type Contents = [usize; 3];

#[derive(Debug)]
pub(crate) struct Bands {
    numbers: u32,
    /// Each has its sets in order. Those whose numbers rise from the smallest set to the largest are
    /// *standard*, and a relabelling makes any other into one of those.
    partitions: Vec<Partition>,
    index: HashMap<Partition, usize>,
    /// For each partition, the images of all under the relabelling that makes it standard.
    standardisers: Vec<Vec<usize>>,
    /// The bands by their contents, where the first stack has a standard partition.
    counts: Vec<Vec<Vec<u32>>>,
    /// For each kind, some contents, and how many ways to deal the numbers to columns are of the kind.
    /// The checkpoints of a census depend on their order.
    kinds: Vec<(Contents, u64)>,
}

impl Bands {
    /// The count of an empty board, if its boxes are 3x3.
    pub(crate) fn job(shape: BoxShape, numbers: u32) -> Option<Box<dyn Job>> {
        ((shape.rows(), shape.columns()) == (3, 3)).then(|| Box::new(Self::new(numbers)) as _)
    }

    /// For one to nine numbers.
    pub(crate) fn new(numbers: u32) -> Self {
        let partitions = Vec::from_iter(deals(numbers).filter(|it| it.is_sorted()));
        let (index, all) = (partitions.iter().copied().zip(0..).collect(), 0..partitions.len());
        let (standardisers, counts, kinds) = (Vec::new(), vec![Vec::new(); all.end], Vec::new());
        let mut bands = Self { numbers, partitions, index, standardisers, counts, kinds };
        bands.standardisers = all.clone().map(|it| bands.standardiser(it)).collect();

        // Each partition's orders of columns; and for a standard one, those of all that are like it.
        let (mut orders, mut alike) = (vec![0; all.end], vec![0; all.end]);
        for partition in Vec::from_iter(deals(numbers).map(|it| bands.find(it))) {
            orders[partition] += 1;
            alike[bands.standardisers[partition][partition]] += 1;
        }
        let standards = Vec::from_iter(all.clone().filter(|&it| alike[it] > 0));
        let mut stabilisers = vec![Vec::new(); all.end];
        for &standard in &standards {
            bands.counts[standard] = vec![vec![0; all.end]; all.end];
            stabilisers[standard] = bands.stabiliser(standard);
        }

        let pairs = all.clone().flat_map(|one| all.clone().map(move |other| (one, other)));
        for (&first, (one, other)) in
            standards.iter().flat_map(|it| std::iter::repeat(it).zip(pairs.clone()))
        {
            if bands.counts[first][one][other] != 0 {
                continue;
            }
            let contents = [first, one, other];
            let count = count_bands(numbers, contents.map(|it| bands.partitions[it]));
            let (mut open, mut size) = (vec![contents], 0);
            while let Some([first, one, other]) = open.pop() {
                if std::mem::replace(&mut bands.counts[first][one][other], count) == 0 {
                    size += alike[first] * orders[one] * orders[other];
                    open.extend(stabilisers[first].iter().map(|it| [first, it[one], it[other]]));
                    open.push([first, other, one]);
                    open.push([one, first, other].map(|it| bands.standardisers[one][it]));
                }
            }
            bands.kinds.push((contents, size));
        }
        bands
    }

    fn find(&self, mut partition: Partition) -> usize {
        partition.sort_unstable();
        self.index[&partition]
    }

    /// Each partition's image under a relabelling.
    fn images(&self, labels: [u32; 9]) -> Vec<usize> {
        let image = |set: u16| members(set).map(|number| 1 << labels[number as usize]).sum();
        self.partitions.iter().map(|columns| self.find(columns.map(image))).collect()
    }

    fn standardiser(&self, partition: usize) -> Vec<usize> {
        let (mut sets, mut labels) = (self.partitions[partition], [0; 9]);
        sets.sort_by_key(|set| set.count_ones());
        (0..)
            .zip(sets.into_iter().flat_map(members))
            .for_each(|(label, it)| labels[it as usize] = label);
        self.images(labels)
    }

    /// Generators of the relabellings that keep a standard partition: each swaps two neighbouring runs
    /// of numbers, which are single ones or whole columns.
    fn stabiliser(&self, standard: usize) -> Vec<Vec<usize>> {
        let numbers = self.numbers as usize;
        let runs = (1..=3).flat_map(|length| (2 * length..=numbers).map(move |end| (length, end)));
        let swaps = runs.map(|(length, end)| {
            let mut labels = std::array::from_fn(|number| number as u32);
            labels[end - 2 * length..end].rotate_left(length);
            self.images(labels)
        });
        swaps.filter(|images| images[standard] == standard).collect()
    }

    /// The partitions of the second band and of the third, in a stack that has one in the first.
    fn shares(&self, first: usize) -> Vec<[usize; 2]> {
        let (first, all) = (self.partitions[first], (1 << self.numbers) - 1);
        let apart =
            deals(self.numbers).filter(|second| (0..3).all(|at| first[at] & second[at] == 0));
        let pairs = apart.map(|second| [second, [0, 1, 2].map(|at| all ^ first[at] ^ second[at])]);
        pairs
            .filter(|[_, third]| third.iter().all(fits))
            .map(|it| it.map(|it| self.find(it)))
            .collect()
    }
}

/// A piece is the boards whose first band is of one kind.
impl Job for Bands {
    fn name(&self) -> String {
        format!("{} layers on 9x9, version 1", self.numbers)
    }

    fn pieces(&self) -> u64 {
        self.kinds.len() as u64
    }

    fn count(&self, kind: u64, spend: &dyn Fn(u64) -> Result<(), Stop>) -> Result<BigUint, Stop> {
        let (contents @ [first, one, other], size) = self.kinds[kind as usize];
        let ([left, middle, right], mut completions) = (contents.map(|it| self.shares(it)), 0_u128);
        for left in left {
            spend(middle.len() as u64)?;
            let [second, third] = left.map(|it| &self.standardisers[it]);
            let counts = left.map(|it| &self.counts[self.standardisers[it][it]]);
            for &[above, below] in &middle {
                let (above, below) = (&counts[0][second[above]], &counts[1][third[below]]);
                // There are at most 2^9 terms, and each is below 6^18.
                let ways = |&[one, other]: &[usize; 2]| {
                    u64::from(above[second[one]]) * u64::from(below[third[other]])
                };
                completions += u128::from(right.iter().map(ways).sum::<u64>());
            }
        }
        Ok(BigUint::from(completions) * self.counts[first][one][other] * size)
    }
}

fn fits(set: &u16) -> bool {
    set.count_ones() <= 3
}

/// The ways to deal some numbers to three columns.
fn deals(numbers: u32) -> impl Iterator<Item = Partition> {
    let all = (1 << numbers) - 1;
    let sets = move || (0..=all).filter(fits);
    let deals = sets()
        .flat_map(move |a| sets().filter(move |b| a & b == 0).map(move |b| [a, b, all ^ a ^ b]));
    deals.filter(|[.., last]| fits(last))
}

/// The bands whose columns have some contents. There is always one, by König's theorem.
fn count_bands(numbers: u32, stacks: [Partition; 3]) -> u32 {
    let places = || {
        let numbers = (0..)
            .zip(stacks.concat())
            .flat_map(|(column, set)| members(set).map(move |it| (column, it)));
        numbers.flat_map(|(column, number): (u32, u32)| {
            (0..3).map(move |row| {
                [
                    format!("{row},{column}"),
                    format!("r{row}#{number}"),
                    format!("c{column}#{number}"),
                ]
            })
        })
    };
    let mut builder = Builder::new();
    for name in BTreeSet::from_iter(places().flatten()) {
        let may_be_empty = numbers < 9 && !name.contains('#');
        let item = if may_be_empty { builder.secondary(name) } else { builder.primary(name) };
        item.expect("the names differ");
    }
    for names in places() {
        builder.option_by_names((), names).expect("the names are declared");
    }
    let count = Solver::with_settings(&builder.build(), Settings::new().threads(1)).count();
    count.found().try_into().expect("there are fewer than 6 to the 9th")
}
