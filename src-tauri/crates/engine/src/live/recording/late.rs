//! A quick person does the next thing before the site has answered the last. The answer still belongs to the last.

use waymark_browser::Window;
use waymark_route::check::{ExchangeKind, Observation};

use crate::jobs::Learning;

#[derive(Default)]
pub struct Late {
    /// By step id: what had been seen when the next step began, with a request still open.
    waiting: Vec<(u32, Observation)>,
}

fn is_unanswered(seen: &Observation) -> bool {
    seen.exchanges
        .iter()
        .any(|exchange| exchange.kind == ExchangeKind::Data && exchange.is_open())
}

impl Late {
    pub fn await_answers(&mut self, step_id: u32, seen: Observation) {
        if is_unanswered(&seen) && !seen.new_document {
            self.waiting.push((step_id, seen));
        }
    }

    /// Takes from a later step's observation what an earlier step's answer has brought.
    pub fn claim(&mut self, later: &mut Observation, window: &Window) {
        for (_, earlier) in &mut self.waiting {
            let mut exchanges = window.exchanges_since(earlier.acted_at);
            exchanges.truncate(earlier.exchanges.len());
            let arrived = exchanges
                .iter()
                .filter_map(|exchange| exchange.answered_at)
                .any(|at| at > later.acted_at);
            if arrived && later.exchanges.is_empty() && !later.new_document {
                earlier.page.notes.append(&mut later.page.notes);
                earlier.page.changed_at = earlier
                    .page
                    .changed_at
                    .max(std::mem::take(&mut later.page.changed_at));
            }
            earlier.exchanges = exchanges;
        }
    }

    /// Gives the steps whose answers have all come their whole check.
    pub fn settle(&mut self, learning: &mut Learning) {
        for (id, seen) in self
            .waiting
            .extract_if(.., |(_, seen)| !is_unanswered(seen))
        {
            if let Some(step) = learning.draft.steps.iter_mut().find(|step| step.id == id) {
                learning.driver.check_anew(step, &seen);
            }
        }
    }

    pub fn is_waiting(&self, window: &Window) -> bool {
        self.waiting.iter().any(|(_, seen)| {
            let exchanges = window
                .exchanges_since(seen.acted_at)
                .into_iter()
                .take(seen.exchanges.len());
            exchanges
                .into_iter()
                .any(|exchange| exchange.is_open() && exchange.is_write())
        })
    }
}
