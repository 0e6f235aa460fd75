//! The moves that led to each node. A node's rows do not tell which options were taken.

/// The least number of entries at which the dead ones are cleared out.
const LEAST_LIMIT: usize = 1 << 14;

/// A place in the history.
pub(super) type HistoryId = u32;

/// The link of the subtree's root, which has no moves.
pub(super) const ROOT: HistoryId = 0;

/// A move, and the link to the moves before it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PastMove {
    pub(super) before: HistoryId,
    pub(super) number: u16,
    /// While compacting: it has been copied, and `before` says where to.
    copied: bool,
}

impl PastMove {
    #[inline(always)]
    pub(super) fn new(before: HistoryId, number: u16) -> Self {
        Self { before, number, copied: false }
    }
}

#[derive(Debug, Default)]
pub(super) struct History {
    entries: Vec<PastMove>,
    spare: Vec<PastMove>,
    limit: usize,
}

impl History {
    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.entries.push(PastMove::default());
        self.limit = LEAST_LIMIT;
    }

    /// The link that the next entry will get.
    #[inline(always)]
    pub(super) fn next_link(&self) -> HistoryId {
        self.entries.len() as HistoryId
    }

    #[inline(always)]
    pub(super) fn extend(&mut self, entries: impl Iterator<Item = PastMove>) {
        self.entries.extend(entries);
    }

    /// The moves that led to a link, last first.
    pub(super) fn moves(&self, mut link: HistoryId) -> impl Iterator<Item = u16> {
        std::iter::from_fn(move || {
            let entry = (link != ROOT).then(|| self.entries[link as usize])?;
            link = entry.before;
            Some(entry.number)
        })
    }

    /// If the history has grown long, keeps only what these links lead to, and renumbers them.
    pub(super) fn tidy(&mut self, links: &mut [HistoryId]) {
        if self.entries.len() < self.limit {
            return;
        }
        let (old, new) = (&mut self.entries, &mut self.spare);
        new.clear();
        new.push(PastMove::default());
        old[ROOT as usize].copied = true;
        for link in links {
            // Each entry is copied with a link to the next copy, until one is there already.
            let (first, mut at) = (new.len(), *link as usize);
            while !old[at].copied {
                let PastMove { before, number, .. } = old[at];
                old[at] = PastMove { before: new.len() as HistoryId, number, copied: true };
                new.push(PastMove::new(new.len() as HistoryId + 1, number));
                at = before as usize;
            }
            if let Some(last) = new[first..].last_mut() {
                last.before = old[at].before;
            }
            *link = old[*link as usize].before;
        }
        std::mem::swap(old, new);
        self.limit = LEAST_LIMIT + 16 * old.len();
    }
}
