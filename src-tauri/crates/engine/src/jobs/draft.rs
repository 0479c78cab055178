//! The steps of a task that has not been saved yet.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use waymark_route::syntax::quote;
use waymark_route::words::clip;
use waymark_route::{Action, BrowserSetup, Effect, Input, Route, Stakes, Step};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    /// Where it starts.
    pub url: String,
    pub steps: Vec<Step>,
    pub last_id: u32,
    /// By step id: the address that the step left the tab at.
    pub addresses: HashMap<u32, String>,
    /// By step id: why its control could not be found again even on the same page.
    pub doubts: HashMap<u32, String>,
    /// A risky line that was about to be sent, and is not known to have worked.
    pub in_doubt: Option<String>,
    pub declared: Vec<Input>,
    pub browser: BrowserSetup,
    /// By the id of its `each`: the row that a loop is learned on.
    pub rows: HashMap<u32, LearnedRow>,
    /// The ids of the steps whose blocks did not apply.
    pub unentered: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LearnedRow {
    pub key: String,
    pub version: String,
    /// The keys of the rows beside it.
    pub others: Vec<String>,
    pub address: String,
    /// Under which it counts as done, if its loop takes only new rows.
    pub scope: Option<String>,
}

impl Draft {
    /// A sentence with a space in front, or nothing.
    pub fn doubt(&self) -> String {
        self.in_doubt
            .as_ref()
            .map(|line| {
                format!(
                    " {} was sent, and may have taken effect.",
                    quote(&clip(line, 100))
                )
            })
            .unwrap_or_default()
    }
    pub fn route(&self) -> Route {
        Route {
            url: self.url.clone(),
            declared: self.declared.clone(),
            steps: self.steps.clone(),
            browser: self.browser.clone(),
            ..Route::default()
        }
    }
    /// The way to where the draft ends: an address, and the steps to do there. None of them changes data.
    pub fn way_back(&self) -> (Option<&String>, Vec<&Step>) {
        let was_done = |step: &Step| self.addresses.contains_key(&step.id);
        let last = self.steps.iter().rposition(|step| {
            was_done(step) && (step.opens_a_page() || step.stakes() > Stakes::Reads)
        });
        let rest = self.steps[last.map_or(0, |at| at + 1)..]
            .iter()
            .filter(|step| was_done(step) && !step.action.observes());
        (
            last.and_then(|at| self.addresses.get(&self.steps[at].id)),
            rest.collect(),
        )
    }

    /// Takes out a link that was followed and left again at once, and returns its step.
    pub fn take_detour(&mut self) -> Option<Step> {
        let [.., there, back] = self.steps.as_slice() else {
            return None;
        };
        let only_opened = there.action == Action::Click
            && matches!(there.check.first(), Some(Effect::Address { .. }))
            && there.stakes() == Stakes::Reads;
        // Going back may empty a form, and a later step may count on that.
        let follows_typing = self
            .steps
            .iter()
            .rev()
            .skip(2)
            .take_while(|step| !step.opens_a_page())
            .any(|step| !step.action.observes());
        (back.action == Action::Back && only_opened && !follows_typing)
            .then(|| self.steps.pop().and(self.steps.pop()))?
    }

    pub fn weaknesses(&self) -> Vec<String> {
        let weak = self.steps.iter().zip(1..).filter_map(|(step, number)| {
            let doubt = self
                .doubts
                .get(&step.id)
                .map(|doubt| format!("it may not be found again: {doubt}"));
            Some(format!(
                "weak: step {number} {}: {}",
                quote(&clip(&step.intent, 60)),
                doubt.or_else(|| step.weakness())?
            ))
        });
        let mut weak: Vec<_> = weak.collect();
        if weak.len() > 8 {
            let more = weak.split_off(8).len();
            weak.push(format!("+{more} weak steps: waymark show"));
        }
        weak
    }
}
