//! Sets of integers, as sorted ranges.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

/// No variable's value and no sum is larger than this in size. So two of them add without an overflow.
pub(crate) const MAX_MAGNITUDE: i64 = 1_000_000_000_000_000_000;

/// Ranges that ascend and do not touch. An end at [`i64::MIN`] or [`i64::MAX`] stands for no bound.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Domain(SmallVec<[(i64, i64); 1]>);

impl Domain {
    pub(crate) fn all() -> Self {
        Self::range(i64::MIN, i64::MAX)
    }

    pub(crate) fn single(value: i64) -> Self {
        Self::range(value, value)
    }

    pub(crate) fn at_least(least: i64) -> Self {
        Self::range(least, i64::MAX)
    }

    pub(crate) fn range(least: i64, most: i64) -> Self {
        Self::of_ranges([(least, most)])
    }

    pub(crate) fn of_values(values: impl IntoIterator<Item = i64>) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_unstable();
        Self::of_ranges(values.into_iter().map(|value| (value, value)))
    }

    /// The ranges' lower ends must ascend.
    pub(crate) fn of_ranges(ranges: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut merged: SmallVec<[(i64, i64); 1]> = SmallVec::new();
        for (least, most) in ranges.into_iter().filter(|(least, most)| least <= most) {
            match merged.last_mut() {
                Some((_, end)) if least <= end.saturating_add(1) => *end = most.max(*end),
                _ => merged.push((least, most)),
            }
        }
        Self(merged)
    }

    pub(crate) fn ranges(&self) -> &[(i64, i64)] {
        &self.0
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The least value and the greatest. An empty domain gives 0 for both.
    pub(crate) fn bounds(&self) -> (i64, i64) {
        self.0.first().zip(self.0.last()).map_or((0, 0), |(first, last)| (first.0, last.1))
    }

    /// The value, if there is just one.
    pub(crate) fn value(&self) -> Option<i64> {
        if let [(least, most)] = *self.0 { (least == most).then_some(least) } else { None }
    }

    /// The number of values, up to [`usize::MAX`].
    pub(crate) fn size(&self) -> usize {
        let sizes = self.0.iter().map(|&(least, most)| u128::from(most.abs_diff(least)) + 1);
        sizes.sum::<u128>().try_into().unwrap_or(usize::MAX)
    }

    pub(crate) fn contains(&self, value: i64) -> bool {
        self.meets(value, value)
    }

    /// Whether it has any value of a range.
    pub(crate) fn meets(&self, least: i64, most: i64) -> bool {
        self.from(least).first().is_some_and(|range| range.0 <= most)
    }

    /// Whether it has every value of a range.
    pub(crate) fn covers(&self, least: i64, most: i64) -> bool {
        self.from(least).first().is_some_and(|range| range.0 <= least && most <= range.1)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = i64> + Clone {
        self.0.iter().flat_map(|&(least, most)| least..=most)
    }

    /// The parts of its ranges that lie within one.
    pub(crate) fn within(
        &self,
        least: i64,
        most: i64,
    ) -> impl Iterator<Item = RangeInclusive<i64>> {
        let met = self.from(least).iter().take_while(move |range| range.0 <= most);
        met.map(move |range| range.0.max(least)..=range.1.min(most))
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let parts = self.0.iter().flat_map(|&(least, most)| other.within(least, most));
        Self::of_ranges(parts.map(RangeInclusive::into_inner))
    }

    pub(crate) fn complement(&self) -> Self {
        let starts = self.0.iter().map(|range| range.1.checked_add(1));
        let ends = self.0.iter().map(|range| range.0.checked_sub(1));
        let gaps = [Some(i64::MIN)].into_iter().chain(starts).zip(ends.chain([Some(i64::MAX)]));
        Self::of_ranges(gaps.filter_map(|(start, end)| start.zip(end)))
    }

    /// The integers x for which `factor * x + offset` is in it. The factor must not be 0.
    pub(crate) fn preimage(&self, factor: i64, offset: i128) -> Self {
        let (sign, factor) = (i128::from(factor.signum()), i128::from(factor.unsigned_abs()));
        let range = |&(least, most): &(i64, i64)| {
            let [least, most] = [least, most].map(|end| sign * (widened(end) - offset));
            let (least, most) = (least.min(most), least.max(most));
            (narrowed(-(-least).div_euclid(factor)), narrowed(most.div_euclid(factor)))
        };
        let mut ranges = Vec::from_iter(self.0.iter().map(range));
        ranges.sort_unstable();
        Self::of_ranges(ranges)
    }

    fn from(&self, value: i64) -> &[(i64, i64)] {
        &self.0[self.0.partition_point(|range| range.1 < value)..]
    }
}

/// What stands for no bound among wide integers. It stays out of range when it is divided by a 64-bit one.
const ENDLESS: i128 = i128::MAX - (1 << 100);

fn widened(end: i64) -> i128 {
    match end {
        i64::MIN => -ENDLESS,
        i64::MAX => ENDLESS,
        end => end.into(),
    }
}

/// A wide bound as the end of a range, which is no bound if it is out of range.
pub(super) fn narrowed(bound: i128) -> i64 {
    bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}
