//! When the memo's work is saved beside a checkpoint, read back and removed.

use std::fs;
use std::io::ErrorKind;

use super::memo_file::{self, SavedMemo};
use super::{Block, Blocks, CheckpointError, Checkpointer};
use crate::problem::Matrix;
use crate::run::{Clock, Timer};

/// Between two saves a run works for at least so many times as long as the last took.
const WORK_PER_SAVE: u32 = 20;

#[derive(Debug, Default)]
pub(super) struct MemoState {
    /// What an earlier run has left, until a memo of the same problem takes it.
    saved: Option<SavedMemo>,
    pub(super) next_save: Timer,
    pub(super) failure: Option<CheckpointError>,
}

impl Checkpointer {
    /// Looks for an earlier run's work. A checkpoint that is new has had none.
    pub(super) fn open_memo(&mut self, is_new: bool) {
        let Some(path) = self.store.as_ref().map(|store| store.memo_path()) else { return };
        self.memo.next_save = self.timer(std::time::Duration::ZERO);
        match SavedMemo::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            _ if is_new => self.remove_memo(),
            Ok(saved) => self.memo.saved = Some(saved),
            Err(_) => self.sound_alarm(&CheckpointError::NoMemo(path)),
        }
    }

    pub(super) fn take_memo(&mut self, matrix: &Matrix) -> Option<Blocks> {
        let saved = self.memo.saved.take_if(|saved| saved.is_of(matrix))?;
        let failure = CheckpointError::NoMemo(saved.path.clone());
        saved.read().inspect_err(|_| self.sound_alarm(&failure)).ok()
    }

    pub(super) fn save_memo(
        &mut self,
        matrix: &Matrix,
        blocks: &mut dyn Iterator<Item = Block<'_>>,
    ) {
        let (Some(store), started) = (&self.store, Clock::start()) else { return };
        self.memo.saved = None;
        let failure =
            store.replace(&store.memo_path(), |file| memo_file::write(file, matrix, blocks)).err();
        if let (Some(failure), None) = (&failure, &self.memo.failure) {
            self.sound_alarm(failure);
        }
        (self.memo.failure, self.memo.next_save) =
            (failure, self.timer(WORK_PER_SAVE * started.elapsed()));
    }

    pub(super) fn remove_memo(&mut self) {
        self.memo = MemoState { next_save: self.memo.next_save, ..MemoState::default() };
        self.store.iter().for_each(|store| _ = fs::remove_file(store.memo_path()));
    }
}
