//! Rule lines as the manual words them, and a naive search. Nothing here comes from the product.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};

pub type Place = (usize, usize);

#[derive(Clone, Debug)]
pub struct Case {
    pub boxes: Place,
    pub givens: Vec<u32>,
    pub lines: Vec<String>,
}

pub const KINDS: [&str; 30] = [
    "cage",
    "sum",
    "thermo",
    "arrow",
    "whisper",
    "renban",
    "palindrome",
    "between",
    "region-sum",
    "white",
    "black",
    "x",
    "v",
    "greater",
    "quad",
    "cell",
    "sandwich",
    "skyscraper",
    "regions",
    "no-boxes",
    "diagonal",
    "windoku",
    "anti-knight",
    "anti-king",
    "disjoint",
    "non-consecutive",
    "strict-white",
    "strict-black",
    "strict-dots",
    "strict-xv",
];

fn place(word: &str) -> Option<Place> {
    let (row, column) = word.strip_prefix('r')?.split_once('c')?;
    Some((row.parse::<usize>().ok()? - 1, column.parse::<usize>().ok()? - 1))
}

pub fn spelt(cells: &[Place]) -> String {
    cells.iter().map(|(row, column)| format!(" r{}c{}", row + 1, column + 1)).collect()
}

impl Case {
    pub fn side(&self) -> usize {
        self.boxes.0 * self.boxes.1
    }

    pub fn text(&self) -> String {
        let grid: String = self
            .givens
            .iter()
            .map(|&it| if it == 0 { ".".into() } else { it.to_string() })
            .collect();
        format!("{grid}\n{}", self.lines.join("\n"))
    }

    fn places(&self) -> Vec<Place> {
        (0..self.side().pow(2)).map(|it| (it / self.side(), it % self.side())).collect()
    }

    fn region(&self, (row, column): Place) -> Option<usize> {
        match self.lines.iter().find_map(|it| it.strip_prefix("regions ")) {
            Some(letters) => Some(letters.as_bytes()[row * self.side() + column].into()),
            None if self.lines.iter().any(|it| it == "no-boxes") => None,
            None => Some(row / self.boxes.0 * 10 + column / self.boxes.1),
        }
    }

    /// The grids that have the givens, and repeat no digit in a row, a column or a region.
    pub fn fillings(&self) -> Vec<Vec<u32>> {
        let places = self.places();
        let regions = Vec::from_iter(places.iter().map(|&it| self.region(it)));
        let sees = |a: usize, b: usize| {
            places[a].0 == places[b].0
                || places[a].1 == places[b].1
                || regions[a].is_some() && regions[a] == regions[b]
        };
        let peers = Vec::from_iter(
            (0..places.len())
                .map(|a| Vec::from_iter((0..places.len()).filter(|&b| a != b && sees(a, b)))),
        );
        let (mut open, mut full) = (vec![self.givens.clone()], Vec::new());
        while let Some(grid) = open.pop() {
            let Some(cell) = grid.iter().position(|&it| it == 0) else {
                full.push(grid);
                continue;
            };
            for digit in (1..=self.side() as u32)
                .filter(|&it| peers[cell].iter().all(|&peer| grid[peer] != it))
            {
                open.push(grid.clone());
                open.last_mut().unwrap()[cell] = digit;
            }
        }
        full.retain(|grid| (0..grid.len()).all(|a| peers[a].iter().all(|&b| grid[a] != grid[b])));
        full
    }

    pub fn solutions(&self) -> Vec<Vec<u32>> {
        let mut grids = self.fillings();
        grids.retain(|grid| self.lines.iter().all(|line| self.keeps(grid, line)));
        grids.sort();
        grids
    }

    pub fn keeps(&self, grid: &[u32], line: &str) -> bool {
        let (side, words) = (self.side(), Vec::from_iter(line.split(' ')));
        let at = |(row, column): Place| grid[row * side + column];
        let cells = Vec::from_iter(words.iter().filter_map(|it| place(it)));
        let numbers = Vec::from_iter(words[1..].iter().filter_map(|it| it.parse::<u32>().ok()));
        let digits = Vec::from_iter(cells.iter().map(|&it| at(it)));
        let (total, mut sorted) = (digits.iter().sum::<u32>(), digits.clone());
        sorted.sort();
        let no_two = |is_wrong: &dyn Fn(Place, Place) -> bool| {
            let places = self.places();
            places.iter().all(|&a| places.iter().all(|&b| a == b || !is_wrong(a, b)))
        };
        let differ = |together: &dyn Fn(Place, Place) -> bool| {
            no_two(&|a, b| at(a) == at(b) && together(a, b))
        };
        let distance = |a: Place, b: Place| a.0.abs_diff(b.0).pow(2) + a.1.abs_diff(b.1).pow(2);
        let unmarked = |marks: &[&str], is_wrong: fn(u32, u32) -> bool| {
            let is_marked = |a, b| {
                let has = |pair: [Place; 2]| {
                    marks.iter().any(|it| self.lines.contains(&format!("{it}{}", spelt(&pair))))
                };
                has([a, b]) || has([b, a])
            };
            no_two(&|a, b| distance(a, b) == 1 && is_wrong(at(a), at(b)) && !is_marked(a, b))
        };
        let window = |line: usize| {
            (!line.is_multiple_of(self.boxes.0 + 1)).then_some(line / (self.boxes.0 + 1))
        };
        match words[0] {
            "cage" => {
                sorted.windows(2).all(|it| it[0] < it[1]) && numbers.iter().all(|&it| it == total)
            }
            "sum" => total == numbers[0],
            "thermo" => digits.windows(2).all(|it| it[0] < it[1]),
            "arrow" => total == 2 * digits[0],
            "whisper" => digits
                .windows(2)
                .all(|it| it[0] >= it[1] + numbers[0] || it[1] >= it[0] + numbers[0]),
            "renban" => sorted.windows(2).all(|it| it[0] + 1 == it[1]),
            "palindrome" => digits.iter().eq(digits.iter().rev()),
            "between" => {
                let (first, last) = (digits[0], digits[digits.len() - 1]);
                digits[1..digits.len() - 1]
                    .iter()
                    .all(|&it| first < it && it < last || last < it && it < first)
            }
            "region-sum" => {
                let stretches = cells.chunk_by(|&a, &b| self.region(a) == self.region(b));
                let sums =
                    Vec::from_iter(stretches.map(|it| it.iter().map(|&it| at(it)).sum::<u32>()));
                sums.iter().all(|&it| it == sums[0])
            }
            "white" => sorted[0] + 1 == sorted[1],
            "black" => sorted[0] * 2 == sorted[1],
            "x" => total == 10,
            "v" => total == 5,
            "greater" => digits[0] > digits[1],
            "quad" => {
                let mut square = [(0, 0), (0, 1), (1, 0), (1, 1)]
                    .map(|it| at((cells[0].0 + it.0, cells[0].1 + it.1)));
                numbers.iter().all(|digit| {
                    square.iter_mut().find(|it| *it == digit).map(|it| *it = 0).is_some()
                })
            }
            "cell" => numbers.contains(&digits[0]),
            "sandwich" => {
                let own = words[2][1..].parse::<usize>().unwrap() - 1;
                let line =
                    Vec::from_iter((0..side).map(|it| {
                        at(if words[2].starts_with('r') { (own, it) } else { (it, own) })
                    }));
                let [one, other] =
                    [1, side as u32].map(|digit| line.iter().position(|&it| it == digit).unwrap());
                line[one.min(other) + 1..one.max(other)].iter().sum::<u32>() == numbers[0]
            }
            "skyscraper" => {
                let step = |from: usize, to: usize, by: usize| {
                    (from * (side - 1 - by) + to * by) / (side - 1)
                };
                let line = (0..side).map(|it| {
                    at((step(cells[0].0, cells[1].0, it), step(cells[0].1, cells[1].1, it)))
                });
                line.fold(
                    (0, 0),
                    |(top, seen), it| if it > top { (it, seen + 1) } else { (top, seen) },
                )
                .1 == numbers[0]
            }
            "regions" | "no-boxes" => true,
            "diagonal" => differ(&|a, b| {
                a.0 == a.1 && b.0 == b.1 || a.0 + a.1 == side - 1 && b.0 + b.1 == side - 1
            }),
            "windoku" => differ(&|a, b| {
                window(a.0)
                    .zip(window(a.1))
                    .is_some_and(|it| Some(it) == window(b.0).zip(window(b.1)))
            }),
            "anti-knight" => differ(&|a, b| distance(a, b) == 5),
            "anti-king" => differ(&|a, b| distance(a, b) <= 2),
            "disjoint" => differ(&|a, b| {
                a.0 % self.boxes.0 == b.0 % self.boxes.0 && a.1 % self.boxes.1 == b.1 % self.boxes.1
            }),
            "non-consecutive" => unmarked(&[], |a, b| a + 1 == b),
            "strict-white" => unmarked(&["white", "black"], |a, b| a + 1 == b),
            "strict-black" => unmarked(&["white", "black"], |a, b| a * 2 == b),
            "strict-dots" => unmarked(&["white", "black"], |a, b| a + 1 == b || a * 2 == b),
            "strict-xv" => unmarked(&["x", "v"], |a, b| a + b == 5 || a + b == 10),
            other => panic!("{other}"),
        }
    }

    /// A few rules of any kinds, most of which a planted grid keeps. So many of its cells are given.
    pub fn random(boxes: Place, givens: usize, rng: &mut ChaCha8Rng) -> Self {
        let side = boxes.0 * boxes.1;
        let mut digits = Vec::from_iter(1..=side as u32);
        digits.shuffle(rng);
        let mut case = Self { boxes, givens: Vec::new(), lines: Vec::new() };
        let shifted = |(row, column): Place| {
            digits[(row % boxes.0 * boxes.1 + row / boxes.0 + column) % side]
        };
        case.givens = case.places().into_iter().map(shifted).collect();
        case.keep(side * side / 2, rng);
        let planted = case.fillings().choose(rng).unwrap().clone();
        case.givens = planted.clone();
        case.keep(givens, rng);
        for _ in 0..rng.random_range(1..=side) {
            case.add(KINDS.choose(rng).unwrap(), &planted, rng);
        }
        case
    }

    /// Empties all cells but so many.
    pub fn keep(&mut self, givens: usize, rng: &mut ChaCha8Rng) {
        let mut cells = Vec::from_iter(0..self.givens.len());
        cells.shuffle(rng);
        cells[givens..].iter().for_each(|&it| self.givens[it] = 0);
    }

    fn add(&mut self, kind: &str, planted: &[u32], rng: &mut ChaCha8Rng) {
        let has = |name: &str| self.lines.iter().any(|it| it.starts_with(name));
        let is_unfit = match kind {
            "windoku" => self.boxes.0 != self.boxes.1,
            "no-boxes" => has("region-sum") || self.side() > 6,
            "regions" => has("regions"),
            "region-sum" => self.region((0, 0)).is_none(),
            _ => false,
        };
        if is_unfit {
            return;
        } else if kind.starts_with("strict") {
            let marks: &[&str] =
                if kind == "strict-xv" { &["x", "v"] } else { &["white", "black"] };
            for (a, mark) in
                self.places().into_iter().flat_map(|a| marks.iter().map(move |it| (a, it)))
            {
                let pairs = [(a.0 + 1, a.1), (a.0, a.1 + 1)]
                    .into_iter()
                    .filter(|b| b.0.max(b.1) < self.side());
                let lines = pairs.map(|b| format!("{mark}{}", spelt(&[a, b])));
                self.lines.extend(Vec::from_iter(lines.filter(|it| self.keeps(planted, it))));
            }
        }
        let tries = if rng.random_bool(0.1) { 1 } else { 100 };
        let mut lines = (0..tries).map(|_| self.line(kind, planted, rng));
        let line = lines.find(|it| tries == 1 || self.keeps(planted, it));
        self.lines.extend(line);
    }

    fn line(&self, kind: &str, planted: &[u32], rng: &mut ChaCha8Rng) -> String {
        let (side, places) = (self.side(), self.places());
        let (mut path, length) =
            (vec![*places.choose(rng).unwrap()], rng.random_range(3..=side.min(6)));
        let is_dot = ["white", "black", "x", "v", "greater"].contains(&kind);
        while path.len() < if is_dot { 2 } else { length } {
            let last = path[path.len() - 1];
            let is_near = |it: &&Place| {
                it.0.abs_diff(last.0).pow(2) + it.1.abs_diff(last.1).pow(2)
                    <= if is_dot { 1 } else { 4 }
            };
            path.push(
                **Vec::from_iter(places.iter().filter(is_near).filter(|it| !path.contains(it)))
                    .choose(rng)
                    .unwrap(),
            );
        }
        let total = path.iter().map(|it| planted[it.0 * side + it.1]).sum::<u32>()
            + u32::from(rng.random_bool(0.3));
        let mut digit = || rng.random_range(1..=side);
        let (one, other, third) = (digit(), digit(), digit());
        let arguments = match kind {
            "cage" if one == 1 => spelt(&path),
            "cage" | "sum" => format!(" {total}{}", spelt(&path)),
            "whisper" => format!(" {}{}", one / 2, spelt(&path)),
            "quad" => format!(
                "{} {one} {other} {third}",
                spelt(&[(path[0].0 % (side - 1), path[0].1 % (side - 1))])
            ),
            "cell" => format!("{} {one} {other} {third}", spelt(&path[..1])),
            "sandwich" => format!(" {} {}{third}", one + other - 2, ["r", "c"][length % 2]),
            "skyscraper" => {
                let mut ends = [(other - 1, 0), (other - 1, side - 1)];
                ends.rotate_left(third % 2);
                format!(
                    " {one}{}",
                    spelt(&ends.map(|it| if length % 2 == 0 { it } else { (it.1, it.0) }))
                )
            }
            "regions" => {
                // Cells with equal digits trade regions, so the planted grid stays a solution.
                let mut letters = Vec::from_iter(places.iter().map(|it| {
                    b'a' + (it.0 / self.boxes.0 * self.boxes.0 + it.1 / self.boxes.1) as u8
                }));
                let alike =
                    Vec::from_iter((0..planted.len()).filter(|&it| planted[it] == one as u32));
                letters.swap(alike[other - 1], alike[third - 1]);
                format!(" {}", String::from_utf8(letters).unwrap())
            }
            _ if KINDS[..14].contains(&kind) => spelt(&path),
            _ => String::new(),
        };
        format!("{kind}{arguments}")
    }
}
