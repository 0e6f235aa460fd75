//! Problems to test with: random ones from a seed, and families with known counts.

use std::fmt::Write;

use proptest::test_runner::{Config, RngSeed};
use quadrille_engine::{OptionId, Problem, Settings, Solver, Subproblem, formats};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom, index};
use rand::{RngExt, SeedableRng};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}

pub fn parse(text: &str) -> Problem {
    formats::read_dlx(text.as_bytes()).unwrap()
}

/// A problem as plain data. Items are numbered, the primary ones first.
#[derive(Clone, Debug)]
pub struct Spec {
    pub bounds: Vec<(u32, u32)>,
    pub secondary: usize,
    /// Each use is an item and a colour, with 0 for none.
    pub options: Vec<Vec<(usize, u8)>>,
    pub costs: Vec<i64>,
    pub forced: Vec<usize>,
    pub forbidden: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Features {
    pub colours: bool,
    pub bounds: bool,
    pub clues: bool,
}

impl Features {
    pub const ALL: Self = Self { colours: true, bounds: true, clues: true };
}

impl Spec {
    /// Few enough options to try every subset, with every oddity that a problem may have.
    pub fn tiny(seed: u64, features: Features) -> Self {
        Self::random(seed, features, 1)
    }

    /// The same oddities, in a tree that is deep enough for restarts and for sharing out.
    pub fn small(seed: u64) -> Self {
        Self::random(seed, Features::ALL, 3)
    }

    fn random(seed: u64, features: Features, scale: usize) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (primary, secondary) = (rng.random_range(scale..3 + 3 * scale), rng.random_range(0..4));
        let bounded =
            if features.bounds { *[0.1, 0.5, 0.5, 0.9].choose(rng).unwrap() } else { 0.0 };
        let mut spec = Self::empty(rng, primary, secondary, bounded);
        for _ in 0..rng.random_range(10 * (scale - 1)..13 * scale) {
            let mut items: Vec<usize> = (0..primary + secondary).collect();
            items.shuffle(rng);
            items.truncate(rng.random_range(1..4));
            spec.add(rng, items, features);
        }
        spec.with_clues(rng, features)
    }

    /// The union of several planted solutions: up to some thousands of options and hundreds of
    /// items, so that masks span many words.
    pub fn planted(seed: u64, features: Features) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let shapes = [
            (9, 2, 6),
            (14, 3, 14),
            (20, 5, 60),
            (24, 8, 300),
            (18, 6, 500),
            (80, 8, 14),
            (150, 5, 4),
            (600, 30, 4),
        ];
        let &(primary, length, plantings) = shapes.choose(rng).unwrap();
        let secondary = if rng.random_bool(0.8) { rng.random_range(0..12) } else { 90 };
        let bounded =
            if features.bounds && rng.random_bool(0.5) { 2.0 / primary as f64 } else { 0.0 };
        let mut spec = Self::empty(rng, primary, secondary, bounded);
        for _ in 0..rng.random_range(plantings / 2..=plantings) {
            let mut items: Vec<usize> = (0..primary).collect();
            items.shuffle(rng);
            for part in items.chunks(length) {
                let wanted = (secondary / 30 + usize::from(rng.random_bool(0.3))).min(secondary);
                let extra =
                    index::sample(rng, secondary, wanted).into_iter().map(|item| primary + item);
                spec.add(rng, part.iter().copied().chain(extra).collect(), features);
            }
        }
        // Small options let the plantings mix.
        for _ in 0..primary.min(30) {
            let item = rng.random_range(0..primary);
            spec.add(rng, vec![item], features);
        }
        spec.with_clues(rng, features)
    }

    /// Tables of colours for a few variables each, and sums that tie some of their rows together. Such
    /// problems have few solutions, and take many conflicts.
    pub fn tables(seed: u64) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (variables, sums) = (rng.random_range(6..16), rng.random_range(0..4));
        let tables = variables * rng.random_range(4..9) / 4;
        let mut spec = Self::empty(rng, tables + sums, variables, 0.0);
        for sum in &mut spec.bounds[tables..] {
            let lower = rng.random_range(0..5);
            *sum = (lower, lower + *[0, 1, 2, 50].choose(rng).unwrap() + u32::from(lower == 0));
        }
        for table in 0..tables {
            let scope = index::sample(rng, variables, 3).into_vec();
            for row in (0..8).filter(|_| rng.random_bool(0.8)).collect::<Vec<u8>>() {
                let colour = |(bit, variable)| (tables + sums + variable, 1 + (row >> bit & 1));
                let counted = (tables..tables + sums).filter(|_| rng.random_bool(0.2));
                let plain = [table].into_iter().chain(counted).map(|item| (item, 0));
                spec.options.push(plain.chain(scope.iter().enumerate().map(colour)).collect());
                spec.costs.push(0);
            }
        }
        spec.with_clues(rng, Features::ALL)
    }

    /// Small groups of items that hang together as a tree, so that choices cut the rest into components.
    pub fn tree_like(seed: u64) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let groups = rng.random_range(4..10);
        let mut spec = Self::empty(rng, groups, groups, 0.3);
        let parents = Vec::from_iter((0..groups).map(|own| rng.random_range(0..own.max(1))));
        for group in 0..groups {
            let children = (group + 1..groups).filter(|&it| parents[it] == group);
            let links = Vec::from_iter(children.chain([group]).map(|it| groups + it));
            for _ in 0..rng.random_range(2..5) {
                let mut items = vec![group];
                items.extend(links.iter().filter(|_| rng.random_bool(0.4)));
                items.extend((group > 0 && rng.random_bool(0.15)).then_some(parents[group]));
                spec.add(rng, items, Features::ALL);
            }
        }
        spec.with_clues(rng, Features::ALL)
    }

    fn empty(rng: &mut ChaCha8Rng, primary: usize, secondary: usize, bounded: f64) -> Self {
        let mut bound = |_| match rng.random_bool(bounded) {
            true => *[(0, 1), (0, 2), (1, 2), (2, 2), (1, 3), (2, 3), (3, 3)].choose(rng).unwrap(),
            false => (1, 1),
        };
        let bounds = (0..primary).map(&mut bound).collect();
        Self {
            bounds,
            secondary,
            options: vec![],
            costs: vec![],
            forced: vec![],
            forbidden: vec![],
        }
    }

    fn add(&mut self, rng: &mut ChaCha8Rng, items: Vec<usize>, features: Features) {
        let mut colour = |item| {
            if features.colours && item >= self.bounds.len() { rng.random_range(0..3) } else { 0 }
        };
        self.options.push(items.into_iter().map(|item| (item, colour(item))).collect());
        self.costs.push(0);
    }

    fn with_clues(mut self, rng: &mut ChaCha8Rng, features: Features) -> Self {
        if features.clues && !self.options.is_empty() && rng.random_bool(0.4) {
            let (forced, forbidden) = (rng.random_range(0..3), rng.random_range(0..3));
            self.forced = (0..forced).map(|_| rng.random_range(0..self.options.len())).collect();
            self.forbidden =
                (0..forbidden).map(|_| rng.random_range(0..self.options.len())).collect();
        }
        self
    }

    /// This problem beside another, with which it shares no item.
    pub fn beside(mut self, other: Self) -> Self {
        let (own, others) = (self.bounds.len(), other.bounds.len());
        for (item, _) in self.options.iter_mut().flatten().filter(|(item, _)| *item >= own) {
            *item += others;
        }
        let shift =
            |(item, colour)| (item + own + if item < others { 0 } else { self.secondary }, colour);
        self.options.extend(
            other.options.into_iter().map(|option| option.into_iter().map(shift).collect()),
        );
        self.bounds.extend(other.bounds);
        self.costs.extend(other.costs);
        Self { secondary: self.secondary + other.secondary, ..self }
    }

    pub fn solver(&self, settings: Settings) -> Solver {
        let mut solver = Solver::with_settings(&self.problem(), settings);
        solver.restrict(&self.subproblem()).unwrap();
        solver
    }

    /// Costs with many ties, with both signs, with a common factor, or too large for a float.
    pub fn with_costs(mut self, seed: u64) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(!seed);
        let ranges = [
            (0, 2, 1),
            (1, 100, 1),
            (-50, 50, 1),
            (-9, 0, 7),
            (-(1 << 40), 1 << 40, 1),
            ((1 << 50) - 9, 1 << 50, 1),
        ];
        let &(low, high, unit) = ranges.choose(rng).unwrap();
        self.costs.fill_with(|| unit * rng.random_range(low..=high));
        self
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for (item, (lower, upper)) in self.bounds.iter().enumerate() {
            write!(text, "{lower}:{upper}|i{item} ").unwrap();
        }
        text += "|";
        (0..self.secondary)
            .for_each(|item| write!(text, " i{}", self.bounds.len() + item).unwrap());
        for (option, cost) in self.options.iter().zip(&self.costs) {
            text += "\n";
            for &(item, colour) in option {
                write!(text, "i{item}{} ", ["", ":red", ":blue"][usize::from(colour)]).unwrap();
            }
            write!(text, "|{cost}").unwrap();
        }
        text
    }

    pub fn problem(&self) -> Problem {
        parse(&self.text())
    }

    pub fn subproblem(&self) -> Subproblem {
        let ids = |indices: &[usize]| {
            indices.iter().map(|&index| OptionId::new(index as u32)).collect::<Vec<_>>()
        };
        Subproblem::new().force(ids(&self.forced)).forbid(ids(&self.forbidden))
    }
}

pub fn queens(size: usize) -> Problem {
    let names = |kind: char, count: usize| {
        (0..count).map(|place| format!("{kind}{place} ")).collect::<String>()
    };
    let mut text = format!(
        "{}{}| {}{}\n",
        names('r', size),
        names('c', size),
        names('a', 2 * size),
        names('b', 2 * size)
    );
    for (row, column) in (0..size * size).map(|square| (square / size, square % size)) {
        writeln!(text, "r{row} c{column} a{} b{}", row + column, row + size - column).unwrap();
    }
    parse(&text)
}

/// The graphs on labelled vertices in which each vertex has a degree within `bounds`, such as `3`.
pub fn graphs(vertices: usize, bounds: &str) -> Problem {
    let mut text: String = (0..vertices).map(|vertex| format!("{bounds}|v{vertex} ")).collect();
    for high in 0..vertices {
        (0..high).for_each(|low| write!(text, "\nv{low} v{high}").unwrap());
    }
    parse(&text)
}

/// Dominoes on a rectangle without some cells, with its items and options in a random order.
pub fn dominoes(rows: usize, columns: usize, holes: &[usize]) -> Problem {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let mut cells: Vec<usize> = (0..rows * columns).filter(|cell| !holes.contains(cell)).collect();
    let mut options: Vec<String> = Vec::new();
    for &cell in &cells {
        let next = [((cell + 1) % columns > 0).then_some(cell + 1), Some(cell + columns)];
        let next = next.into_iter().flatten().filter(|next| cells.binary_search(next).is_ok());
        options.extend(next.map(|next| format!("\nc{cell} c{next}")));
    }
    cells.shuffle(rng);
    options.shuffle(rng);
    parse(&cells.iter().map(|cell| format!("c{cell} ")).chain(options).collect::<String>())
}

/// The partitions of a set.
pub fn partitions(size: usize) -> Problem {
    let line = |set: usize| {
        (0..size)
            .filter(|bit| set >> bit & 1 == 1)
            .map(|bit| format!("e{bit} "))
            .collect::<String>()
    };
    parse(
        &(1..=1 << size)
            .map(|set| line(if set == 1 { usize::MAX } else { set - 1 }) + "\n")
            .collect::<String>(),
    )
}

/// Three colours for the vertices of a random graph, which has too many edges for that.
pub fn colouring(vertices: usize) -> Problem {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let edges =
        Vec::from_iter((0..vertices * 5 / 2).map(|_| index::sample(rng, vertices, 2).into_vec()));
    let mut text = String::from_iter((0..vertices).map(|vertex| format!("v{vertex} "))) + "|";
    text.extend((0..3 * edges.len()).map(|item| format!(" e{item}")));
    for (vertex, colour) in (0..3 * vertices).map(|option| (option / 3, option % 3)) {
        text += &format!("\nv{vertex}");
        let own = edges.iter().enumerate().filter(|(_, ends)| ends.contains(&vertex));
        text.extend(own.map(|(edge, _)| format!(" e{}", 3 * edge + colour)));
    }
    parse(&text)
}

/// Three colours for the vertices of a random tree. An option costs the number of its colour.
pub fn coloured_tree(vertices: usize) -> Problem {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let parents = Vec::from_iter((0..vertices).map(|own| rng.random_range(0..own.max(1))));
    let mut text = String::from_iter((0..vertices).map(|vertex| format!("v{vertex} "))) + "|";
    text.extend((3..3 * vertices).map(|item| format!(" e{item}")));
    for (vertex, colour) in (0..3 * vertices).map(|option| (option / 3, option % 3)) {
        let edges = (1..vertices).filter(|&child| child == vertex || parents[child] == vertex);
        let items = String::from_iter(edges.map(|edge| format!(" e{}", 3 * edge + colour)));
        write!(text, "\nv{vertex}{items} |{colour}").unwrap();
    }
    parse(&text)
}
