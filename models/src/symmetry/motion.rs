//! Rotations and reflections of a box, or of a rectangle as a box with one layer.

use crate::Cell;

/// Where each axis of a point's image comes from, and whether it runs backwards. The axes are layer,
/// row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion([(usize, bool); 3]);

impl Motion {
    const STILL: Self = Self([(0, false), (1, false), (2, false)]);

    /// Generators of the motions that `keeps` accepts, which must be a group.
    pub(crate) fn generators(mut keeps: impl FnMut(Self) -> bool) -> Vec<Self> {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let flipped = |order: [usize; 3]| {
            (0..8)
                .map(move |flips| Self([0, 1, 2].map(|axis| (order[axis], flips >> axis & 1 == 1))))
        };
        let (mut generators, mut group) = (Vec::new(), vec![Self::STILL]);
        for motion in orders.into_iter().flat_map(flipped) {
            if group.contains(&motion) || !keeps(motion) {
                continue;
            }
            generators.push(motion);
            let mut next = 0;
            while let Some(&element) = group.get(next) {
                let products = generators.iter().map(|&generator| element.then(generator));
                let new: Vec<Self> = products.filter(|product| !group.contains(product)).collect();
                group.extend(new);
                next += 1;
            }
        }
        generators
    }

    /// Generators of the motions of a rectangle that `keeps` accepts. Each maps a cell to its image.
    pub(crate) fn of_rectangle(
        (rows, columns): (usize, usize),
        keeps: impl Fn(&dyn Fn(Cell) -> Cell) -> bool,
    ) -> impl Iterator<Item = impl Fn(Cell) -> Cell> {
        let on_cells = move |motion: Self| {
            move |Cell { row, column }| {
                let far = [0, rows as i32 - 1, columns as i32 - 1];
                let [_, row, column] = motion.within([0; 3], far, [0, row as i32, column as i32]);
                Cell { row: row as usize, column: column as usize }
            }
        };
        let fits = |motion: Self| motion.is_flat() && (motion.0[1].0 == 1 || rows == columns);
        Self::generators(|motion| fits(motion) && keeps(&on_cells(motion)))
            .into_iter()
            .map(on_cells)
    }

    /// Whether it leaves the layers alone.
    pub(crate) fn is_flat(self) -> bool {
        self.0[0] == Self::STILL.0[0]
    }

    /// A point's image, moved so that the box between two corners still starts at the first.
    pub(crate) fn within(self, near: [i32; 3], far: [i32; 3], point: [i32; 3]) -> [i32; 3] {
        [0, 1, 2].map(|axis| match self.0[axis] {
            (from, false) => near[axis] + (point[from] - near[from]),
            (from, true) => near[axis] + (far[from] - point[from]),
        })
    }

    fn then(self, other: Self) -> Self {
        Self(other.0.map(|(from, backwards)| (self.0[from].0, self.0[from].1 != backwards)))
    }
}
