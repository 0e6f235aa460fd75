//! The kernel on all threads and with progress, for a search that a first short try does not finish.

use std::sync::{Mutex, PoisonError};

use quadrille_engine::{BigUint, Job, LongRun, Stop};

use super::kernel::Kernel;
use crate::Table;
use crate::model::Few;
use crate::search::Campaign;

/// The looks at the limits, each after about a tenth of a millisecond, in the first try.
const FIRST_TRY: u32 = 300;

impl Kernel {
    /// Up to `wanted` solutions.
    pub(super) fn few(self, wanted: usize, campaign: &mut Campaign) -> Few<Table<u32>> {
        match self.clone().briefly(wanted, FIRST_TRY, campaign) {
            Ok(Some(solutions)) => return Few { solutions, stop: None },
            Ok(None) => {}
            Err(stop) => return Few { solutions: Vec::new(), stop: Some(stop) },
        }
        let job = Branches { kernel: self, wanted, found: Mutex::default() };
        let settings = campaign.settings_left().solution_limit(wanted as u64);
        let (total, stats) = LongRun::new().count(&job, &settings).expect("it has no checkpoint");
        campaign.add(stats);
        let mut solutions = job.found.into_inner().unwrap_or_else(PoisonError::into_inner);
        solutions.truncate(wanted);
        Few { solutions, stop: total.count.stop() }
    }

    /// Up to `wanted` solutions, unless those take more than so many looks at the limits.
    pub(super) fn briefly(
        self,
        wanted: usize,
        looks: u32,
        campaign: &mut Campaign,
    ) -> Result<Option<Vec<Table<u32>>>, Stop> {
        let (mut found, mut looks) = (Vec::new(), 0..looks);
        let outcome = self.search(wanted, &mut found, &mut |nodes| {
            campaign.spend(nodes).and(looks.next().map(drop).ok_or(Stop::NodeLimit))
        });
        outcome.map(|()| Some(found)).or_else(|_| campaign.spend(0).map(|()| None))
    }
}

struct Branches {
    kernel: Kernel,
    wanted: usize,
    found: Mutex<Vec<Table<u32>>>,
}

impl Job for Branches {
    fn name(&self) -> String {
        "the solutions of a Survo puzzle".into()
    }

    fn pieces(&self) -> u64 {
        self.kernel.branches() as u64
    }

    fn count(&self, piece: u64, spend: &dyn Fn(u64) -> Result<(), Stop>) -> Result<BigUint, Stop> {
        let mut found = Vec::new();
        let outcome =
            self.kernel
                .branch(piece as usize)
                .search(self.wanted, &mut found, &mut |nodes| spend(nodes));
        let count = found.len().into();
        self.found.lock().unwrap_or_else(PoisonError::into_inner).extend(found);
        outcome.map(|()| count)
    }
}
