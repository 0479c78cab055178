//! Locators nominate elements. Their record of hits and misses decides the order they are asked in.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// In the order of trust that a new locator starts with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LocatorKind {
    TestId,
    Link,
    Label,
    Role,
    Placeholder,
    Alt,
    Title,
    Text,
    Css,
}

impl LocatorKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::TestId => "test id",
            Self::Link => "link",
            Self::Label => "label",
            Self::Role => "role",
            Self::Placeholder => "placeholder",
            Self::Alt => "alt",
            Self::Title => "title",
            Self::Text => "text",
            Self::Css => "css",
        }
    }
}

/// A person's say over a locator's rank.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "snake_case")]
pub enum LocatorState {
    Pinned,
    #[default]
    Ranked,
    Disabled,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Locator {
    pub kind: LocatorKind,
    /// For `role`, the role, a space and the name: `button Save`.
    pub value: String,
    #[serde(default)]
    pub state: LocatorState,
}

impl Locator {
    pub fn new(kind: LocatorKind, value: impl Into<String>) -> Self {
        Self {
            kind,
            value: value.into(),
            state: LocatorState::Ranked,
        }
    }
}

/// How one locator of one step has fared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct LocatorRecord {
    pub step_id: u32,
    pub kind: LocatorKind,
    pub value: String,
    pub hits: u32,
    pub misses: u32,
    /// Misses since the last hit.
    pub missed_in_a_row: u32,
    /// Milliseconds since the Unix epoch.
    pub last_hit_at: Option<i64>,
}

impl LocatorRecord {
    pub fn is_for(&self, step_id: u32, locator: &Locator) -> bool {
        self.step_id == step_id && self.kind == locator.kind && self.value == locator.value
    }
}

/// A step's locators, best first, with the disabled ones last.
///
/// Recent misses count before the long record, so that a locator which a redesign broke drops at once.
pub fn rank<'a>(
    step_id: u32,
    locators: &'a [Locator],
    records: &[LocatorRecord],
) -> Vec<&'a Locator> {
    let mut ranked: Vec<_> = locators.iter().collect();
    ranked.sort_by_key(|locator| {
        let record = records
            .iter()
            .find(|record| record.is_for(step_id, locator));
        let (streak, missed_percent) = record.map_or((0, 0), |r| {
            (
                r.missed_in_a_row.min(3),
                100 * r.misses / (r.hits + r.misses).max(1),
            )
        });
        (locator.state, streak, missed_percent, locator.kind)
    });
    ranked
}

#[cfg(test)]
mod tests {
    use super::*;
    use LocatorKind::{Css, Role, TestId};

    fn order(locators: &[Locator], records: &[(LocatorKind, u32, u32, u32)]) -> Vec<LocatorKind> {
        let record = |&(kind, hits, misses, missed_in_a_row)| LocatorRecord {
            step_id: 1,
            kind,
            value: "x".into(),
            hits,
            misses,
            missed_in_a_row,
            last_hit_at: None,
        };
        rank(1, locators, &records.iter().map(record).collect::<Vec<_>>())
            .iter()
            .map(|l| l.kind)
            .collect()
    }

    #[test]
    fn the_record_outranks_the_kind_and_a_pin_outranks_the_record() {
        let mut locators = [Css, Role, TestId].map(|kind| Locator::new(kind, "x"));
        assert_eq!(order(&locators, &[]), [TestId, Role, Css]);
        assert_eq!(
            order(&locators, &[(TestId, 500, 1, 1), (Role, 9, 3, 0)]),
            [Css, Role, TestId]
        );
        locators[2].state = LocatorState::Pinned;
        locators[0].state = LocatorState::Disabled;
        assert_eq!(
            order(&locators, &[(TestId, 500, 1, 1)]),
            [TestId, Role, Css]
        );
    }
}
