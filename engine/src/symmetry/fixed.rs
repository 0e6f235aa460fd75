//! The solutions that one symmetry maps to themselves, as a problem whose options are its cycles.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::Permutation;
use crate::problem::{Bounds, ColourId, Derived, Entry, ItemId, Matrix};
use crate::reduction::Residual;

/// A cycle's use of an item, and how many covers that is.
type JointUse = (Entry, u32);

/// The symmetry keeps the residual.
pub(crate) fn fixed_problem(
    matrix: &Matrix,
    residual: &Residual,
    symmetry: &Permutation,
) -> Matrix {
    let counts = &residual.counts;
    let cycles = cycles(matrix, residual, symmetry);
    let mut derived = Derived::default();
    let mut items = Vec::new();
    for item in matrix.items() {
        let bounds = Bounds { lower: counts.need(item), upper: counts.room(item).max(1) };
        items.push(if matrix.is_primary(item) {
            derived.primary(bounds)
        } else {
            derived.secondary()
        });
    }

    let mut totals = vec![0_u64; matrix.item_count()];
    let mut heavy: BTreeMap<(ItemId, u32), u32> = BTreeMap::new();
    for &(Entry { item, .. }, covers) in cycles.iter().flatten() {
        totals[item.index()] += u64::from(covers);
        if covers > 1 {
            *heavy.entry((item, covers)).or_default() += 1;
        }
    }
    heavy.retain(|&(item, _), _| {
        counts.need(item) > 0 || totals[item.index()] > counts.room(item).into()
    });
    let stand_in = |((item, covers), cycles): ((ItemId, u32), u32)| {
        let most = cycles.min(counts.room(item) / covers);
        ((item, covers), multiplier(&mut derived, items[item.index()], covers, most))
    };
    let stand_ins: BTreeMap<_, _> = heavy.into_iter().map(stand_in).collect();
    for cycle in cycles {
        derived.option(cycle.into_iter().map(|(Entry { item, colour }, covers)| {
            (*stand_ins.get(&(item, covers)).unwrap_or(&items[item.index()]), colour)
        }));
    }
    derived.build()
}

/// The cycles of live options that can be chosen together.
fn cycles(
    matrix: &Matrix,
    Residual { live, counts, .. }: &Residual,
    symmetry: &Permutation,
) -> Vec<Vec<JointUse>> {
    let (mut seen, mut entries) = (FixedBitSet::with_capacity(matrix.option_count()), Vec::new());
    let joint_use = |same: &[Entry]| match (same[0], same.len() as u32) {
        (entry, covers) if matrix.is_primary(entry.item) => {
            (covers <= counts.room(entry.item)).then_some((entry, covers))
        }
        (entry, 1) => Some((entry, 1)),
        (entry, _) => (entry.colour != ColourId::NONE && same.iter().all(|&other| other == entry))
            .then_some((entry, 1)),
    };
    let cycle = |mut option: crate::OptionId| {
        entries.clear();
        while !seen.put(option.index()) {
            entries.extend_from_slice(matrix.entries(option));
            option = symmetry.image(option);
        }
        entries.sort_unstable();
        let uses: Option<Vec<JointUse>> =
            entries.chunk_by(|one, other| one.item == other.item).map(joint_use).collect();
        uses.filter(|uses| !uses.is_empty())
    };
    live.iter().copied().filter_map(cycle).collect()
}

/// Declares an item that can be covered up to `most` times, and each time makes `covers` covers of
/// `target`, in exactly one way. An option itself cannot cover an item twice.
///
/// The new item needs exactly `most` covers, and has so many slots. A slot is either idle, which
/// gives the item a cover, or has each of its shares cover the target. The idle slots come last.
fn multiplier(derived: &mut Derived, target: ItemId, covers: u32, most: u32) -> ItemId {
    let plain = |item: ItemId| (item, ColourId::NONE);
    let stand_in = derived.primary(Bounds { lower: most, upper: most });
    let mut after_idle = None;
    for _ in 0..most {
        let shares: Vec<ItemId> = (0..covers).map(|_| derived.primary(Bounds::ONCE)).collect();
        for &share in &shares {
            derived.option([share, target].into_iter().chain(after_idle.take()).map(plain));
        }
        let idle = *after_idle.insert(derived.secondary());
        derived.option(shares.into_iter().chain([stand_in, idle]).map(plain));
    }
    stand_in
}
