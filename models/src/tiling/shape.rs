//! Sets of unit cubes, and the ways to turn them.

/// A unit cube's layer, row and column. A flat shape lies in layer 0.
pub type Point = [i32; 3];

/// A non-empty set of cubes, sorted and moved as close to the origin as it can be. So two shapes
/// are equal when one is a translation of the other.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape(Vec<Point>);

impl Shape {
    pub(super) fn new(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        let mut points: Vec<Point> = points.into_iter().collect();
        let corner =
            points.iter().copied().reduce(|a, b| [0, 1, 2].map(|axis| a[axis].min(b[axis])))?;
        points.iter_mut().for_each(|point| {
            *point = [0, 1, 2].map(|axis| point[axis].saturating_sub(corner[axis]))
        });
        points.sort_unstable();
        points.dedup();
        Some(Self(points))
    }

    pub(super) fn points(&self) -> &[Point] {
        &self.0
    }

    pub(super) fn is_flat(&self) -> bool {
        self.0.iter().all(|point| point[0] == 0)
    }

    pub(super) fn is_connected(&self) -> bool {
        let mut is_reached = vec![false; self.0.len()];
        let mut waiting = vec![0];
        while let Some(place) = waiting.pop() {
            if std::mem::replace(&mut is_reached[place], true) {
                continue;
            }
            for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
                let mut next = self.0[place];
                next[axis] = next[axis].saturating_add(step);
                waiting.extend(self.0.binary_search(&next).ok());
            }
        }
        !is_reached.contains(&false)
    }

    /// The distinct shapes that rotations in space give, in sorted order. These turn a flat shape
    /// over; with `face_up`, only rotations within the plane count.
    pub(super) fn turns(&self, face_up: bool) -> Vec<Self> {
        let spin = |[layer, row, column]: Point| [layer, column, -row];
        let roll = |[layer, row, column]: Point| [row, column, layer];
        let generators: &[fn(Point) -> Point] = if face_up { &[spin] } else { &[spin, roll] };
        let mut turns = vec![self.clone()];
        let mut next = 0;
        while let Some(shape) = turns.get(next).cloned() {
            for turned in
                generators.iter().filter_map(|&turn| Self::new(shape.0.iter().copied().map(turn)))
            {
                if !turns.contains(&turned) {
                    turns.push(turned);
                }
            }
            next += 1;
        }
        turns.sort();
        turns
    }
}

/// As it would be drawn, with `/` between rows and `//` between layers.
impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut next = [0; 3];
        for &[layer, row, column] in &self.0 {
            if layer > next[0] {
                f.write_str(&"//".repeat((layer - next[0]) as usize))?;
                next = [layer, 0, 0];
            }
            if row > next[1] {
                f.write_str(&"/".repeat((row - next[1]) as usize))?;
                next = [layer, row, 0];
            }
            write!(f, "{}#", ".".repeat((column - next[2]) as usize))?;
            next[2] = column + 1;
        }
        Ok(())
    }
}
