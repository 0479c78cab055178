//! A call does its work once, however often it is made and whether or not its caller stays.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;
use waymark_api::{Dialect, Origin, Reply, Status};
use waymark_route::timing::KEPT_UNDELIVERED;

use super::job::Job;
use super::reply;
use super::request::Request;

/// How long a caller waits, and in whose words it is told to ask again.
#[derive(Clone, Copy)]
pub struct Patience {
    pub time: Duration,
    pub dialect: Dialect,
}

#[derive(Clone)]
struct PendingCall {
    job: Arc<Job>,
    reply: watch::Receiver<Option<(Reply, Instant)>>,
}

/// By signature: the calls whose replies have not been fetched.
#[derive(Default)]
pub struct PendingCalls(Mutex<HashMap<String, PendingCall>>);

impl PendingCalls {
    /// Does the work, unless an identical call has begun it.
    pub async fn join_or_begin(
        &self,
        signature: &str,
        job: &Arc<Job>,
        work: impl Future<Output = Reply> + Send + 'static,
        patience: Patience,
    ) -> Reply {
        let begin = || {
            let (sender, reply) = watch::channel(None);
            tokio::spawn(async move { sender.send_replace(Some((work.await, Instant::now()))) });
            PendingCall {
                job: job.clone(),
                reply,
            }
        };
        let call = {
            let mut calls = self.0.lock();
            calls.retain(|_, call| {
                call.reply
                    .borrow()
                    .as_ref()
                    .is_none_or(|(_, at)| at.elapsed() < KEPT_UNDELIVERED)
            });
            calls.entry(signature.into()).or_insert_with(begin).clone()
        };
        self.await_reply(call, patience).await
    }

    pub async fn join_run(&self, run: i64, patience: Patience) -> Option<Reply> {
        let is_its = |call: &&PendingCall| match &*call.reply.borrow() {
            Some((reply, _)) => reply.run == Some(run),
            None => call.job.status.lock().run == Some(run),
        };
        let call = self.0.lock().values().find(is_its).cloned()?;
        Some(self.await_reply(call, patience).await)
    }

    async fn await_reply(&self, mut call: PendingCall, patience: Patience) -> Reply {
        let arrived =
            tokio::time::timeout(patience.time, call.reply.wait_for(Option::is_some)).await;
        let Ok(reply) = arrived.map(|reply| reply.ok().and_then(|reply| reply.clone())) else {
            return reply::still_going(&call.job.status.lock(), patience.dialect);
        };
        self.0
            .lock()
            .retain(|_, listed| !listed.reply.same_channel(&call.reply));
        reply.map_or_else(
            || {
                reply::plain(
                    Status::Stopped,
                    "Waymark itself failed. Its log has the cause; please report it",
                )
            },
            |(reply, _)| reply,
        )
    }

    /// For a run that goes on without a call. Its caller will ask again, and must then get this result and not
    /// a second run. The function takes the reply.
    pub fn keep_for_caller(&self, job: &Arc<Job>, request: &Request) -> impl FnOnce(Reply) + use<> {
        let (sender, reply) = watch::channel(None);
        if request.origin != Origin::Studio {
            self.0.lock().insert(
                request.signature.clone(),
                PendingCall {
                    job: job.clone(),
                    reply,
                },
            );
        }
        move |reply| drop(sender.send_replace(Some((reply, Instant::now()))))
    }
}
