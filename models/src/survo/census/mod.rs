//! S(m, n): the open puzzles that have exactly one solution, up to the order of their rows and
//! columns and, for squares, transposing.
//!
//! Two lines with equal sums could change places, so only a *point* can count: a strictly increasing
//! list of row sums with one of column sums.

mod flood;
mod inequalities;
mod placing;
mod scan;
mod sums;
mod tiles;
mod two_rows;

use std::ops::ControlFlow;

use num_integer::Integer;
use quadrille_engine::{BigUint, Job, LongRun, Settings, Stats, Stop, Subtotal, Verdict};

use super::Survo;
use crate::error::refuse;
use crate::{Error, Runner};
use scan::Scan;
use sums::Side;
use two_rows::TwoRows;

/// It changes whenever the pieces do.
const VERSION: u32 = 1;
/// The most cells, with more than two rows and columns.
const MAX_CELLS: usize = 30;

type Spend<'a> = &'a dyn Fn(u64) -> Result<(), Stop>;

#[derive(Clone, Copy)]
struct Point<'a> {
    rows: &'a [u16],
    columns: &'a [u16],
    /// Whether it also stands for its mirror image.
    has_twin: bool,
}

/// A way to cut the points into pieces, and to find the unique ones in each.
trait CensusMethod: Sync {
    fn pieces(&self) -> usize;

    /// Visits every point of a piece that might be unique.
    fn all(&self, piece: usize, visit: &mut dyn FnMut(Point<'_>));

    /// Visits those that are.
    fn unique(
        &self,
        piece: usize,
        spend: Spend<'_>,
        visit: &mut dyn FnMut(Point<'_>),
    ) -> Result<(), Stop>;
}

/// The open puzzles of one size that have exactly one solution. Those that differ only in the order
/// of their lines, or by transposing, count as one.
///
/// ```
/// use quadrille_models::engine::{LongRun, Settings};
/// use quadrille_models::survo::Census;
///
/// let (total, _) = Census::new(3, 4)?.count(&LongRun::new(), &Settings::new())?;
/// assert_eq!(total.to_string(), "583");
/// # Ok::<(), quadrille_models::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Census {
    /// The lines that are fewer.
    side: Side,
    is_transposed: bool,
    seed: u64,
}

impl Census {
    /// The census of tables with so many rows and columns.
    pub fn new(rows: usize, columns: usize) -> Result<Self, Error> {
        let side = Side { lines: rows.min(columns), length: rows.max(columns) };
        let longest = if side.lines == 2 { two_rows::MAX_COLUMNS } else { tiles::MAX_LINES };
        if side.lines < 2 {
            refuse!(
                "a census needs two rows and two columns; with one, the sums give every number away"
            );
        }
        if side.length > longest || side.cells() > MAX_CELLS {
            refuse!("{rows}x{columns} is past the limit of a census: 2x14, 3x8, 4x7 or 5x6");
        }
        Ok(Self { side, is_transposed: rows > columns, seed: 0 })
    }

    /// Chooses other hashes and inequalities. That changes no shard's total, so it serves as a check.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Counts the puzzles, or those of a shard. Settings with a back end, a seed or a trace ask the
    /// engine about every puzzle, which is thousands of times slower.
    pub fn count(&self, run: &LongRun, settings: &Settings) -> Result<(Subtotal, Stats), Error> {
        Ok(run.count(&self.job(settings, false), settings)?)
    }

    /// The same, and passes the puzzles to `visit`. Their sums increase.
    ///
    /// With a checkpoint, the puzzles are kept in a file beside it. A run that is stopped then visits
    /// none, and one that finishes, or finds the checkpoint finished, visits all.
    pub fn list(
        &self,
        run: &LongRun,
        settings: &Settings,
        mut visit: impl FnMut(Survo) -> ControlFlow<()> + Send,
    ) -> Result<(Subtotal, Stats), Error> {
        let job = self.job(settings, true);
        let list = |piece, spend: Spend<'_>| {
            let mut lines = Vec::new();
            job.unique(piece, spend, &mut |point| lines.extend(self.lines(point))).map(|()| lines)
        };
        Ok(run.list(&job, settings, list, |line| visit(self.puzzle(line)))?)
    }

    fn job<'a>(&'a self, settings: &'a Settings, is_listed: bool) -> CensusJob<'a> {
        let method: Box<dyn CensusMethod> = match self.side {
            Side { lines: 2, length: length @ 3.. } => Box::new(TwoRows::new(length)),
            side => Box::new(Scan::new(side, tiles::TILE, self.seed)),
        };
        let pieces = method.pieces() as u64;
        let stride = (pieces * 618 / 1000..).find(|stride| stride.gcd(&pieces) == 1).unwrap_or(1);
        CensusJob { census: self, method, stride, settings, is_listed }
    }

    /// A point and its twin as a listing stores them: the sums of the lines that are fewer, and then
    /// those of the others.
    fn lines(&self, point: Point<'_>) -> impl Iterator<Item = String> {
        let own = Vec::from_iter(point.rows.iter().chain(point.columns).map(u16::to_string));
        let twin = || {
            let sums = self.side.mirror(point.rows).chain(self.side.across().mirror(point.columns));
            sums.map(|sum| sum.to_string()).collect()
        };
        [own].into_iter().chain(point.has_twin.then(twin)).map(|sums| sums.join(" "))
    }

    fn puzzle(&self, line: &str) -> Survo {
        let mut sums = line.split(' ').map(|sum| sum.parse::<u32>().unwrap_or_default());
        let mut sides = [self.side.lines, self.side.length]
            .map(|lines| Vec::from_iter((0..lines).map(|_| sums.next().unwrap_or_default())));
        if self.is_transposed {
            sides.reverse();
        }
        let [rows, columns] = sides.map(Vec::into_iter);
        open_puzzle(rows, columns)
    }
}

fn open_puzzle(
    rows: impl Iterator<Item: Into<u32>>,
    columns: impl Iterator<Item: Into<u32>>,
) -> Survo {
    Survo::open(rows.map(Into::into).collect(), columns.map(Into::into).collect())
        .expect("the table is small")
}

struct CensusJob<'a> {
    census: &'a Census,
    method: Box<dyn CensusMethod>,
    /// Pieces are taken this far apart, so that each shard and each hour gets all kinds.
    stride: u64,
    settings: &'a Settings,
    is_listed: bool,
}

impl CensusJob<'_> {
    /// Visits the unique points of a piece.
    fn unique(
        &self,
        piece: u64,
        spend: Spend<'_>,
        visit: &mut dyn FnMut(Point<'_>),
    ) -> Result<(), Stop> {
        let piece = (piece * self.stride % self.pieces()) as usize;
        match self.settings.is_default_method() {
            true => self.method.unique(piece, spend, visit),
            false => self.ask_engine(piece, spend, visit),
        }
    }

    fn ask_engine(
        &self,
        piece: usize,
        spend: Spend<'_>,
        visit: &mut dyn FnMut(Point<'_>),
    ) -> Result<(), Stop> {
        let mut runner = Runner::new(self.settings.clone().threads(1).progress(|_| ()));
        let mut outcome = Ok(());
        self.method.all(piece, &mut |point| {
            outcome = outcome.and_then(|()| {
                let puzzle = open_puzzle(point.rows.iter().copied(), point.columns.iter().copied());
                match runner.verdict(&puzzle).expect("the table is small") {
                    Verdict::Unique(_) => visit(point),
                    Verdict::Unknown(stop) => return Err(stop),
                    Verdict::None | Verdict::Multiple(..) => {}
                }
                spend(runner.stats().nodes)
            });
        });
        outcome
    }
}

impl Job for CensusJob<'_> {
    fn name(&self) -> String {
        let Side { lines, length } = self.census.side;
        let listed = if self.is_listed { " with --list" } else { "" };
        format!("the Survo census of {lines}x{length}{listed}, version {VERSION}")
    }

    fn pieces(&self) -> u64 {
        self.method.pieces() as u64
    }

    fn count(&self, piece: u64, spend: Spend<'_>) -> Result<BigUint, Stop> {
        let mut count = 0_u64;
        self.unique(piece, spend, &mut |point| count += 1 + u64::from(point.has_twin))?;
        Ok(count.into())
    }
}
