//! Looking at a parked run's page, and its Ledger.

use waymark_api::{Origin, Reply, Status};
use waymark_route::Step;
use waymark_route::syntax::Line;
use waymark_route::words::clip;

use super::runner::{Runner, innermost};
use crate::failure::Failure;
use crate::jobs::ledger;
use crate::jobs::looking::Reader;
use crate::jobs::reply::ReplyBuilder;

impl Runner {
    pub(super) fn reader(&mut self) -> Reader<'_> {
        Reader {
            driver: &mut self.driver,
            ledger: &mut innermost(&mut self.routes).ledger,
            job: &self.job,
        }
    }

    /// Answers lines that only look or take notes.
    pub async fn show(&mut self, lines: &[(usize, Line)]) -> Reply {
        let mut reply = ReplyBuilder::new(Status::Ok, "");
        for (number, line) in lines {
            match self
                .job
                .begin_step()
                .bound(self.reader().do_line(line))
                .await
            {
                Ok(shown) => reply.say(shown),
                Err(failure) => {
                    reply = ReplyBuilder::new(
                        failure.status(),
                        &format!("line {number}: {}", failure.sentence()),
                    );
                    break;
                }
            }
        }
        if self.is_parked() && self.request.origin == Origin::Agent {
            ledger::store(
                &self.job.shared,
                &self.job.key,
                &self.route().ledger,
                None,
                &self.driver,
            );
        }
        reply.finish(Some(&self.driver))
    }

    /// Writes a break down. Returns the Ledger if earlier tries have left something in it that the reply lacks.
    pub(super) fn note_break(&mut self, step: &Step, failure: &Failure) -> String {
        let (job, frame, book) = (
            &self.job,
            self.machine.frame(),
            &mut innermost(&mut self.routes).ledger,
        );
        if book.subgoal.is_empty()
            && let Some(stored) =
                ledger::load(&job.shared, &job.key).filter(|stored| stored.draft.is_none())
        {
            *book = stored.ledger;
        }
        let number = frame.at() + 1;
        book.set_step(frame.at());
        book.plan = frame
            .route
            .steps
            .iter()
            .map(|step| step.intent.clone())
            .collect();
        book.subgoal = format!("repair step {number}: {}", step.intent);
        book.add_outcome(&self.driver.vault.mask(&format!(
            "{number} broke: {}",
            clip(&failure.sentence(), 120)
        )));
        ledger::arrive(book, &self.driver);
        if self.request.origin != Origin::Agent {
            return String::new();
        }
        ledger::store(&job.shared, &job.key, book, None, &self.driver);
        if book.has_entries() {
            book.print()
        } else {
            String::new()
        }
    }
}
