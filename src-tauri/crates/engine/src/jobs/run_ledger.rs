//! The Ledger of a run that is being repaired.

use waymark_api::{Origin, Reply, Status};
use waymark_route::syntax::Line;

use waymark_route::words::clip;

use super::job::Job;
use super::looking::Reader;
use super::reply::Draft;
use super::run::Run;
use super::{Desk, notes};
use crate::driver::Failure;

impl Run {
    pub(super) fn reader<'a>(&'a mut self, desk: &'a Desk) -> Reader<'a> {
        Reader {
            driver: &mut self.driver,
            ledger: &mut self.ledger,
            shared: &desk.shared,
        }
    }

    /// Answers lines that only look or take notes.
    pub async fn show(&mut self, desk: &Desk, job: &Job, lines: &[(usize, Line)]) -> Reply {
        let mut draft = Draft::new(Status::Ok, "");
        for (number, line) in lines {
            let progress = job.begin_step(desk.shared.settings.step_timeout());
            match progress
                .bound(self.reader(desk).do_line(&job.key.site, line))
                .await
            {
                Ok(shown) => draft.say(shown),
                Err(failure) => {
                    draft = Draft::new(
                        failure.trouble.into(),
                        &format!("line {number}: {}", failure.sentence()),
                    );
                    break;
                }
            }
        }
        if self.is_parked() && self.origin == Origin::Agent {
            notes::store(&desk.shared, &job.key, &self.ledger, None, &self.driver);
        }
        draft.finish(Some(&self.driver))
    }

    /// Writes a break down. Returns the Ledger if earlier tries have left something in it that the reply lacks.
    pub(super) fn note_break(&mut self, desk: &Desk, failure: &Failure) -> String {
        let key = self.key.clone();
        if self.ledger.subgoal.is_empty()
            && let Some(stored) =
                notes::load(&desk.shared, &key).filter(|stored| stored.trail.is_none())
        {
            self.ledger = stored.ledger;
        }
        let step = &self.route.steps[self.at];
        self.ledger.set_step(self.at);
        self.ledger.plan = self
            .route
            .steps
            .iter()
            .map(|step| step.intent.clone())
            .collect();
        self.ledger.subgoal = format!("repair step {}: {}", self.at + 1, step.intent);
        self.ledger.add_outcome(&self.driver.vault.mask(&format!(
            "{} broke: {}",
            self.at + 1,
            clip(&failure.sentence(), 120)
        )));
        notes::arrive(&mut self.ledger, &self.driver);
        if self.origin != Origin::Agent {
            return String::new();
        }
        notes::store(&desk.shared, &key, &self.ledger, None, &self.driver);
        if self.ledger.has_entries() {
            self.ledger.print()
        } else {
            String::new()
        }
    }
}
