//! Sleeps until a schedule is due, and runs it.

use std::sync::Arc;

use jiff::ZonedDateTime;
use waymark_api::*;

use super::firing::{BeforeRun, fire};
use super::registry::Schedules;
use super::times::Pattern;
use crate::alarm;

pub async fn keep_time(schedules: Arc<Schedules>, before_run: BeforeRun) {
    loop {
        let next_at = start_due(&schedules, &before_run);
        alarm::sleep_until(next_at, "schedules", &schedules.changed).await;
    }
}

/// Returns when the next one is due.
fn start_due(schedules: &Arc<Schedules>, before_run: &BeforeRun) -> Result<Option<i64>> {
    let (shared, time) = (&schedules.jobs.shared, ZonedDateTime::now());
    let at = time.timestamp().as_millisecond();
    for schedule in shared.store.list_schedules()? {
        let Some(due_at) = schedule.next_at else {
            continue;
        };
        let pattern = Pattern::parse(&schedule.when)?;
        let next_at = pattern.first_after(&time).ok();
        // Also before it is due, as the computer may have come to another time zone. A clock that was set back
        // behind the last run must not bring that run's time again.
        if next_at != Some(due_at)
            && (due_at <= at || schedule.last.as_ref().is_none_or(|last| last.at <= at))
        {
            // On disk first, so that a crash cannot make it run twice.
            shared.store.set_next_time(schedule.id, next_at)?;
            shared.emit(Event::Schedules);
        }
        if due_at > at {
            continue;
        }
        if schedule.skip_missed && pattern.is_missed_at(&time) {
            let news = Some("Its time was missed, and is left out.".into());
            shared.store.set_last_firing(
                schedule.id,
                &Firing {
                    at,
                    state: RunState::Stopped,
                    run: None,
                    news,
                },
            )?;
        } else if schedules.running.lock().insert(schedule.id) {
            let (schedules, id) = (schedules.clone(), schedule.id);
            let firing = fire(schedules.clone(), before_run.clone(), schedule, at);
            tokio::spawn(async move {
                // A task of its own, so that the schedule goes on even if that one panics.
                if let Ok(Err(error)) = tokio::spawn(firing).await {
                    tracing::error!(%error, id, "a scheduled run could not be recorded");
                }
                schedules.running.lock().remove(&id);
                schedules.jobs.shared.emit(Event::Schedules);
            });
        } else {
            tracing::info!(
                schedule.id,
                "a time is left out, as the last run is still going"
            );
        }
    }
    Ok(shared
        .store
        .list_schedules()?
        .iter()
        .filter_map(|schedule| schedule.next_at)
        .min())
}
