//! S(m, n): the open puzzles that have exactly one solution, up to the order of their rows and
//! columns and, for squares, transposing.
//!
//! Two lines with equal sums could change places, so only a *point* can count: a strictly increasing
//! list of row sums with one of column sums.

mod flood;
mod inequalities;
mod placing;
mod sums;
mod sweep;
mod tiles;
mod two_rows;

use std::ops::ControlFlow;

use num_integer::Integer;
use quadrille_engine::{BigUint, Job, LongRun, Settings, Stats, Stop, Subtotal, Verdict};

use super::Survo;
use crate::error::refuse;
use crate::{Error, Runner};
use sums::Side;
use sweep::Sweep;
use two_rows::TwoRows;

/// It changes whenever the pieces do.
const VERSION: u32 = 1;
/// The most cells, with more than two rows and columns.
const MAX_CELLS: usize = 30;

type Spend<'a> = &'a dyn Fn(u64) -> Result<(), Stop>;
type Listener<'a> = &'a (dyn Fn(Vec<Survo>) -> ControlFlow<()> + Sync);

#[derive(Clone, Copy)]
struct Point<'a> {
    rows: &'a [u16],
    columns: &'a [u16],
    /// Whether it also stands for its mirror image.
    has_twin: bool,
}

/// A way to cut the points into pieces, and to find the unique ones in each.
trait Method: Sync {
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
        self.run(run, settings, None)
    }

    /// The same, and passes the puzzles to `visit`, a few at a time and from any thread. They are
    /// struck off the checkpoint only once it has returned without a break, so a run that is killed
    /// may repeat some and never loses one. Their sums increase.
    pub fn list(
        &self,
        run: &LongRun,
        settings: &Settings,
        visit: impl Fn(Vec<Survo>) -> ControlFlow<()> + Sync,
    ) -> Result<(Subtotal, Stats), Error> {
        self.run(run, settings, Some(&visit))
    }

    fn run(
        &self,
        run: &LongRun,
        settings: &Settings,
        listener: Option<Listener<'_>>,
    ) -> Result<(Subtotal, Stats), Error> {
        let method: Box<dyn Method> = match self.side {
            Side { lines: 2, length: length @ 3.. } => Box::new(TwoRows::new(length)),
            side => Box::new(Sweep::new(side, tiles::TILE, self.seed)),
        };
        let pieces = method.pieces() as u64;
        let stride = (pieces * 618 / 1000..).find(|stride| stride.gcd(&pieces) == 1).unwrap_or(1);
        Ok(run.count(&Run { census: self, method, stride, settings, listener }, settings)?)
    }

    fn puzzles(&self, point: Point<'_>) -> impl Iterator<Item = Survo> {
        let (mut sides, mut sums) = ([self.side, self.side.across()], [point.rows, point.columns]);
        if self.is_transposed {
            sides.reverse();
            sums.reverse();
        }
        let own = open_puzzle(sums[0].iter().copied(), sums[1].iter().copied());
        let twin = || open_puzzle(sides[0].mirror(sums[0]), sides[1].mirror(sums[1]));
        [own].into_iter().chain(point.has_twin.then(twin))
    }
}

fn open_puzzle(
    rows: impl Iterator<Item: Into<u32>>,
    columns: impl Iterator<Item: Into<u32>>,
) -> Survo {
    Survo::open(rows.map(Into::into).collect(), columns.map(Into::into).collect())
        .expect("the table is small")
}

struct Run<'a> {
    census: &'a Census,
    method: Box<dyn Method>,
    /// Pieces are taken this far apart, so that each shard and each hour gets all kinds.
    stride: u64,
    settings: &'a Settings,
    listener: Option<Listener<'a>>,
}

impl Run<'_> {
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

impl Job for Run<'_> {
    fn name(&self) -> String {
        let Side { lines, length } = self.census.side;
        let listed = if self.listener.is_some() { " with --list" } else { "" };
        format!("the Survo census of {lines}x{length}{listed}, version {VERSION}")
    }

    fn pieces(&self) -> u64 {
        self.method.pieces() as u64
    }

    fn count(&self, piece: u64, spend: Spend<'_>) -> Result<BigUint, Stop> {
        let piece = (piece * self.stride % self.pieces()) as usize;
        let (mut count, mut puzzles) = (0_u64, Vec::new());
        let visit = &mut |point: Point<'_>| {
            count += 1 + u64::from(point.has_twin);
            if self.listener.is_some() {
                puzzles.extend(self.census.puzzles(point));
            }
        };
        match self.settings.is_default_method() {
            true => self.method.unique(piece, spend, visit),
            false => self.ask_engine(piece, spend, visit),
        }?;
        match self.listener.map(|listener| listener(puzzles)) {
            Some(ControlFlow::Break(())) => Err(Stop::Cancelled),
            _ => Ok(count.into()),
        }
    }
}
