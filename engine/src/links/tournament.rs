//! The least of many priorities that keep changing, without looking at them all.

use crate::representation::Priority;

const FAN_BITS: usize = 6;
const FAN: usize = 1 << FAN_BITS;

/// Remembers the least priority of each heat of 64 players, and of each round of 64 heats.
///
/// A change costs two stores; asking for the winner replays only the heats that changed. So a
/// search on a million items does not pay for a million at each node.
#[derive(Debug)]
pub(super) struct Tournament {
    players: usize,
    heats: Tier,
    rounds: Tier,
}

#[derive(Debug)]
struct Tier {
    least: Vec<Priority>,
    stale: Vec<bool>,
}

impl Tier {
    fn new(groups: usize) -> Self {
        Self { least: vec![Priority::NONE; groups], stale: vec![true; groups] }
    }
}

impl Tournament {
    pub(super) fn new(players: usize) -> Self {
        let heats = players.div_ceil(FAN);
        Self { players, heats: Tier::new(heats), rounds: Tier::new(heats.div_ceil(FAN)) }
    }

    /// Notes that a player's priority may have changed.
    #[inline(always)]
    pub(super) fn touch(&mut self, player: usize) {
        if player < self.players {
            self.heats.stale[player >> FAN_BITS] = true;
            self.rounds.stale[player >> (2 * FAN_BITS)] = true;
        }
    }

    pub(super) fn touch_all(&mut self) {
        self.heats.stale.fill(true);
        self.rounds.stale.fill(true);
    }

    /// The least priority, or `Priority::NONE` without players.
    pub(super) fn least(&mut self, mut priority: impl FnMut(usize) -> Priority) -> Priority {
        let members = |group: usize, total: usize| group * FAN..total.min((group + 1) * FAN);
        for round in 0..self.rounds.least.len() {
            if !std::mem::take(&mut self.rounds.stale[round]) {
                continue;
            }
            let heats = members(round, self.heats.least.len());
            for heat in heats.clone() {
                if std::mem::take(&mut self.heats.stale[heat]) {
                    self.heats.least[heat] =
                        least_of(members(heat, self.players).map(&mut priority));
                }
            }
            self.rounds.least[round] = least_of(self.heats.least[heats].iter().copied());
        }
        least_of(self.rounds.least.iter().copied())
    }
}

fn least_of(priorities: impl Iterator<Item = Priority>) -> Priority {
    priorities.fold(Priority::NONE, Priority::min)
}
