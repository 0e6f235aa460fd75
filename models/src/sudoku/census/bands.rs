//! The number of 9x9 grids, from the contents of their bands' columns.
//!
//! A band's *contents* are, for each stack, a partition of the numbers into three columns. Only those
//! matter to the other bands, and up to relabelling and reordering there are 44 kinds. The engine
//! counts the bands of each kind. A first band leaves 56 ways in each stack to share the rest between
//! the others.

use std::collections::HashMap;

use quadrille_engine::{BigUint, Builder, Settings, Solver};

use crate::bits::members;

const ALL: u16 = 0x1ff;
/// The orders of the columns in three stacks.
const COLUMN_ORDERS: u64 = 6 * 6 * 6;

/// Three sets of three numbers.
type BandColumns = [u16; 3];
type Relabelling = [u32; 9];

#[derive(Debug)]
pub(super) struct Bands {
    /// The 280 partitions, with their sets in order. The first is the standard one, 123 456 789.
    partitions: Vec<BandColumns>,
    index: HashMap<BandColumns, usize>,
    /// The bands with the standard partition in the first stack, by those in the second and the third.
    counts: Vec<Vec<u32>>,
    /// For each kind, such a pair, and how many pairs are of the kind.
    pub(super) kinds: Vec<([usize; 2], u64)>,
}

impl Bands {
    pub(super) fn new() -> Self {
        let partitions: Vec<BandColumns> =
            ordered_partitions().filter(|it| it.is_sorted()).collect();
        let index = partitions.iter().copied().zip(0..).collect();
        let counts = vec![vec![0; partitions.len()]; partitions.len()];
        let mut bands = Self { partitions, index, counts, kinds: Vec::new() };

        // These generate the relabellings that keep the standard partition.
        let stabiliser = [
            [1, 0, 2, 3, 4, 5, 6, 7, 8],
            [1, 2, 0, 3, 4, 5, 6, 7, 8],
            [3, 4, 5, 0, 1, 2, 6, 7, 8],
            [3, 4, 5, 6, 7, 8, 0, 1, 2],
        ];
        let stabiliser = stabiliser.map(|element| bands.images(&element));
        let standardisers: Vec<Vec<usize>> =
            (0..bands.partitions.len()).map(|it| bands.standardiser(it)).collect();
        for first in (0..standardisers.len())
            .flat_map(|one| (0..standardisers.len()).map(move |other| [one, other]))
        {
            if bands.counts[first[0]][first[1]] != 0 {
                continue;
            }
            let count = count_bands([0, first[0], first[1]].map(|it| bands.partitions[it]));
            let (mut open, mut size) = (vec![first], 0);
            while let Some([one, other]) = open.pop() {
                if std::mem::replace(&mut bands.counts[one][other], count) == 0 {
                    size += 1;
                    open.extend(stabiliser.iter().map(|images| [images[one], images[other]]));
                    open.extend([[other, one], [standardisers[one][0], standardisers[one][other]]]);
                }
            }
            bands.kinds.push((first, size));
        }
        bands
    }

    fn find(&self, mut columns: BandColumns) -> usize {
        columns.sort_unstable();
        self.index[&columns]
    }

    /// Each partition's image under a relabelling.
    fn images(&self, labels: &Relabelling) -> Vec<usize> {
        let image = |set: u16| members(set).map(|number| 1 << labels[number as usize]).sum();
        self.partitions.iter().map(|columns| self.find(columns.map(image))).collect()
    }

    /// The same for a relabelling that makes one partition the standard one.
    fn standardiser(&self, partition: usize) -> Vec<usize> {
        let mut labels = [0; 9];
        let numbers = self.partitions[partition].into_iter().flat_map(members);
        (0..).zip(numbers).for_each(|(label, number)| labels[number as usize] = label);
        self.images(&labels)
    }

    /// The partitions of the second band and of the third, in a stack that has one in the first.
    fn shares(&self, first: usize) -> Vec<[usize; 2]> {
        let first = self.partitions[first];
        let apart =
            ordered_partitions().filter(|second| (0..3).all(|at| first[at] & second[at] == 0));
        apart
            .map(|second| {
                [second, [0, 1, 2].map(|at| ALL ^ first[at] ^ second[at])].map(|it| self.find(it))
            })
            .collect()
    }

    /// The grids whose first band is of some kind.
    pub(super) fn grids(&self, kind: usize) -> BigUint {
        let ([one, other], size) = self.kinds[kind];
        let (middle, right, mut completions) = (self.shares(one), self.shares(other), 0_u64);
        for [second, third] in
            self.shares(0).into_iter().map(|left| left.map(|it| self.standardiser(it)))
        {
            for &[above, below] in &middle {
                let (above, below) = (&self.counts[second[above]], &self.counts[third[below]]);
                let ways = |&[one, other]: &[usize; 2]| {
                    u64::from(above[second[one]] * below[third[other]])
                };
                completions += right.iter().map(ways).sum::<u64>();
            }
        }
        BigUint::from(completions)
            * self.counts[one][other]
            * size
            * self.partitions.len()
            * COLUMN_ORDERS
    }
}

/// The 1,680 ways to deal the numbers to three columns, the standard one first.
fn ordered_partitions() -> impl Iterator<Item = BandColumns> {
    let triples = || (0..=ALL).filter(|set| set.count_ones() == 3);
    triples()
        .flat_map(move |a| triples().filter(move |b| a & b == 0).map(move |b| [a, b, ALL ^ a ^ b]))
}

/// The bands whose columns have some contents. There is always one, by König's theorem.
fn count_bands(stacks: [BandColumns; 3]) -> u32 {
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
    for name in places().flatten().collect::<std::collections::BTreeSet<String>>() {
        builder.primary(name).expect("the names differ");
    }
    for names in places() {
        builder.option_by_names((), names).expect("the names are declared");
    }
    let count = Solver::with_settings(&builder.build(), Settings::new().threads(1)).count();
    count.found().try_into().expect("there are fewer than 6 to the 9th")
}
