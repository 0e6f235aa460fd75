//! The order of decisions: the variable that has been in most conflicts of late comes first. This is
//! the exponential VSIDS of MiniSat (Eén and Sörensson, SAT 2003).
//!
//! Invariant: every variable without a value is in the heap.

const ABSENT: u32 = u32::MAX;
/// Scores are scaled down before they can overflow.
const RESCALE: f32 = 1e30;
/// What is left of a conflict's weight after the next. Both 0.9 and 0.975 were slower on hard Sudokus.
const DECAY: f32 = 0.95;

#[derive(Debug)]
pub(super) struct Activity {
    scores: Vec<f32>,
    increment: f32,
    /// A binary heap of scores with their variables, and each variable's place in it.
    heap: Vec<(f32, u32)>,
    places: Vec<u32>,
}

impl Activity {
    /// Until there are conflicts, the variables come in the order of some scores below 1.
    pub(super) fn new(scores: Vec<f32>) -> Self {
        let places = vec![ABSENT; scores.len()];
        let mut activity = Self { scores, increment: 1.0, heap: Vec::new(), places };
        (0..activity.scores.len()).for_each(|variable| activity.insert(variable));
        activity
    }

    /// Raises the scores of the variables of one conflict, and lets all earlier conflicts fade.
    pub(super) fn bump(&mut self, variables: &[u32]) {
        for &variable in variables {
            self.scores[variable as usize] += self.increment;
            if self.places[variable as usize] != ABSENT {
                self.sift_up(self.places[variable as usize] as usize, variable);
            }
        }
        self.increment /= DECAY;
        if self.increment > RESCALE {
            let all = self.scores.iter_mut().chain(self.heap.iter_mut().map(|entry| &mut entry.0));
            // The floor keeps scores from the range in which arithmetic is slow.
            all.chain([&mut self.increment]).for_each(|it| *it = it.max(1e-5) / RESCALE);
        }
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.heap.push((0.0, 0));
            self.sift_up(self.heap.len() - 1, variable as u32);
        }
    }

    pub(super) fn contains(&self, variable: usize) -> bool {
        self.places[variable] != ABSENT
    }

    pub(super) fn score(&self, variable: usize) -> f32 {
        self.scores[variable]
    }

    pub(super) fn best(&self) -> Option<usize> {
        self.heap.first().map(|&(_, variable)| variable as usize)
    }

    /// Takes the best variable out.
    pub(super) fn pop(&mut self) {
        self.places[self.heap.swap_remove(0).1 as usize] = ABSENT;
        let Some(&last) = self.heap.first() else { return };
        let mut at = 0;
        while let Some(&left) = self.heap.get(2 * at + 1) {
            let is_right = self.heap.get(2 * at + 2).is_some_and(|right| right.0 > left.0);
            let child = 2 * at + 1 + usize::from(is_right);
            if self.heap[child].0 <= last.0 {
                break;
            }
            self.put(at, self.heap[child]);
            at = child;
        }
        self.put(at, last);
    }

    fn sift_up(&mut self, mut at: usize, variable: u32) {
        let score = self.scores[variable as usize];
        while at > 0 && self.heap[(at - 1) / 2].0 < score {
            self.put(at, self.heap[(at - 1) / 2]);
            at = (at - 1) / 2;
        }
        self.put(at, (score, variable));
    }

    #[inline(always)]
    fn put(&mut self, at: usize, entry: (f32, u32)) {
        (self.heap[at], self.places[entry.1 as usize]) = (entry, at as u32);
    }
}
