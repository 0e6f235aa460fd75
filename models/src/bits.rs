//! Small sets as machine words.

use num_traits::PrimInt;

/// The places of the set bits in a word, from the lowest.
#[inline(always)]
pub(crate) fn members<W: PrimInt>(mut word: W) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let place = (!word.is_zero()).then(|| word.trailing_zeros())?;
        word = word & (word - W::one());
        Some(place)
    })
}
