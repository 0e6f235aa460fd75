//! Small problems with planted symmetries, and all their symmetries by brute force.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::problems::{Features, Spec};

/// The image of each option.
pub type Map = Vec<usize>;

/// A random problem closed under random permutations of its items and colours, with their effects on
/// its options.
pub fn symmetric(seed: u64) -> (Spec, Vec<Map>) {
    let (mut spec, rng) = (Spec::tiny(seed, Features::ALL), &mut ChaCha8Rng::seed_from_u64(seed));
    let (primary, common) = (spec.bounds.len(), spec.bounds[0]);
    spec.bounds
        .iter_mut()
        .skip(rng.random_range(0..3))
        .for_each(|bounds| *bounds = if seed.is_multiple_of(2) { common } else { (1, 1) });
    let moves: Vec<(Map, bool)> = (0..rng.random_range(1..4))
        .map(|_| {
            let mut images: Map = (0..primary + spec.secondary).collect();
            let alike = (0..primary)
                .rev()
                .take_while(|&item| spec.bounds[item] == spec.bounds[primary - 1])
                .count();
            images[primary - rng.random_range(0..=alike)..primary].shuffle(rng);
            images[primary..].shuffle(rng);
            (images, rng.random())
        })
        .collect();
    let image = |option: &[(usize, u8)], (items, swaps): &(Map, bool)| {
        let mut image: Vec<_> = option
            .iter()
            .map(|&(item, colour)| (items[item], if *swaps { (3 - colour) % 3 } else { colour }))
            .collect();
        image.sort_unstable();
        image
    };
    let mut options: BTreeSet<Vec<(usize, u8)>> = BTreeSet::new();
    for mut option in std::mem::take(&mut spec.options) {
        option.sort_unstable();
        let orbit = closure(option, |option| moves.iter().map(|map| image(option, map)).collect());
        if options.len() + orbit.len() <= 36 {
            options.extend(orbit);
        }
    }
    spec.options = options.into_iter().collect();
    spec.costs = vec![0; spec.options.len()];
    [&mut spec.forced, &mut spec.forbidden]
        .into_iter()
        .for_each(|list| list.retain(|&option| option < spec.costs.len()));
    let on_options = |map| {
        spec.options
            .iter()
            .map(|option| spec.options.binary_search(&image(option, map)).unwrap())
            .collect()
    };
    let generators = moves.iter().map(on_options).collect();
    (spec, generators)
}

pub fn closure<T: Ord + Clone>(start: T, next: impl Fn(&T) -> Vec<T>) -> BTreeSet<T> {
    let (mut all, mut waiting) = (BTreeSet::from([start.clone()]), vec![start]);
    while let Some(member) = waiting.pop() {
        waiting.extend(next(&member).into_iter().filter(|new| all.insert(new.clone())));
    }
    all
}

pub fn moved(set: &[usize], map: &Map) -> Vec<usize> {
    Vec::from_iter(set.iter().map(|&option| map[option]).collect::<BTreeSet<_>>())
}

/// A problem with symmetries that nothing in its order gives away. Some have a twin option, or a cost.
pub fn scrambled(seed: u64) -> Spec {
    let rng = &mut ChaCha8Rng::seed_from_u64(!seed);
    let mut spec = if seed.is_multiple_of(3) { structured(rng) } else { symmetric(seed).0 };
    if let Some(twin) = spec.options.choose(rng).cloned().filter(|_| rng.random_bool(0.2)) {
        spec.options.push(twin);
    }
    spec.options.shuffle(rng);
    spec.costs = vec![0; spec.options.len()];
    spec.costs.iter_mut().take(rng.random_range(0..4) / 3).for_each(|cost| *cost = 5);
    let (primary, mut items) =
        (spec.bounds.len(), Map::from_iter(0..spec.bounds.len() + spec.secondary));
    items[..primary].shuffle(rng);
    items[primary..].shuffle(rng);
    spec.bounds
        .clone()
        .into_iter()
        .zip(&items)
        .for_each(|(bounds, &item)| spec.bounds[item] = bounds);
    for (item, colour) in spec.options.iter_mut().flatten() {
        *item = items[*item];
        *colour = if *item % 2 == 0 { (3 - *colour) % 3 } else { *colour };
    }
    spec
}

/// Graphs with some degrees, matrices with some sums, Latin squares, triple systems, or two colours on a
/// ring without three alike in a row.
fn structured(rng: &mut ChaCha8Rng) -> Spec {
    let pairs = |size: usize| (0..size).flat_map(|high| (0..high).map(move |low| [low, high]));
    let edge = |low: usize, high: usize| high * (high - 1) / 2 + low;
    let plain = |items: &[usize]| Vec::from_iter(items.iter().map(|&item| (item, 0)));
    let bounds = *[(1, 1), (0, 1), (2, 2), (1, 2), (3, 3)].choose(rng).unwrap();
    let (bounds, secondary, options): (_, _, Vec<_>) = match rng.random_range(0..5) {
        0 => (vec![bounds; 6], 0, pairs(6).map(|it| plain(&it)).collect()),
        1 => (vec![bounds; 8], 0, (0..16).map(|it| plain(&[it / 4, 4 + it % 4])).collect()),
        2 => {
            let place = |it: usize| plain(&[it / 3, 9 + it % 9, 18 + it / 9 * 3 + it % 3]);
            (vec![(1, 1); 27], 0, (0..27).map(place).collect())
        }
        3 => {
            let triples = (0..7).flat_map(|c| {
                pairs(c).map(move |[a, b]| plain(&[edge(a, b), edge(a, c), edge(b, c)]))
            });
            (vec![(1, 1); 21], 0, triples.collect())
        }
        _ => {
            let size = rng.random_range(4..7);
            let window = |(start, bits): (usize, usize)| {
                let colours =
                    (0..3).map(|bit| (size + (start + bit) % size, 1 + (bits >> bit & 1) as u8));
                [(start, 0)].into_iter().chain(colours).collect()
            };
            (
                vec![(1, 1); size],
                size,
                (0..6 * size).map(|it| window((it / 6, 1 + it % 6))).collect(),
            )
        }
    };
    let mut clues =
        || Vec::from_iter((0..rng.random_range(0..5) / 4).map(|_| rng.random_range(0..15)));
    Spec { bounds, secondary, costs: Vec::new(), options, forced: clues(), forbidden: clues() }
}

/// Every symmetry, or none if the search for them is long. It places option after option.
pub fn by_brute_force(spec: &Spec) -> Option<Vec<Map>> {
    fn extend(spec: &Spec, map: &mut Map, found: &mut Vec<Map>, steps: &mut usize) -> Option<()> {
        let next = map.len();
        if next == spec.options.len() {
            if columns(spec, map) == columns(spec, &Map::from_iter(0..next)) {
                found.push(map.clone());
            }
            return (found.len() <= 6000).then_some(());
        }
        let own = |it| (spec.costs[it], spec.forced.contains(&it), spec.forbidden.contains(&it));
        let shared = |one: usize, other: usize| {
            let alike =
                spec.options[one].iter().filter(|it| spec.options[other].contains(it)).count();
            let has = |item| spec.options[other].iter().any(|it| it.0 == item);
            (alike, spec.options[one].iter().filter(|it| has(it.0)).count())
        };
        for image in 0..spec.options.len() {
            if !map.contains(&image) && own(image) == own(next) {
                *steps = steps.checked_sub(1)?;
                map.push(image);
                if (0..=next).all(|earlier| shared(earlier, next) == shared(map[earlier], image)) {
                    extend(spec, map, found, steps)?;
                }
                map.pop();
            }
        }
        Some(())
    }

    let mut found = Vec::new();
    extend(spec, &mut Map::new(), &mut found, &mut 3_000_000).map(|()| found)
}

/// The items without their names: each as its bounds, its plain options, and its options of each colour.
fn columns(spec: &Spec, map: &Map) -> Vec<impl Ord + use<>> {
    let mut uses = vec![BTreeMap::<u8, BTreeSet<usize>>::new(); spec.bounds.len() + spec.secondary];
    for (option, &image) in spec.options.iter().zip(map) {
        option
            .iter()
            .for_each(|&(item, colour)| _ = uses[item].entry(colour).or_default().insert(image));
    }
    let column = |(item, mut uses): (usize, BTreeMap<_, _>)| {
        (spec.bounds.get(item).copied(), uses.remove(&0), BTreeSet::from_iter(uses.into_values()))
    };
    let mut columns = Vec::from_iter(uses.into_iter().enumerate().map(column));
    columns.sort();
    columns
}
