//! The calls that agents have made since the engine started.

use std::collections::VecDeque;

use parking_lot::Mutex;
use waymark_api::{AgentCall, Reply};
use waymark_store::now;

const MOST_KEPT: usize = 100;
const LONGEST_TASK: usize = 200;

#[derive(Default)]
pub struct RecentCalls(Mutex<VecDeque<AgentCall>>);

impl RecentCalls {
    pub fn note(&self, task: &str, called_at: i64, reply: &Reply) {
        // A call for a run's result may come without a task.
        let task = if task.is_empty() {
            reply.route.as_deref().unwrap_or_default()
        } else {
            task
        };
        let mut calls = self.0.lock();
        let number = calls.front().map_or(1, |last| last.number + 1);
        calls.push_front(AgentCall {
            number,
            task: task.chars().take(LONGEST_TASK).collect(),
            status: reply.status,
            characters: reply.text.chars().count().try_into().unwrap_or(u32::MAX),
            called_at,
            took_ms: (now() - called_at).try_into().unwrap_or(0),
        });
        calls.truncate(MOST_KEPT);
    }

    /// Newest first.
    pub fn list(&self) -> Vec<AgentCall> {
        self.0.lock().iter().cloned().collect()
    }
}

#[test]
fn only_the_newest_calls_are_kept() {
    let (status, values) = (waymark_api::Status::Done, Default::default());
    let reply = Reply {
        status,
        text: "done ✓".into(),
        values,
        route: Some("pay".into()),
        run: None,
        held: Vec::new(),
        bad_data: None,
    };
    let calls = RecentCalls::default();
    (0..=MOST_KEPT).for_each(|_| calls.note("", now(), &reply));
    let calls = calls.list();
    assert_eq!(
        (
            calls.len(),
            calls[0].number,
            calls[0].characters,
            &*calls[0].task
        ),
        (MOST_KEPT, 101, 6, "pay")
    );
}
