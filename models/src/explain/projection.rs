//! A problem cut down to some of its items.

use foldhash::HashMap;
use quadrille_engine::{BuildError, Builder, ItemId, Problem};

/// The problem of meeting only some items' rules. If that has no solution, the whole has none.
///
/// Options lose their other items and their costs. Those that are left without a primary item are
/// dropped, and so are more copies of one than could be chosen.
pub(super) fn projected(problem: &Problem, items: &[ItemId]) -> Result<Problem, BuildError> {
    let (mut builder, mut kept) = (Builder::new(), vec![None; problem.item_count()]);
    for &item in items {
        kept[item.index()] = Some(match problem.is_primary(item) {
            true => builder.primary_within(problem.name(item), problem.bounds(item))?,
            false => builder.secondary(problem.name(item))?,
        });
    }
    let mut copies: HashMap<_, u32> = HashMap::default();
    for option in problem.options() {
        let mut uses =
            Vec::from_iter(problem.uses(option).filter(|it| kept[it.0.index()].is_some()));
        uses.sort_unstable();
        let primary = uses.iter().filter(|&&(item, _)| problem.is_primary(item));
        let most = primary.map(|&(item, _)| *problem.bounds(item).end()).min().unwrap_or(0);
        let made = copies.entry(uses.clone()).or_default();
        if *made < most {
            *made += 1;
            let uses = uses.into_iter().filter_map(|(item, colour)| {
                let item = kept[item.index()]?;
                Some(colour.map_or(item.into(), |colour| item.coloured(colour)))
            });
            builder.option((), uses)?;
        }
    }
    Ok(builder.build())
}
