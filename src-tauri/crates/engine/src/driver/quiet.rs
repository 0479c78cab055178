//! Whether the page has come to rest, which is when what is not there is not coming.

use waymark_browser::{Armed, now};
use waymark_route::check::pattern::fits;
use waymark_route::check::{
    Download, Exchange, ExchangeKind, Observation, PageReport, Traffic, blocked, same_owner,
};
use waymark_route::timing::{
    ACTION_CHANNEL_MS, CHANNEL_MS, LOADING_CHANNEL_MS, RESTLESS_LEARNING_MS, RESTLESS_MS,
    USE_ANSWER_MS,
};
use waymark_route::{Action, Cause, Effect, Step, Trouble};

use super::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

pub struct Quiet {
    /// How long nothing has happened.
    pub for_ms: f64,
    pub page: PageReport,
    /// The status of the page's own request, if that was a failure.
    error_status: Option<u16>,
    /// A script or data that the site has failed to send, which may be why a control is missing.
    pub failed_request: Option<Failure>,
    /// The page itself has come only in part.
    pub broke_off: Option<Failure>,
}

impl Quiet {
    /// Why this is no page to judge a route by.
    pub fn blocker(&self) -> Option<Failure> {
        let by_status = || {
            self.error_status
                .map(|status| Failure::request_failed("the page", Some(status)))
        };
        blocked(&self.page)
            .map(Failure::found)
            .or_else(by_status)
            .or_else(|| self.broke_off.clone())
    }
}

impl Driver {
    /// The requests since the current document began to load.
    pub(super) fn exchanges_of_page(&self) -> Vec<Exchange> {
        let mut exchanges = self.window.exchanges_since(0.0);
        let start = exchanges.iter().rposition(|exchange| {
            exchange.kind == ExchangeKind::Page
                && exchange.answered_at.is_some()
                && !exchange.abandoned
        });
        exchanges.split_off(start.unwrap_or(0))
    }

    pub(super) async fn quiet(&self) -> Outcome<Quiet> {
        let (exchanges, looked_at) = (self.exchanges_of_page(), now());
        let page = self.window.report().await?;
        let traffic = self.traffic();
        let own = || {
            exchanges
                .iter()
                .filter(|exchange| !traffic.is_background(exchange))
        };
        let is_awaited = |exchange: &Exchange| {
            traffic.holds_up(exchange, &page.address)
                && looked_at - exchange.started_at < CHANNEL_MS
        };
        let first_activity = own()
            .next()
            .map_or(0.0, Exchange::last_activity)
            .max(self.acted_at());
        let network = own()
            .map(Exchange::last_activity)
            .fold(first_activity, f64::max)
            .min(first_activity + CHANNEL_MS + RESTLESS_MS);
        let drawn = if page.busy {
            looked_at
        } else {
            page.changed_at
        };
        // A page may finish loading, and ask for something, while its report is on the way.
        let for_ms = if !page.parsed
            || own().any(is_awaited)
            || self.exchanges_of_page().iter().any(is_awaited)
        {
            0.0
        } else {
            looked_at - network.max(drawn.min(network + RESTLESS_MS))
        };
        let error_status = exchanges
            .first()
            .filter(|exchange| exchange.kind == ExchangeKind::Page)
            .and_then(|exchange| exchange.status);
        let failed_request = own()
            .filter(|exchange| same_owner(&exchange.url, &page.address))
            .find_map(|exchange| {
                let status = exchange.status.filter(|status| *status >= 500)?;
                Some(Failure::request_failed(&exchange.url, Some(status)))
            });
        let own_request = exchanges
            .first()
            .filter(|exchange| exchange.kind == ExchangeKind::Page && !exchange.abandoned);
        let broke_off = own_request
            .and_then(|exchange| exchange.failure.as_ref())
            .map(|error| Failure::new(Trouble::Site, Cause::PageBrokeOff(error.clone())));
        Ok(Quiet {
            for_ms,
            page,
            failed_request,
            broke_off,
            error_status: error_status.filter(|status| *status >= 400),
        })
    }

    /// A control is drawn before the scripts that sort its list or fill in its form have run.
    pub(super) async fn await_set_up(&self, progress: &Progress) {
        while self.window.is_setting_up().await && !progress.is_nearly_over() {
            progress.wait(&self.window, "the page has loaded").await;
        }
    }

    /// An answer that is still on its way could undo the fields that a step submits, or overtake the one it asks for.
    pub(super) async fn await_earlier_answers(&self, step: &Step, progress: &Progress) {
        let submits = step.writes() && !self.typed.is_empty();
        let is_asked_again = |exchange: &Exchange| {
            step.check
                .iter()
                .any(|effect| matches!(effect, Effect::Request { pattern, .. } if fits(pattern, &exchange.url)))
        };
        let is_awaited = |exchange: &Exchange| {
            let is_fresh = if exchange.is_open() && exchange.ended_at.is_none() {
                now() - exchange.started_at < LOADING_CHANNEL_MS
            } else {
                now() - exchange.last_activity() < USE_ANSWER_MS
            };
            let is_a_question = exchange.kind == ExchangeKind::Data && !exchange.is_write();
            is_a_question
                && is_fresh
                && !self.traffic().is_background(exchange)
                && (submits || is_asked_again(exchange))
        };
        let began = now();
        // A shortcut has no control whose listeners would show that the page is ready for it.
        let is_a_shortcut = matches!(step.action, Action::Press { .. }) && step.target.is_none();
        while is_a_shortcut
            && now() - began < LOADING_CHANNEL_MS
            && self
                .quiet()
                .await
                .is_ok_and(|quiet| quiet.for_ms < USE_ANSWER_MS)
        {
            progress.wait(&self.window, "the page has loaded").await;
        }
        let mut has_waited = false;
        while now() - began < LOADING_CHANNEL_MS && self.exchanges_of_page().iter().any(is_awaited)
        {
            has_waited = true;
            progress
                .wait(&self.window, "the page's earlier requests are answered")
                .await;
        }
        // A busy page is handed an answer later than the network's clock says.
        if has_waited {
            tokio::time::sleep(std::time::Duration::from_millis(USE_ANSWER_MS as u64)).await;
        }
    }

    /// While learning: watches until the page has been quiet for `quiet_ms`, and notes what it does by itself.
    pub async fn settle(
        &mut self,
        armed: &Armed,
        quiet_ms: f64,
        progress: &Progress,
    ) -> Outcome<Observation> {
        loop {
            let seen = self.window.observe(armed).await?;
            let open_for = |exchange: &Exchange| seen.now - exchange.started_at;
            let limit = if seen.new_document || seen.new_tab {
                LOADING_CHANNEL_MS
            } else {
                ACTION_CHANNEL_MS
            };
            let is_channel = |e: &&Exchange| {
                !matches!(e.kind, ExchangeKind::Page | ExchangeKind::Socket)
                    && e.is_open()
                    && open_for(e) > limit
                    && (seen.new_document || !e.is_write())
            };
            let mut noticed = Traffic::polls(&self.exchanges_of_page(), &self.action_times);
            noticed.extend(Traffic::unprompted(
                &self.exchanges_of_page(),
                &self.action_times,
            ));
            noticed.extend(
                seen.exchanges
                    .iter()
                    .filter(is_channel)
                    .map(Traffic::signature),
            );
            noticed.extend(
                seen.exchanges
                    .iter()
                    .filter(|exchange| exchange.from_timer_loop)
                    .map(Traffic::signature),
            );
            for signature in noticed {
                let is_known =
                    self.background.contains(&signature) || self.own_writes.contains(&signature);
                if !is_known && self.background.len() < 100 {
                    self.background.push(signature);
                }
            }
            let caused = self.traffic().caused(&seen);
            let network = caused
                .iter()
                .map(|exchange| exchange.last_activity())
                .fold(seen.acted_at, f64::max);
            let drawn = if seen.page.busy {
                seen.now
            } else {
                seen.page.changed_at
            };
            let quiet_for = seen.now - network.max(drawn.min(network + RESTLESS_LEARNING_MS));
            let downloading = seen.download == Some(Download::Running);
            progress.set_downloading(downloading);
            let is_waiting = downloading
                || !seen.page.parsed
                || caused
                    .iter()
                    .any(|exchange| self.traffic().holds_up(exchange, &seen.page.address));
            if !is_waiting && (quiet_for >= quiet_ms || progress.is_nearly_over()) {
                return Ok(seen);
            }
            progress.wait(&self.window, "the page comes to rest").await;
        }
    }
}
