//! Digests that are the same on every machine. Checkpoints store them, so they may change only with
//! the version of that format.

use sha2::{Digest, Sha256};

use crate::problem::{Matrix, Subproblem};

#[derive(Clone, Debug, Default)]
pub(crate) struct Fingerprint(Sha256);

impl Fingerprint {
    /// All that a count depends on. Names of items and costs are left out.
    pub(crate) fn of_problem(matrix: &Matrix, subproblem: &Subproblem) -> Self {
        let mut print = Self::default();
        print.numbers(matrix.items().flat_map(|item| {
            let bounds = matrix.bounds(item);
            let upper = if matrix.is_barred(item) { 0 } else { bounds.upper };
            [bounds.lower, upper, matrix.is_primary(item).into()]
        }));
        for option in matrix.options() {
            let entries = matrix.entries(option);
            print.numbers(entries.iter().flat_map(|entry| [entry.item.0, entry.colour.0]));
        }
        print.subproblem(subproblem);
        print
    }

    pub(crate) fn subproblem(&mut self, subproblem: &Subproblem) {
        self.numbers(subproblem.forced.iter().map(|option| option.0));
        self.numbers(subproblem.forbidden.iter().map(|option| option.0));
    }

    /// Adds a list, and a mark of its end that no list holds.
    pub(crate) fn numbers(&mut self, numbers: impl IntoIterator<Item = u32>) {
        numbers
            .into_iter()
            .chain([u32::MAX])
            .for_each(|number| self.0.update(number.to_le_bytes()));
    }

    /// Adds a list of words, after its length.
    pub(crate) fn words(&mut self, words: &[u64]) {
        self.0.update((words.len() as u64).to_le_bytes());
        for words in words.chunks(1024) {
            self.0
                .update(Vec::from_iter(words.iter().map(|word| word.to_le_bytes())).as_flattened());
        }
    }

    /// Adds a line of text.
    pub(crate) fn line(&mut self, text: &str) {
        self.0.update(text);
        self.0.update("\n");
    }

    pub(crate) fn into_words(self) -> Vec<u64> {
        self.0.finalize().as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
    }

    pub(crate) fn finish(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
