//! A task's first page, and what its teacher is told there.

use std::sync::Arc;

use waymark_api::{Reply, Status};
use waymark_route::BrowserSetup;
use waymark_route::template::{Slot, slots, url_with_inputs};
use waymark_route::timing::FIRST_VIEW_MS;
use waymark_route::words::count;

use super::state::Learning;
use crate::failure::{Failure, Outcome};
use crate::jobs::context::JobContext;
use crate::jobs::draft::Draft;
use crate::jobs::reply::ReplyBuilder;
use crate::jobs::request::Request;
use crate::jobs::{ledger, site};

impl Learning {
    pub async fn open(job: &Arc<JobContext>, request: &Request, url: String) -> Outcome<Self> {
        let in_url = request
            .inputs
            .iter()
            .filter(|(name, _)| slots(&url).contains(&Slot::Input(name)));
        let followed = in_url
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        let start = url_with_inputs(&url, &request.inputs);
        let mut learning = Self::new(
            job,
            request,
            Draft {
                url,
                browser: request.browser(),
                ..Draft::default()
            },
        )
        .await?;
        learning.driver.followed = followed;
        learning.visit(&start).await?;
        if learning.sign_in_first(request, &start).await? {
            learning.visit(&start).await?;
        }
        Ok(learning)
    }

    pub(in crate::jobs) async fn visit(&mut self, url: &str) -> Outcome<()> {
        let (progress, driver) = (self.job.begin_step(), &mut self.driver);
        let opening = async {
            let armed = driver.open_page(url, &progress).await?;
            driver
                .settle(&armed, FIRST_VIEW_MS, &progress)
                .await
                .map(drop)
        };
        progress.bound(opening).await?;
        ledger::arrive(&mut self.ledger, &self.driver);
        Ok(())
    }

    /// Opens the start anew in such a browser, as a page reads its size, locale and time when it loads.
    pub(super) async fn set_browser(&mut self, setup: &BrowserSetup) -> Outcome<()> {
        if *setup == self.draft.browser {
            return Ok(());
        }
        if !self.draft.steps.is_empty() {
            return Err(Failure::misuse(
                "browser comes before the first step. Send restart, and then that line",
            ));
        }
        self.driver.window = self.job.new_window(setup).await?;
        self.draft.browser = setup.clone();
        self.visit(&url_with_inputs(&self.draft.url, &self.driver.inputs))
            .await
    }

    /// The reply to a call without steps.
    pub(in crate::jobs) async fn greet(&mut self, request: &Request, why: &str) -> Reply {
        if !self.draft.steps.is_empty() || self.ledger.has_notes() {
            let headline = format!(
                "the draft has {}. Send more, or {}",
                count(self.draft.steps.len(), "step"),
                request.dialect.save()
            );
            return self
                .show_standing(ReplyBuilder::new(Status::Ok, &headline))
                .await;
        }
        let usual = format!("send steps, and {} with the last", request.dialect.save());
        let mut answer = ReplyBuilder::new(Status::New, if why.is_empty() { &usual } else { why });
        site::briefing(&self.job.shared, request, &self.driver.window.address())
            .into_iter()
            .for_each(|line| answer.say(line));
        answer.say(self.reader().nearest(&[]).await);
        answer.finish(Some(&self.driver))
    }

    /// All that someone who has not followed the job needs: its Ledger and its page.
    pub(in crate::jobs) async fn show_standing(&mut self, mut answer: ReplyBuilder) -> Reply {
        ledger::arrive(&mut self.ledger, &self.driver);
        answer.say(self.ledger.show());
        answer.say(self.reader().nearest(&[]).await);
        answer.finish(Some(&self.driver))
    }
}
