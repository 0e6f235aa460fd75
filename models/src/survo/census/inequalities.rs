//! Inequalities that the sums of every table keep.
//!
//! Give each row and each column a weight, and each cell the total of its two lines' weights. The
//! weighted total of the sums is then that of the numbers, which is greatest when the numbers stand
//! in the order of their cells' weights. What a point lacks of that bound is its *slack*. Any weights
//! give a true inequality, so one that is missing here costs only time.

use std::array::from_fn;

use fearless_simd::{dispatch, i16x16, prelude::*};
use num_integer::Integer;
use quadrille_engine::{Instructions, Stop};

use super::Spend;
use super::sums::Side;
use super::tiles::{List, MAX_LINES, Tile};
use crate::bits::members;

/// The inequalities that are worked on side by side.
const LANES: usize = 16;
pub(super) type Lanes = [i16; LANES];

/// The most rows and columns together.
const LINES: usize = 11;

/// The weights increase, as the sums do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Inequality {
    rows: List,
    columns: List,
    bound: i16,
    greatest: u8,
}

/// Some inequalities, one in each lane.
#[derive(Clone, Debug, Default)]
pub(super) struct Bundle {
    /// The bound, or in the bundle for a point, the slack there.
    pub(super) bound: Lanes,
    /// What a unit of slack counts for, when inequalities are compared.
    scale: Lanes,
    /// Those of the rows, and then those of the columns.
    pub(super) weights: [Lanes; LINES],
}

/// The inequalities with small weights that no others imply.
pub(super) fn facets(rows: Side, spend: Spend<'_>) -> Result<Vec<Inequality>, Stop> {
    let (row_levels, column_levels) = (levels(rows.lines), levels(rows.length));
    let mut facets = Vec::new();
    for &across in &row_levels {
        spend(0)?;
        for &down in column_levels.iter().filter(|&&down| are_fixed_by_ties(across, down)) {
            let all_columns = weights(down, rows.length);
            for row_weights in weights(across, rows.lines) {
                facets.extend(all_columns.iter().map(|&it| Inequality::new(rows, row_weights, it)));
            }
        }
    }
    Ok(facets)
}

/// The sets of small weights for so many lines. Each has 0.
fn levels(lines: usize) -> Vec<u32> {
    let greatest = [0, 0, 2, 7, 10, 14, 16, 19, 21][lines];
    (1..2_u32 << greatest).step_by(2).filter(|set| set.count_ones() as usize <= lines).collect()
}

/// The ways to give each of some levels to one line or more, in increasing order.
fn weights(levels: u32, lines: usize) -> Vec<List> {
    let levels: Vec<u32> = members(levels).collect();
    let rises = (0..1_u32 << (lines - 1)).filter(|it| it.count_ones() as usize + 1 == levels.len());
    let level = |rises: u32, line: usize| levels[(rises & ((1 << line) - 1)).count_ones() as usize];
    rises
        .map(|rises| from_fn(|line| if line < lines { level(rises, line) as u8 } else { 0 }))
        .collect()
}

/// Whether the ties between cells leave the levels no freedom but a factor, and that is 1.
fn are_fixed_by_ties(rows: u32, columns: u32) -> bool {
    let (height, width) = (rows.count_ones() as usize, columns.count_ones() as usize);
    let totals = members(rows).fold(0, |totals, row| totals | u64::from(columns) << row);
    if height * width + 3 < totals.count_ones() as usize + height + width
        || members(rows | columns).fold(0, |divisor, level| level.gcd(&divisor)) != 1
    {
        return false;
    }
    let (mut first, mut ties) = ([None; 64], Vec::new());
    for (i, row) in members(rows).enumerate() {
        for (j, column) in (height..).zip(members(columns)) {
            if let Some((k, l)) = first[(row + column) as usize].replace((i, j)) {
                ties.push(from_fn(|at| {
                    i32::from(at == i || at == j) - i32::from(at == k || at == l)
                }));
            }
        }
    }
    rank(ties) + 3 == height + width
}

/// The rank of some vectors, modulo a prime.
fn rank(mut vectors: Vec<[i32; 2 * MAX_LINES]>) -> usize {
    let mut rank = 0;
    while let Some(pivot) = vectors.pop() {
        let Some(at) = pivot.iter().position(|&entry| entry != 0) else { continue };
        for vector in vectors.iter_mut().filter(|vector| vector[at] != 0) {
            *vector = from_fn(|own| (vector[own] * pivot[at] - pivot[own] * vector[at]) % 32_749);
        }
        rank += 1;
    }
    rank
}

impl Inequality {
    fn new(side: Side, rows: List, columns: List) -> Self {
        let cells = rows[..side.lines]
            .iter()
            .flat_map(|row| columns[..side.length].iter().map(move |column| row + column));
        let mut cells: Vec<u8> = cells.collect();
        cells.sort_unstable();
        let bound = cells.iter().zip(1..).map(|(&weight, number)| i16::from(weight) * number).sum();
        Self { rows, columns, bound, greatest: cells[cells.len() - 1] }
    }

    pub(super) fn is_broken(&self, rows: &List, columns: &List) -> bool {
        weighted(&self.rows, rows) + weighted(&self.columns, columns) > self.bound
    }
}

impl Bundle {
    fn set(&mut self, lane: usize, inequality: &Inequality, side: Side) {
        let own = inequality.rows[..side.lines].iter().chain(&inequality.columns[..side.length]);
        self.weights.iter_mut().zip(own).for_each(|(weights, &own)| weights[lane] = own.into());
        self.bound[lane] = inequality.bound;
        self.scale[lane] = 255 / i16::from(inequality.greatest);
    }

    /// `sums` has each sum in every lane.
    #[inline(always)]
    fn slack<S: Simd>(&self, simd: S, sums: &[i16x16<S>]) -> i16x16<S> {
        let mut slack = i16x16::load_array(simd, self.bound);
        for (&weights, &sum) in self.weights.iter().zip(sums) {
            slack -= i16x16::load_array(simd, weights) * sum;
        }
        slack
    }
}

/// The inequalities that may be broken, or nearly so, at the points of two tiles.
#[derive(Debug)]
pub(super) struct Shortlist {
    inequalities: Vec<Inequality>,
    bundles: Vec<Bundle>,
}

impl Shortlist {
    pub(super) fn new(all: &[Inequality], rows: &Tile, columns: &Tile) -> Self {
        let (most_rows, most_columns) = (envelope(rows), envelope(columns));
        let is_near = |it: &&Inequality| {
            let most = weighted(&it.rows, &most_rows) + weighted(&it.columns, &most_columns);
            it.bound - most <= it.greatest.into()
        };
        let mut inequalities: Vec<Inequality> = all.iter().filter(is_near).copied().collect();
        let wanted = inequalities.len().max(1).next_multiple_of(LANES);
        inequalities.extend(all.iter().cycle().take(wanted - inequalities.len()));
        Self {
            bundles: inequalities.chunks(LANES).map(|it| bundle(rows.side, it)).collect(),
            inequalities,
        }
    }

    /// The tightest inequality of each lane at a point; or one that it breaks.
    pub(super) fn tightest(&self, rows: &[u8], columns: &[u8]) -> Result<Bundle, &Inequality> {
        dispatch!(Instructions::Best.level(), simd => self.tightest_in(simd, rows, columns))
    }

    #[inline(always)]
    fn tightest_in<S: Simd>(
        &self,
        simd: S,
        rows: &[u8],
        columns: &[u8],
    ) -> Result<Bundle, &Inequality> {
        let mut sums = [i16x16::splat(simd, 0); LINES];
        for (lanes, &sum) in sums.iter_mut().zip(rows.iter().chain(columns)) {
            *lanes = i16x16::splat(simd, sum.into());
        }
        let sums = &sums[..rows.len() + columns.len()];
        let (mut least, mut places) = (i16x16::splat(simd, i16::MAX), i16x16::splat(simd, 0));
        for (place, bundle) in (0..i16::MAX).zip(&self.bundles) {
            let slack = bundle.slack(simd, sums).max(-127).min(126);
            let score = (slack + 1) * i16x16::load_array(simd, bundle.scale);
            places = score.simd_lt(least).select(i16x16::splat(simd, place), places);
            least = least.min(score);
        }
        let (least, places) = (least.to_array(), places.to_array());
        let chosen = |lane: usize| &self.inequalities[places[lane] as usize * LANES + lane];
        match (0..LANES).min_by_key(|&lane| least[lane]).filter(|&lane| least[lane] <= 0) {
            Some(lane) => Err(chosen(lane)),
            None => {
                let tightest = bundle(
                    Side { lines: rows.len(), length: columns.len() },
                    (0..LANES).map(chosen),
                );
                Ok(Bundle { bound: tightest.slack(simd, sums).to_array(), ..tightest })
            }
        }
    }
}

fn weighted(weights: &List, sums: &[impl Copy + Into<i16>; MAX_LINES]) -> i16 {
    weights.iter().zip(sums).map(|(&weight, &sum)| i16::from(weight) * sum.into()).sum()
}

fn bundle<'a>(side: Side, inequalities: impl IntoIterator<Item = &'a Inequality>) -> Bundle {
    let mut bundle = Bundle::default();
    inequalities.into_iter().enumerate().for_each(|(lane, it)| bundle.set(lane, it, side));
    bundle
}

/// Sums whose first k have the least total that the first k of any list in a tile have. Under
/// increasing weights, no list of the tile weighs more.
fn envelope(tile: &Tile) -> [i16; MAX_LINES] {
    let least = |lines: usize| {
        let total = |list: &List| list[..lines].iter().map(|&sum| i16::from(sum)).sum::<i16>();
        tile.lists.iter().map(total).min().unwrap_or(0)
    };
    from_fn(|line| least(line + 1) - least(line))
}
