//! A batch as the one call starts and reports it.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use waymark_api::*;

use super::registry::Batches;
use super::report;

/// Longer results go to a file.
const LONGEST_RESULTS: usize = 4000;

impl Batches {
    pub async fn answer(self: &Arc<Self>, call: Call, each: String) -> Reply {
        self.try_answer(call, each)
            .await
            .unwrap_or_else(|error| report::refusal(&error))
    }

    async fn try_answer(self: &Arc<Self>, call: Call, each: String) -> Result<Reply> {
        if call.rehearse {
            return Err(ApiError::invalid(
                "a rehearsal is of one run. Leave out each, and give one row's inputs",
            ));
        }
        let earlier = match call.steps.as_deref().map(str::trim) {
            None => EarlierRows::Ask,
            Some("resume") => EarlierRows::Keep,
            Some("restart") => EarlierRows::Repeat,
            Some(_) => {
                return Err(ApiError::invalid(
                    "each replays a saved route. Learn it with one row's inputs first",
                ));
            }
        };
        let route = self
            .jobs
            .check_route(Call {
                steps: None,
                ..call.clone()
            })?
            .saved
            .name;
        let is_text = each.trim_start().starts_with(['[', '{']);
        let (file, text) = if is_text {
            ("each".into(), Some(each))
        } else {
            (each, None)
        };
        let Call {
            inputs,
            profile,
            dry_run,
            origin,
            folder,
            patience_ms,
            secrets,
            ..
        } = call;
        let start = StartBatch {
            route,
            file,
            text,
            inputs,
            profile,
            dry_run,
            earlier,
            origin,
            folder,
            secrets,
            ..StartBatch::default()
        };
        let StartedBatch { batch, remarks } = self.start(start).await?;
        let patience = patience_ms.map_or(Duration::MAX, Duration::from_millis);
        let detail = tokio::time::timeout(patience, self.wait(batch.id)).await;
        let BatchDetail {
            summary,
            text,
            rows,
            ..
        } = detail.unwrap_or_else(|_| self.detail(batch.id))?;
        let (mut lines, mut values) = ([vec![text], remarks].concat(), Values::new());
        if summary.state == BatchState::Running {
            lines.push("It is still going. Call again in the same way for its result; no row is done twice".into());
        } else if rows.iter().any(|row| !row.values.is_empty()) {
            let mut records = report::records(&rows);
            records
                .iter_mut()
                .for_each(|record| record.retain(|_, value| !value.is_null()));
            let results = Value::from(records);
            lines.push(self.results_line(batch.id, &results)?);
            values.insert("rows".into(), results);
        }
        Ok(Reply {
            text: lines.join("\n"),
            values,
            ..report::reply(&summary, &rows)
        })
    }

    fn results_line(&self, id: i64, results: &Value) -> Result<String> {
        // JSON leaves these line ends as they are, and a page's words must not begin a line.
        let json = ['\u{85}', '\u{2028}', '\u{2029}']
            .into_iter()
            .fold(results.to_string(), |json, end| {
                json.replace(end, &format!("\\u{:04x}", end as u32))
            });
        if json.len() <= LONGEST_RESULTS {
            return Ok(format!("rows = {json}"));
        }
        let path = self
            .jobs
            .shared
            .home
            .root()
            .join("results")
            .join(format!("batch-{id}.csv"));
        save_csv(&path, &report::csv(self.store(), Results::Batch { id })?)?;
        Ok(format!("The results are in {}", path.display()))
    }
}
