//! One time of a schedule: its run or its batch, and what a person should hear of that.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use waymark_api::*;
use waymark_route::words::clip;

use super::notify;
use super::registry::Schedules;
use crate::deliveries::{self, news};

const TURN_POLL: Duration = Duration::from_millis(250);

/// Is given a route's name, and awaited before the route's scheduled run.
pub type BeforeRun = Arc<dyn Fn(String) -> BoxFuture<'static, ()> + Send + Sync>;

pub async fn fire(
    schedules: Arc<Schedules>,
    before_run: BeforeRun,
    schedule: Schedule,
    at: i64,
) -> Result<()> {
    let shared = &schedules.jobs.shared;
    let note = |firing: &Firing| -> Result<()> {
        shared.store.set_last_firing(schedule.id, firing)?;
        shared.emit(Event::Schedules);
        Ok(())
    };
    let announce = |word: &str, news: &str| {
        if shared.settings().notifications {
            let what = if schedule.rehearse {
                "Rehearsal of "
            } else {
                ""
            };
            notify::show(format!("{what}{}: {word}", schedule.route), news);
        }
    };
    let firing = |state, news: Option<String>| Firing {
        at,
        state,
        run: None,
        news,
    };
    let mut awaited = None;
    while let Some(run) = schedules.jobs.run_in_the_way(call_of(&schedule)) {
        let is_paused = shared.store.run_summary(run)?.state == RunState::Paused;
        if awaited.replace((run, is_paused)) != Some((run, is_paused)) {
            let news = format!(
                "It waits for run {run}{}.",
                if is_paused {
                    ", which is paused. Resume or stop that"
                } else {
                    ""
                }
            );
            note(&firing(RunState::Running, Some(news.clone())))?;
            if is_paused {
                announce("waiting", &news);
            }
        }
        tokio::time::sleep(TURN_POLL).await;
        if !shared
            .store
            .schedule(schedule.id)
            .is_ok_and(|now| now.next_at.is_some())
        {
            return note(&firing(
                RunState::Stopped,
                Some("It was paused while it waited, and its time is left out.".into()),
            ));
        }
    }
    note(&firing(RunState::Running, None))?;
    before_run(schedule.route.clone()).await;
    let (reply, mut ended) = match schedule.each {
        Some(_) => run_batch(&schedules, &schedule, at).await?,
        None => run_once(&schedules, &schedule, at).await?,
    };
    if let Some(path) = &schedule.append {
        let held_up = deliveries::add_waiting_rows(shared, path).await?;
        ended.news = held_up
            .into_iter()
            .chain(ended.news)
            .reduce(|first, second| format!("{first}. {second}"));
    }
    // One that keeps failing in the same way says so once.
    let went_well = matches!(ended.state, RunState::Done | RunState::Rehearsed);
    let is_repeat = !went_well
        && schedule
            .last
            .as_ref()
            .is_some_and(|last| (last.state, &last.news) == (ended.state, &ended.news));
    if let Some(news) = ended.news.as_ref().filter(|_| !is_repeat) {
        announce(reply.status.word(), news);
    }
    // What has begun tells of itself.
    if reply.route.is_none() && !is_repeat {
        let route_id = shared.store.find_route(&schedule.route)?.id;
        deliveries::tell(
            shared,
            route_id,
            &Reply {
                route: Some(schedule.route.clone()),
                ..reply
            },
        );
    }
    note(&ended)
}

fn call_of(schedule: &Schedule) -> Call {
    Call {
        task: schedule.route.clone(),
        inputs: schedule.inputs.clone(),
        profile: Some(schedule.profile.clone()),
        folder: schedule.folder.clone(),
        rehearse: schedule.rehearse,
        append: schedule.append.clone(),
        origin: Origin::Schedule,
        purpose: Purpose::Replay,
        ..Call::default()
    }
}

async fn run_once(schedules: &Schedules, schedule: &Schedule, at: i64) -> Result<(Reply, Firing)> {
    let store = &schedules.jobs.shared.store;
    let (reply, cause) = Box::pin(schedules.jobs.run_alone(call_of(schedule))).await;
    let run = reply.run.map(|run| store.run(run)).transpose()?;
    let state = run
        .as_ref()
        .map_or(state_of(reply.status), |run| run.summary.state);
    let news = match run.filter(|_| matches!(state, RunState::Done | RunState::Rehearsed)) {
        Some(run) => {
            let repairs = store.list_repairs(&ListRepairs {
                route: Some(schedule.route.clone()),
                ..ListRepairs::default()
            })?;
            let repairs: Vec<_> = repairs
                .iter()
                .filter(|repair| repair.run == reply.run)
                .map(|repair| repair.id)
                .collect();
            let values = news::comparable(&run);
            // A rehearsal reads only some of the values, and is not run for them.
            let before = store
                .swap_scheduled_values(schedule.id, &values)?
                .filter(|_| !schedule.rehearse);
            let route = store.route(run.summary.route_id)?.route;
            let before = before.map(|before| news::to_compare_with(before, &route));
            news::of_success(&repairs, before.as_ref(), &values)
        }
        None => cause.map(|cause| clip(&cause, 300)),
    };
    let run = reply.run;
    Ok((
        reply,
        Firing {
            at,
            state,
            run,
            news,
        },
    ))
}

async fn run_batch(schedules: &Schedules, schedule: &Schedule, at: i64) -> Result<(Reply, Firing)> {
    let batch = async {
        let started = schedules
            .batches
            .start(schedules.batch_of(schedule)?)
            .await?;
        schedules.batches.wait(started.batch.id).await
    };
    let reply = match batch.await {
        Ok(BatchDetail { summary, rows, .. }) => crate::batches::report::reply(&summary, &rows),
        Err(error) => crate::batches::report::refusal(&error),
    };
    let said = reply
        .text
        .split_once(": ")
        .map_or("", |(_status, said)| said);
    let news = (reply.status != Status::Done).then(|| clip(&said.replace('\n', ". "), 300));
    let state = state_of(reply.status);
    Ok((
        reply,
        Firing {
            at,
            state,
            run: None,
            news,
        },
    ))
}

fn state_of(status: Status) -> RunState {
    match status {
        Status::Done => RunState::Done,
        Status::Broken => RunState::Broken,
        Status::Waiting => RunState::Waiting,
        _ => RunState::Stopped,
    }
}
