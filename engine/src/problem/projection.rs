//! A problem cut down to some of its items.

use foldhash::HashMap;

use super::{BuildError, Builder, Entry, ItemId, OptionId, Problem};

impl<T> Problem<T> {
    /// The problem of meeting only some items' rules. If that has no solution, this one has none.
    ///
    /// Options lose their other items and their costs. Those that are left without a primary item
    /// are dropped, and so are more copies of one than could be chosen.
    #[doc(hidden)]
    pub fn projected(&self, items: &[ItemId]) -> Result<Problem, BuildError> {
        let (matrix, mut builder) = (&self.matrix, Builder::new());
        let mut kept = vec![None; matrix.item_count()];
        for &item in items {
            let (name, bounds) = (matrix.name(item), matrix.bounds(item));
            kept[item.index()] = Some(match matrix.is_primary(item) {
                true => builder.primary_within(name, bounds.lower..=bounds.upper)?,
                false => builder.secondary(name)?,
            });
        }
        let rest = |option: OptionId| -> Vec<Entry> {
            let entries = matrix.entries(option).iter().copied();
            entries.filter(|entry| kept[entry.item.index()].is_some()).collect()
        };
        let mut copies: HashMap<Vec<Entry>, u32> = HashMap::default();
        for mut entries in matrix.options().map(rest) {
            entries.sort_unstable();
            let primary = entries.iter().filter(|entry| matrix.is_primary(entry.item));
            let most = primary.map(|entry| matrix.bounds(entry.item).upper).min().unwrap_or(0);
            let made = copies.entry(entries.clone()).or_default();
            if *made < most {
                *made += 1;
                let uses = entries.iter().filter_map(|entry| {
                    let item = kept[entry.item.index()]?;
                    Some(
                        matrix
                            .colour_name(entry.colour)
                            .map_or(item.into(), |it| item.coloured(it)),
                    )
                });
                builder.option((), uses)?;
            }
        }
        Ok(builder.build())
    }
}
