//! Sleeps until a schedule is due, and runs it.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use jiff::ZonedDateTime;
use waymark_api::*;
use waymark_route::words::clip;
use waymark_store::now;

use super::registry::Schedules;
use super::times::Pattern;
use super::{news, notify};

/// A timer stands still while the computer sleeps, and knows nothing of a clock that is set.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

/// Is given a route's name, and awaited before the route's scheduled run.
pub type BeforeRun = Arc<dyn Fn(String) -> BoxFuture<'static, ()> + Send + Sync>;

pub async fn keep_time(schedules: Arc<Schedules>, before_run: BeforeRun) {
    loop {
        let sleep = match start_due(&schedules, &before_run) {
            Ok(None) => Duration::MAX,
            Ok(Some(next_at)) => {
                Duration::from_millis((next_at - now()).max(1).unsigned_abs()).min(LONGEST_SLEEP)
            }
            Err(error) => {
                tracing::error!(%error, "the schedules could not be read");
                LONGEST_SLEEP
            }
        };
        let _ = tokio::time::timeout(sleep, schedules.changed.notified()).await;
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

async fn fire(
    schedules: Arc<Schedules>,
    before_run: BeforeRun,
    schedule: Schedule,
    at: i64,
) -> Result<()> {
    let Schedule {
        id,
        route,
        inputs,
        profile,
        rehearse,
        folder,
        last,
        ..
    } = schedule;
    let (jobs, store) = (&schedules.jobs, &schedules.jobs.shared.store);
    store.set_last_firing(
        id,
        &Firing {
            at,
            state: RunState::Running,
            run: None,
            news: None,
        },
    )?;
    jobs.shared.emit(Event::Schedules);
    let call = Call {
        task: route.clone(),
        inputs,
        profile: Some(profile),
        folder,
        rehearse,
        origin: Origin::Schedule,
        purpose: Purpose::Replay,
        ..Call::default()
    };
    before_run(route.clone()).await;
    let (reply, cause) = Box::pin(jobs.run_alone(call)).await;
    let run = reply.run.map(|run| store.run(run)).transpose()?;
    let state = match &run {
        Some(run) => run.summary.state,
        None if reply.status == Status::Waiting => RunState::Waiting,
        None => RunState::Stopped,
    };
    let went_well = matches!(state, RunState::Done | RunState::Rehearsed);
    let news = match run.filter(|_| went_well) {
        Some(run) => {
            let repairs = store.list_repairs(&ListRepairs {
                route: Some(route.clone()),
                ..ListRepairs::default()
            })?;
            let repairs: Vec<_> = repairs
                .iter()
                .filter(|repair| repair.run == reply.run)
                .map(|repair| repair.id)
                .collect();
            let values = news::comparable(&run);
            news::of_success(
                &repairs,
                // A rehearsal reads only some of the values, and is not run for them.
                store
                    .swap_scheduled_values(id, &values)?
                    .as_ref()
                    .filter(|_| !rehearse),
                &values,
            )
        }
        None => cause.map(|cause| clip(&cause, 300)),
    };
    // One that keeps failing in the same way says so once.
    let is_repeat = !went_well && last.is_some_and(|last| last.state == state && last.news == news);
    if let Some(news) = news
        .as_ref()
        .filter(|_| !is_repeat && jobs.shared.settings.notifications)
    {
        let what = if rehearse { "Rehearsal of " } else { "" };
        notify::show(format!("{what}{route}: {}", reply.status.word()), news);
    }
    Ok(store.set_last_firing(
        id,
        &Firing {
            at,
            state,
            run: reply.run,
            news,
        },
    )?)
}
