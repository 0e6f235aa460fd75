//! Weights for the lines that show that no table has some sums, not even a mixture of tables.
//!
//! The sums of all tables, less the wanted ones, span a polytope. If that misses the origin, its
//! nearest point is such weights. Wolfe's method (1976) finds that point from a few corners at a time,
//! and a corner is found by sorting.

/// The most steps for each line. Few searches need a quarter of them.
const STEPS: usize = 30;
/// A squared distance below this is taken as none.
const TOLERANCE: f64 = 1e-6;

/// Some empty cells, as many numbers, and what each line lacks. Rows come before columns.
#[derive(Clone, Debug)]
pub(super) struct Remainder {
    /// Each cell's two lines.
    pub(super) cells: Vec<[usize; 2]>,
    /// Ascending.
    pub(super) numbers: Vec<u16>,
    pub(super) lacks: Vec<i64>,
}

type HullPoint = Vec<f64>;

impl Remainder {
    /// What is left when the cell and the number at some places go together.
    pub(super) fn with(&self, cell: usize, number: usize) -> Self {
        let mut rest = self.clone();
        let number = i64::from(rest.numbers.remove(number));
        rest.cells.remove(cell).into_iter().for_each(|line| rest.lacks[line] -= number);
        rest
    }

    /// Weights under which every table has too much, if there seem to be any.
    pub(super) fn separating_weights(&self) -> Option<HullPoint> {
        let mut order = Vec::from_iter(self.cells.iter().map(|&lines| (0.0, lines)));
        let start = Vec::from_iter(self.lacks.iter().map(|&lack| -lack as f64));
        let mut nearest = self.lightest_corner(&start, &mut order);
        let mut corral = Corral::default();
        corral.add(nearest.clone())?;
        for _ in 0..STEPS * self.lacks.len() {
            let (corner, square) =
                (self.lightest_corner(&nearest, &mut order), dot(&nearest, &nearest));
            if square < TOLERANCE {
                break;
            } else if dot(&nearest, &corner) > square / 2.0 {
                return Some(nearest);
            }
            nearest = corral.add(corner)?;
        }
        None
    }

    /// What each line has too much in the table whose numbers fall as the cells' weights rise.
    fn lightest_corner(&self, weights: &[f64], order: &mut [(f64, [usize; 2])]) -> HullPoint {
        order.iter_mut().for_each(|(own, [row, column])| *own = weights[*row] + weights[*column]);
        order.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut corner = Vec::from_iter(self.lacks.iter().map(|&lack| -lack as f64));
        for ((_, lines), &number) in order.iter().zip(&self.numbers) {
            lines.iter().for_each(|&line| corner[line] += f64::from(number));
        }
        corner
    }
}

/// Some corners, with the mixture of them that is nearest to the origin.
#[derive(Default)]
struct Corral {
    corners: Vec<HullPoint>,
    shares: Vec<f64>,
    /// The Cholesky factor of the corners' products with each other, each plus 1, by rows.
    factor: Vec<HullPoint>,
}

impl Corral {
    /// Takes in a corner, drops those that it makes needless, and gives the new nearest point. None if
    /// rounding has made the corners dependent.
    fn add(&mut self, corner: HullPoint) -> Option<HullPoint> {
        self.corners.push(corner);
        self.shares.push(0.0);
        loop {
            let best = self.affine_shares()?;
            // Move towards those until a share reaches 0.
            let steps = self.shares.iter().zip(&best).map(|(own, best)| own / (own - best));
            let blocking = steps.enumerate().filter(|&(at, _)| best[at] < 0.0);
            let Some((at, step)) = blocking.min_by(|one, other| one.1.total_cmp(&other.1)) else {
                self.shares = best;
                break;
            };
            self.shares.iter_mut().zip(best).for_each(|(own, best)| *own += step * (best - *own));
            self.corners.remove(at);
            self.shares.remove(at);
            self.factor.truncate(at);
        }
        let mut nearest = vec![0.0; self.corners[0].len()];
        for (corner, share) in self.corners.iter().zip(&self.shares) {
            nearest.iter_mut().zip(corner).for_each(|(sum, own)| *sum += share * own);
        }
        Some(nearest)
    }

    /// The shares, of any sign and with a total of 1, that come nearest to the origin.
    fn affine_shares(&mut self) -> Option<Vec<f64>> {
        while let Some(corner) = self.corners.get(self.factor.len()) {
            let mut row = self.forward(|at| dot(corner, &self.corners[at]) + 1.0);
            let square = dot(corner, corner) + 1.0 - dot(&row, &row);
            row.push((square > TOLERANCE * TOLERANCE).then(|| square.sqrt())?);
            self.factor.push(row);
        }
        let mut shares = self.forward(|_| 1.0);
        for (at, row) in self.factor.iter().enumerate().rev() {
            let own = shares[at] / row[at];
            shares[..at].iter_mut().zip(row).for_each(|(share, entry)| *share -= own * entry);
            shares[at] = own;
        }
        let total: f64 = shares.iter().sum();
        Some(shares.into_iter().map(|share| share / total).collect())
    }

    /// Solves the factor's triangular system.
    fn forward(&self, right_side: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut solved = Vec::with_capacity(self.factor.len() + 1);
        for (at, row) in self.factor.iter().enumerate() {
            solved.push((right_side(at) - dot(&solved, row)) / row[at]);
        }
        solved
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}
