//! Finite fields, and the complete sets of orthogonal squares that they give.

use crate::error::refuse;
use crate::{BoxShape, Cell, Error, Table};

/// The most elements in a field.
pub const MAX_FIELD_ORDER: usize = 256;

/// The field GF(q). Its elements are polynomials over the integers modulo a prime p, and each is
/// numbered by its value at p. So in GF(9), where i² = -1, the number of a + bi is a + 3b.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    sums: Table<u32>,
    products: Table<u32>,
}

impl Field {
    /// The field with `order` elements, modulo the first polynomial in that numbering that gives one.
    pub fn new(order: usize) -> Result<Self, Error> {
        if order > MAX_FIELD_ORDER {
            refuse!("a field may have at most {MAX_FIELD_ORDER} elements");
        }
        let prime = (2..=order).find(|&factor| order.is_multiple_of(factor));
        let Some(prime) = prime.filter(|prime| prime.pow(order.ilog(*prime)) == order) else {
            refuse!("there is no field of order {order}, because that is not a power of a prime");
        };
        let places = || (0..order.ilog(prime)).map(|power| prime.pow(power));
        let add = |a: usize, b: usize| {
            places().map(|place| (a / place + b / place) % prime * place).sum::<usize>()
        };
        let times = |count: usize, a: usize| (0..count).fold(0, |sum, _| add(sum, a));
        let table = |entry: &dyn Fn(usize, usize) -> usize| {
            Table::from_fn(order, order, |cell| entry(cell.row, cell.column) as u32)
        };

        // The modulus is xⁿ + `tail`, so a term in xⁿ turns into a multiple of -`tail`.
        let products = (0..order).map(|tail| {
            let times_x =
                |a: usize| add(a * prime % order, times((prime - a * prime / order) % prime, tail));
            table(&|a, b| {
                places()
                    .rev()
                    .fold(0, |product, place| add(times_x(product), times(b / place % prime, a)))
            })
        });
        let has_inverses =
            |products: &Table<u32>| (1..order).all(|row| products.row(row).contains(&1));
        let products =
            { products }.find(has_inverses).expect("every degree has an irreducible polynomial");
        Ok(Self { sums: table(&add), products })
    }

    /// The number of elements.
    pub fn order(&self) -> usize {
        self.sums.rows()
    }

    /// The addition table.
    pub fn sums(&self) -> &Table<u32> {
        &self.sums
    }

    /// The multiplication table.
    pub fn products(&self) -> &Table<u32> {
        &self.products
    }

    /// For each k but 0, the Latin square with k·i + j in row i and column j. Any two are orthogonal.
    /// Their symbols count from 0.
    pub fn squares(&self) -> impl Iterator<Item = Table<u32>> {
        (1..self.order()).map(|k| {
            self.sums.map(|Cell { row, column }, _| {
                self.sums[Cell { row: self.products.row(k)[row] as usize, column }]
            })
        })
    }

    /// Whether one of [`Self::squares`] is a Sudoku grid with boxes nearest to square. A prime order
    /// has no such boxes.
    pub fn is_sudoku(&self, square: &Table<u32>) -> bool {
        let (order, (rows, columns)) = (self.order(), BoxShape::squarest(self.order()));
        let box_of = |cell: Cell| cell.row / rows * rows + cell.column / columns;
        let from_one = square.map(|_, symbol| symbol.saturating_add(1));
        let fits = (square.rows(), square.columns()) == (order, order)
            && from_one.within(1, order).is_ok();
        rows > 1 && fits && from_one.repeat(order, order, box_of).is_none()
    }
}
