//! A hash table of rows, which compares whole keys.

use super::row::RowShape;

/// An index of this length is unlikely to be in the cache, so so many keys are looked up at once.
const COLD_INDEX: usize = 1 << 16;
const WARMED: usize = 32;

/// Rows in the order of their arrival.
#[derive(Clone, Debug, Default)]
pub(super) struct Bucket {
    pub(super) rows: Vec<u64>,
    /// Open addressing; empty once sealed. An entry is 0, or has a row's number from 1 in the bits
    /// that can name a place here, and in the others some of its key's hash.
    index: Vec<u32>,
}

impl Bucket {
    pub(super) fn with_room(shape: RowShape, rows: usize) -> Self {
        let mut bucket =
            Self { rows: Vec::with_capacity(rows * shape.stride()), index: Vec::new() };
        bucket.reindex(shape, rows + rows / 2);
        bucket
    }

    pub(super) fn bytes(&self) -> usize {
        8 * self.rows.capacity() + 4 * self.index.capacity()
    }

    pub(super) fn seal(&mut self) {
        self.index = Vec::new();
        self.rows.shrink_to_fit();
    }

    /// Adds rows. Where a key is there already, the weights merge; a sum must fit.
    #[inline(always)]
    pub(super) fn merge(&mut self, shape: RowShape, rows: &[u64]) {
        let stride = shape.stride();
        let mut len = self.rows.len() / stride;
        for rows in rows.chunks(WARMED * stride) {
            if self.rows.len() + rows.len() > self.rows.capacity() {
                self.rows.reserve_exact(rows.len() + len / 4 * stride);
            }
            // An index is at most three quarters full.
            let places = (len + rows.len() / stride) * 4 / 3 + 1;
            if places > self.index.len() {
                self.reindex(shape, places);
            }
            if self.index.len() >= COLD_INDEX {
                self.warm(shape, rows);
            }
            for row in rows.chunks_exact(stride) {
                match self.probe(shape, row) {
                    Ok(start) => {
                        let own = &mut self.rows[start + shape.key..][..shape.limbs];
                        shape.merge(own, &row[shape.key..]);
                    }
                    Err((place, tag)) => {
                        len += 1;
                        self.index[place] = tag | len as u32;
                        self.rows.extend_from_slice(row);
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn weight(&self, shape: RowShape, key: &[u64]) -> Option<&[u64]> {
        let start = (!self.index.is_empty()).then(|| self.probe(shape, key).ok())??;
        Some(&self.rows[start + shape.key..][..shape.limbs])
    }

    /// A key's first place in the index, its tag, and the mask of the bits that are not a tag's.
    #[inline(always)]
    fn home(&self, shape: RowShape, key: &[u64]) -> (usize, u32, u32) {
        let (hash, mask) = ((shape.hash(key) >> 16) as u32, self.index.len() as u32 - 1);
        ((hash & mask) as usize, hash & !mask, mask)
    }

    /// Where a key's row starts, or else the key's place in the index and its tag.
    #[inline(always)]
    fn probe(&self, shape: RowShape, key: &[u64]) -> Result<usize, (usize, u32)> {
        let (mut place, tag, mask) = self.home(shape, key);
        while let entry @ 1.. = self.index[place] {
            let start = ((entry & mask) - 1) as usize * shape.stride();
            let is_key =
                || self.rows[start..][..shape.key].iter().zip(key).all(|(own, word)| own == word);
            if entry & !mask == tag && is_key() {
                return Ok(start);
            }
            place = (place + 1) & mask as usize;
        }
        Err((place, tag))
    }

    /// Reads what some rows will meet first. These reads need not wait for each other, as those of
    /// [`Self::probe`] must, so their cache misses overlap.
    #[inline(always)]
    fn warm(&self, shape: RowShape, rows: &[u64]) {
        let mut numbers = [0; WARMED];
        for (number, row) in numbers.iter_mut().zip(rows.chunks_exact(shape.stride())) {
            let (place, tag, mask) = self.home(shape, row);
            *number = std::hint::select_unpredictable(
                self.index[place] & !mask == tag,
                self.index[place] & mask,
                0,
            );
        }
        let mut all = 0;
        for number in numbers {
            all |= self.rows.get(number.saturating_sub(1) as usize * shape.stride()).unwrap_or(&0);
        }
        std::hint::black_box(all);
    }

    /// Makes an index with at least so many places.
    #[inline(never)]
    fn reindex(&mut self, shape: RowShape, places: usize) {
        self.index = vec![0; places.next_power_of_two()];
        for (number, row) in (1..).zip(self.rows.chunks_exact(shape.stride())) {
            let (mut place, tag, mask) = self.home(shape, row);
            while self.index[place] != 0 {
                place = (place + 1) & mask as usize;
            }
            self.index[place] = tag | number;
        }
    }
}
