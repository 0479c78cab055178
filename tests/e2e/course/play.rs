//! Learns a lesson, replays it on each of its days, and judges by what the site received.

use std::time::Duration;

use waymark_api::{Api, ControlRun, ListRepairs, Reply, RouteRef, RunCommand, Status};

use super::script::{Day, Expected, Lesson};
use crate::support::{Stage, Waymark};

/// Time for a request that should never have left to arrive all the same.
const STRAGGLERS: Duration = Duration::from_millis(150);

/// Returns a report on each day that did not go as expected.
pub async fn play(
    waymark: &Waymark,
    lesson: &Lesson,
    is_wanted: impl Fn(&Day) -> bool,
) -> Vec<String> {
    let (stage, first) = (Stage::showing("").await, &lesson.days[0]);
    let mut task = waymark.task(&stage);
    // A later lesson may get the same port, and must not meet this one's route.
    task.call.task.clone_from(&first.name);
    first.pages().for_each(|(path, page)| stage.set(path, page));
    task.call.inputs.clone_from(&first.inputs);
    let taught = task.learn(&lesson.steps).await;
    let Some(route) = taught.route.filter(|_| taught.status == Status::Saved) else {
        return vec![format!("unlearned {}\n{}", first.name, taught.text)];
    };
    let mut reports = Vec::new();
    for day in lesson.days.iter().filter(|day| is_wanted(day)) {
        // A copy, so that no day profits from the repairs of another.
        let copy = waymark
            .client
            .duplicate_route(RouteRef {
                route: route.clone(),
            })
            .await
            .unwrap();
        stage.clear();
        day.pages().for_each(|(path, page)| stage.set(path, page));
        stage.take_effects();
        (task.call.task, task.call.inputs) = (copy.name.clone(), day.inputs.clone());
        let reply = task.replay().await;
        tokio::time::sleep(STRAGGLERS).await;
        let effects = stage.take_effects();
        let repairs = waymark
            .client
            .list_repairs(ListRepairs {
                route: Some(copy.name),
                ..Default::default()
            })
            .await;
        if let Some(fault) = fault(&day.expected, &reply, &effects, repairs.unwrap().len()) {
            reports.push(format!("{fault} {} {effects:?}\n{}", day.name, reply.text));
        }
        if let Some(run) = reply.run.filter(|_| reply.status != Status::Done) {
            // Only a run that is parked can be stopped.
            waymark
                .client
                .control_run(ControlRun {
                    run,
                    command: RunCommand::Stop,
                })
                .await
                .ok();
        }
    }
    reports
}

fn fault(
    expected: &Expected,
    reply: &Reply,
    effects: &[String],
    repairs: usize,
) -> Option<&'static str> {
    let is_done = reply.status == Status::Done;
    let has_read = |(name, value): (&String, &String)| {
        reply.values.get(name).is_some_and(|read| read == value)
    };
    let did_the_job = expected.stops.is_none()
        && effects == expected.effects
        && expected.values.iter().all(has_read);
    let has_its_status = expected
        .stops
        .iter()
        .all(|word| reply.text.starts_with(word));
    if !expected.effects.starts_with(effects) || is_done && !did_the_job {
        Some("WRONG")
    } else if !is_done && expected.stops.is_none() && !expected.may_stop {
        Some("missed")
    } else if !has_its_status || !expected.says.iter().all(|words| reply.text.contains(words)) {
        Some("misreported")
    } else {
        expected
            .repairs
            .is_some_and(|count| count != repairs)
            .then_some("misrecorded")
    }
}
