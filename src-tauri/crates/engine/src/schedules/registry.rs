//! Saves, pauses and deletes schedules.

use std::collections::HashSet;
use std::sync::Arc;

use jiff::ZonedDateTime;
use parking_lot::Mutex;

use tokio::sync::Notify;
use waymark_api::*;

use super::times::Pattern;
use crate::batches::Batches;
use crate::deliveries::file_to_append_to;
use crate::jobs::Jobs;

pub struct Schedules {
    pub(super) jobs: Arc<Jobs>,
    pub(super) batches: Arc<Batches>,
    /// Wakes the clock.
    pub(super) changed: Notify,
    pub(super) running: Mutex<HashSet<i64>>,
}

impl Schedules {
    pub fn new(jobs: Arc<Jobs>, batches: Arc<Batches>) -> Self {
        Self {
            jobs,
            batches,
            changed: Notify::new(),
            running: Mutex::default(),
        }
    }

    /// The engine has to stay for them.
    pub fn are_waiting(&self) -> bool {
        self.jobs
            .shared
            .store
            .list_schedules()
            .is_ok_and(|all| all.iter().any(|schedule| schedule.next_at.is_some()))
    }

    /// A route that changes data does the rows that are not done yet, and one that only reads does them all.
    pub(super) fn batch_of(&self, schedule: &Schedule) -> Result<StartBatch> {
        let Schedule {
            route,
            inputs,
            profile,
            folder,
            append,
            each,
            ..
        } = schedule.clone();
        let changes = self
            .jobs
            .check_route(Call {
                task: route.clone(),
                ..Call::default()
            })?
            .changes;
        Ok(StartBatch {
            route,
            inputs,
            folder,
            append,
            file: each.unwrap_or_default(),
            profile: Some(profile),
            earlier: if changes > 0 {
                EarlierRows::Keep
            } else {
                EarlierRows::Repeat
            },
            origin: Origin::Schedule,
            ..StartBatch::default()
        })
    }

    pub async fn save(&self, save: SaveSchedule) -> Result<Schedule> {
        let SaveSchedule {
            id,
            route,
            when,
            inputs,
            profile,
            skip_missed,
            rehearse,
            folder,
            append,
            each,
        } = save;
        if rehearse && (append.is_some() || each.is_some()) {
            return Err(ApiError::invalid(
                "A rehearsal is of one run, and has no results. Leave out its files.",
            ));
        }
        let append = append
            .map(|file| file_to_append_to(&file, folder.as_deref()))
            .transpose()
            .map_err(|problem| ApiError::invalid(format!("{problem}.")))?;
        let call = Call {
            task: route.clone(),
            profile,
            folder: folder.clone(),
            inputs: inputs.clone(),
            rehearse,
            origin: Origin::Schedule,
            ..Call::default()
        };
        let (store, mut checked) = (&self.jobs.shared.store, self.jobs.check_route(call)?);
        let pattern = Pattern::parse(&when)?;
        let next_at = pattern.first_after(&ZonedDateTime::now())?;
        let runs_with = checked.inputs().clone();
        if each.is_none() {
            checked
                .check(&self.jobs.shared, &runs_with)
                .map_err(|problem| ApiError::invalid(format!("{problem}.")))?;
        }
        if checked.without_passwords(&inputs) != inputs {
            return Err(ApiError::invalid(
                "A schedule keeps its inputs as they are, and one of these is a password. Write {{secret:NAME}} in its step.",
            ));
        }
        let is_paused = id
            .map(|id| store.schedule(id))
            .transpose()?
            .is_some_and(|old| old.next_at.is_none());
        let schedule = Schedule {
            id: id.unwrap_or(0),
            route,
            when: when.trim().into(),
            when_in_words: pattern.in_words(),
            inputs,
            profile: checked.profile,
            skip_missed,
            rehearse,
            folder,
            append,
            each,
            next_at: (!is_paused).then_some(next_at),
            last: None,
        };
        if schedule.each.is_some() {
            self.batches.preview(self.batch_of(&schedule)?).await?;
        }
        self.tell(store.save_schedule(checked.saved.id, &schedule))
    }

    /// The times of a pause are not missed ones.
    pub fn pause(&self, PauseSchedule { id, paused }: PauseSchedule) -> Result<Schedule> {
        let store = &self.jobs.shared.store;
        let next_at = if paused {
            None
        } else {
            Some(Pattern::parse(&store.schedule(id)?.when)?.first_after(&ZonedDateTime::now())?)
        };
        self.tell(store.set_next_time(id, next_at))
    }

    pub fn delete(&self, id: i64) -> Result<Schedule> {
        self.tell(self.jobs.shared.store.delete_schedule(id))
    }

    /// Also for a change to a route, whose schedules go and come back with it.
    pub fn look_again(&self) {
        self.changed.notify_one();
        self.jobs.shared.emit(Event::Schedules);
    }

    fn tell(&self, change: waymark_store::Result<Schedule>) -> Result<Schedule> {
        self.look_again();
        Ok(change?)
    }
}

pub fn explain(when: &str) -> Result<Times> {
    let (pattern, now) = (Pattern::parse(when)?, ZonedDateTime::now());
    pattern.first_after(&now)?;
    Ok(Times {
        in_words: pattern.in_words(),
        next_at: pattern.times_after(&now).take(3).collect(),
    })
}
