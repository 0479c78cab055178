//! What an attempt has healed or learned, as a change to its file.

use similar::TextDiff;
use waymark_api::{Access, Api, ApiError, Client, Result, replace_file};
use waymark_engine::Attempt;
use waymark_route::file::rewrite;

use super::Runner;
use crate::folder::EVIDENCE;
use crate::{Case, Change, Outcome, Verdict};

impl Runner {
    /// Only `--update` writes files, and only for a test that has passed. `cases` are the test and what it calls.
    pub(super) async fn propose(
        &self,
        cases: &[Case],
        attempt: &Attempt,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let (written, mut diff, mut line) = (
            self.update && outcome.verdict != Verdict::Failed,
            String::new(),
            1,
        );
        for (case, proposed) in cases
            .iter()
            .zip(&attempt.proposed)
            .filter(|_| written || attempt.healed)
        {
            let Ok(file) = &case.file else { continue };
            let route = self.base_for(file, cases).map_or(proposed.clone(), |base| {
                proposed.moved(base, file.route.origin())
            });
            let text = rewrite(&case.text, &route)
                .map_err(|error| ApiError::internal(format!("{}: {error}", case.name)))?;
            if case.name == outcome.file {
                let is_changed = |at: &usize| !route.steps.contains(&file.route.steps[*at]);
                line = (0..file.lines.len())
                    .find(is_changed)
                    .map_or(1, |at| file.lines[at]);
                outcome.unlearned = if written {
                    route.reach().unlearned
                } else {
                    outcome.unlearned
                };
            }
            if text == case.text || written && !self.updated.borrow_mut().insert(case.name.clone())
            {
                continue;
            }
            if written {
                self.write(case, &text, attempt).await?;
            }
            let (before, after) = (format!("a/{}", case.name), format!("b/{}", case.name));
            diff += &TextDiff::from_lines(&case.text, &text)
                .unified_diff()
                .header(&before, &after)
                .to_string();
        }
        if let Some(case) = cases.first().filter(|_| !diff.is_empty()) {
            let diff = attempt.redactor.text(&diff);
            let file = self.folder.write(
                &format!("{EVIDENCE}/{}/change.diff", case.slug),
                diff.as_bytes(),
            )?;
            outcome.change = Some(Change {
                line,
                diff,
                file,
                written,
            });
        }
        Ok(())
    }

    async fn write(&self, case: &Case, text: &str, attempt: &Attempt) -> Result<()> {
        if Case::read(&case.path).text != case.text {
            return Err(ApiError::conflict(format!(
                "{} was edited while it ran, and is left as it is. Run it again.",
                case.name
            )));
        }
        // The file is about to lose the only copy.
        for password in &attempt.passwords {
            Client::connect_or_start(&self.home)
                .await?
                .set_secret(password.clone())
                .await?;
        }
        replace_file(&case.path, text, Access::AsUsual).map_err(|error| {
            ApiError::storage(format!(
                "{} cannot be updated: {error}. Make it writable.",
                case.name
            ))
        })
    }
}
