//! What a search expects of a subtree, from those with about as many options that it has finished.

use std::ops::{Index, IndexMut};

/// The samples over which a mean forgets.
const MEMORY: f32 = 32.0;

/// The mean of the latest samples, or zero before the first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mean {
    value: f32,
    samples: f32,
}

impl Mean {
    pub(super) fn add(&mut self, sample: f32) {
        self.samples = (self.samples + 1.0).min(MEMORY);
        self.value += (sample - self.value) / self.samples;
    }

    pub(super) fn value(self) -> f32 {
        self.value
    }
}

/// A value for each number of live options, shared within a class: four classes to a doubling.
#[derive(Debug)]
pub(super) struct ByClass<T>([T; 128]);

impl<T: Copy + Default> Default for ByClass<T> {
    fn default() -> Self {
        Self([T::default(); 128])
    }
}

impl<T> Index<usize> for ByClass<T> {
    type Output = T;

    fn index(&self, live: usize) -> &T {
        &self.0[class(live)]
    }
}

impl<T> IndexMut<usize> for ByClass<T> {
    fn index_mut(&mut self, live: usize) -> &mut T {
        &mut self.0[class(live)]
    }
}

fn class(live: usize) -> usize {
    let below = live.max(5) - 1;
    let octave = below.ilog2() as usize;
    4 * octave + (below >> (octave - 2) & 3)
}
