//! A list of tuples, stored by columns.

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::modelling::flat::Var;

/// The values of one row in some columns.
pub(super) type Key = SmallVec<[i64; 3]>;

/// Exactly one row holds in each solution, and no two rows are equal.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    pub(super) scope: Vec<Var>,
    pub(super) columns: Vec<Vec<i64>>,
    pub(super) rows: usize,
    /// Empty, or for each row one more assignment that it needs, to a variable that depends on the row.
    pub(super) implied: Vec<(Var, i64)>,
}

impl Table {
    pub(super) fn new(scope: Vec<Var>) -> Self {
        Self { columns: vec![Vec::new(); scope.len()], scope, ..Self::default() }
    }

    pub(super) fn push(&mut self, row: &[i64]) {
        self.columns.iter_mut().zip(row).for_each(|(column, &value)| column.push(value));
        self.rows += 1;
    }

    pub(super) fn place(&self, variable: Var) -> Option<usize> {
        self.scope.iter().position(|&it| it == variable)
    }

    pub(super) fn key(&self, row: usize, places: &[usize]) -> Key {
        places.iter().map(|&place| self.columns[place][row]).collect()
    }

    /// For each row, the first that agrees with it in some columns.
    pub(super) fn first_alike(&self, places: &[usize]) -> Vec<usize> {
        let mut first: HashMap<Key, usize> = HashMap::default();
        (0..self.rows).map(|row| *first.entry(self.key(row, places)).or_insert(row)).collect()
    }

    /// Keeps the rows that pass a test, and says whether any has gone.
    pub(super) fn retain(&mut self, mut keeps: impl FnMut(&Self, usize) -> bool) -> bool {
        let kept = Vec::from_iter((0..self.rows).filter(|&row| keeps(self, row)));
        let has_lost = kept.len() < self.rows;
        if has_lost {
            self.select(&kept);
        }
        has_lost
    }

    /// Replaces the rows by some of them, in any order.
    pub(super) fn select(&mut self, rows: &[usize]) {
        self.columns.iter_mut().for_each(|column| *column = gather(column, rows));
        if !self.implied.is_empty() {
            self.implied = gather(&self.implied, rows);
        }
        self.rows = rows.len();
    }

    /// Keeps the columns whose variables pass a test. That may leave equal rows.
    pub(super) fn retain_columns(&mut self, mut keeps: impl FnMut(Var) -> bool) {
        let all = self.scope.drain(..).zip(self.columns.drain(..));
        (self.scope, self.columns) = all.filter(|&(variable, _)| keeps(variable)).unzip();
    }

    /// Leaves one column for each variable, and the rows in which its columns agreed.
    pub(super) fn merge_repeated_columns(&mut self) {
        for place in (1..self.scope.len()).rev() {
            if let Some(first) = self.place(self.scope[place]).filter(|&first| first < place) {
                self.retain(|table, row| table.columns[first][row] == table.columns[place][row]);
                self.scope.remove(place);
                self.columns.remove(place);
            }
        }
    }
}

pub(super) fn gather<T: Copy>(column: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| column[row]).collect()
}
