//! What an explanation holds.

use quadrille_engine::{Stop, Verdict};
use serde::Serialize;

/// A verdict with its reasons. It serialises to the `explanation` object of the JSON output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Explanation {
    #[serde(skip)]
    pub(super) verdict: Verdict<()>,
    #[serde(skip)]
    pub(super) stop: Option<Stop>,
    #[serde(skip)]
    pub(super) has_clues: bool,
    /// Whether the clues are the constraints of a model.
    #[serde(skip)]
    pub(super) has_only_rules: bool,
    #[serde(rename = "complete")]
    pub(super) is_complete: bool,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) contradiction: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) clash: Option<Clash>,
    /// The forced moves that lead to the dead end or the balance.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) steps: Vec<ForcedMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) dead_end: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) balance: Option<NamedBalance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) weighting: Option<NamedWeighting>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) clashing_clues: Option<Subset<Clue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) clashing_items: Option<Subset<String>>,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) spare_clues: Option<Vec<Clue>>,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) differences: Option<Differences>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) common: Option<Vec<Clue>>,
    /// Clues that each leave one solution; or where there are none, some that do together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) single_clues: Option<Vec<Clue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) added_clues: Option<Subset<Clue>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(super) struct Clue {
    pub(super) text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cell: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) number: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) force: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) forbid: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rule: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) variable: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) value: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Subset<T> {
    pub(super) members: Vec<T>,
    /// Whether each member has been shown to be needed.
    #[serde(rename = "minimal")]
    pub(super) is_minimal: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Clash {
    pub(super) options: Vec<String>,
    pub(super) item: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct ForcedMove {
    pub(super) item: String,
    pub(super) option: String,
    #[serde(skip)]
    pub(super) is_last: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct NamedBalance {
    pub(super) groups: Vec<ItemGroup>,
    pub(super) need: String,
    pub(super) room: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct NamedWeighting {
    pub(super) groups: Vec<ItemGroup>,
    pub(super) need: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) modulus: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct ItemGroup {
    pub(super) weight: i64,
    #[serde(skip)]
    pub(super) kind: Option<String>,
    pub(super) items: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Differences {
    /// The solutions that were seen, and whether there are no more.
    pub(super) solutions: String,
    #[serde(rename = "all_solutions")]
    pub(super) counts_all: bool,
    pub(super) places: Vec<String>,
    #[serde(rename = "all_places")]
    pub(super) lists_all: bool,
    #[serde(skip)]
    pub(super) are_cells: bool,
}

impl Explanation {
    pub(super) fn new() -> Self {
        Self {
            verdict: Verdict::Unknown(Stop::Cancelled),
            stop: None,
            has_clues: false,
            has_only_rules: false,
            is_complete: true,
            contradiction: None,
            clash: None,
            steps: Vec::new(),
            dead_end: None,
            balance: None,
            weighting: None,
            clashing_clues: None,
            clashing_items: None,
            spare_clues: None,
            differences: None,
            common: None,
            single_clues: None,
            added_clues: None,
        }
    }

    /// Whether there is no solution, one or more.
    pub fn verdict(&self) -> &Verdict<()> {
        &self.verdict
    }

    /// The limit of the settings that cut it short, if one did. What it says is still true.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// Whether the search for reasons came to its end. It may also stop at a limit of its own.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Whether it says why there is no solution.
    pub(super) fn has_reason(&self) -> bool {
        self.contradiction.is_some()
            || self.clash.is_some()
            || self.dead_end.is_some()
            || self.balance.is_some()
            || self.weighting.is_some()
            || self.clashing_clues.is_some()
            || self.clashing_items.is_some()
    }
}
