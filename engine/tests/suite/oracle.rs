//! Slow and plain ways to solve a problem, which share nothing with the engine.

use dlx::choose::{mrv_chooser, no_tiebreak, prefer_any};

use crate::problems::Spec;

/// Solutions as sorted lists of option indices, in sorted order.
pub type Solutions = Vec<Vec<usize>>;

fn has_primary(spec: &Spec, option: usize) -> bool {
    spec.options[option].iter().any(|&(item, _)| item < spec.bounds.len())
}

fn is_solution(spec: &Spec, chosen: &[usize]) -> bool {
    // For each item: its uses, and the colour that they all have, or 0.
    let mut uses = vec![(0, 0); spec.bounds.len() + spec.secondary];
    for &(item, colour) in chosen.iter().flat_map(|&option| &spec.options[option]) {
        let (count, common) = uses[item];
        uses[item] = (count + 1, if count == 0 || common == colour { colour } else { 0 });
    }
    let is_met = |(item, &(count, colour)): (usize, &(u32, u8))| match spec.bounds.get(item) {
        Some(&(lower, upper)) => (lower..=upper).contains(&count),
        None => count <= 1 || colour != 0,
    };
    uses.iter().enumerate().all(is_met)
        && chosen
            .iter()
            .all(|&option| has_primary(spec, option) && !spec.forbidden.contains(&option))
        && spec.forced.iter().all(|option| chosen.contains(option))
}

/// Tries every subset of the options against the definition.
pub fn by_subsets(spec: &Spec) -> Solutions {
    let subset = |bits: u32| {
        (0..spec.options.len()).filter(|option| bits >> option & 1 == 1).collect::<Vec<_>>()
    };
    let mut solutions: Solutions = (0..1 << spec.options.len())
        .map(subset)
        .filter(|chosen| is_solution(spec, chosen))
        .collect();
    solutions.sort();
    solutions
}

/// Takes or leaves each option, in the order of their lowest items, or gives up after some steps.
pub fn by_backtracking(spec: &Spec) -> Option<Solutions> {
    fn extend(
        spec: &Spec,
        mut live: &[usize],
        chosen: &mut Vec<usize>,
        steps: &mut usize,
        found: &mut Solutions,
    ) -> Option<()> {
        let primary = spec.bounds.len();
        let tally = |mut covers: Vec<u32>, options: &[usize]| {
            for &option in options {
                spec.options[option].iter().for_each(|&(item, _)| covers[item] += 1);
            }
            covers
        };
        let covers = tally(vec![0; primary + spec.secondary], chosen);
        let mut reach = tally(covers.clone(), live);
        let is_short =
            |reach: &[u32], item: usize| item < primary && reach[item] < spec.bounds[item].0;
        let mut is_dead = (0..primary).any(|item| is_short(&reach, item));
        loop {
            *steps = steps.checked_sub(1 + live.len())?;
            if is_dead {
                return Some(());
            }
            let Some((&option, rest)) = live.split_first() else { break };
            // For each item that the option uses up, the colour in which others may still have it.
            let mut taken = vec![None; covers.len()];
            for &(item, colour) in &spec.options[option] {
                let is_full = item >= primary || covers[item] + 1 >= spec.bounds[item].1;
                taken[item] = is_full.then_some(colour);
                reach[item] -= 1;
                is_dead |= is_short(&reach, item);
            }
            let fits = |&(item, colour): &(usize, u8)| {
                taken[item].is_none_or(|it| it == colour && it != 0)
            };
            let compatible =
                rest.iter().copied().filter(|&other| spec.options[other].iter().all(fits));
            chosen.push(option);
            extend(spec, &Vec::from_iter(compatible), chosen, steps, found)?;
            chosen.pop();
            live = rest;
        }
        let mut solution = chosen.clone();
        solution.sort_unstable();
        found.extend(is_solution(spec, &solution).then_some(solution));
        Some(())
    }

    let mut live = Vec::from_iter((0..spec.options.len()).filter(|&it| has_primary(spec, it)));
    live.sort_by_key(|&option| spec.options[option].iter().map(|&(item, _)| item).min());
    let mut found = Vec::new();
    extend(spec, &live, &mut Vec::new(), &mut 6_000_000, &mut found)?;
    found.sort();
    Some(found)
}

/// The `dlx` crate, for a problem without multiplicities or clues; none past `most` solutions.
pub fn by_dlx(spec: &Spec, most: usize) -> Option<Solutions> {
    let kept: Vec<usize> =
        (0..spec.options.len()).filter(|&option| has_primary(spec, option)).collect();
    let uses = |&option: &usize| {
        spec.options[option]
            .iter()
            .map(|&(item, colour)| (item as u32, i32::from(colour)))
            .collect()
    };
    let options: Vec<Vec<(u32, i32)>> = kept.iter().map(uses).collect();
    let mut problem = dlx::c::make_problem(
        spec.bounds.len() as u32,
        spec.secondary as u32,
        &options,
        dlx::OptOrder::Seq,
    );
    let mut solver = dlx::Solver::new(&mut problem);
    let mut chooser = mrv_chooser(prefer_any(), no_tiebreak());
    let mut found = Vec::new();
    while solver.next_solution(&mut chooser) {
        let mut solution: Vec<usize> =
            solver.fmt_solution().iter().map(|&index| kept[index as usize]).collect();
        solution.sort_unstable();
        found.push(solution);
        if found.len() > most {
            return None;
        }
    }
    found.sort();
    Some(found)
}
