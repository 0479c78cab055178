//! The handle of a recording, whose work is done in order by one task.

use futures::FutureExt;
use futures::future::BoxFuture;

use tokio::sync::{mpsc, oneshot, watch};
use waymark_api::{ApiError, InputEvent, Inputs, Navigation, Recording, Result};
use waymark_browser::Element;
use waymark_route::ProposedInput;
use waymark_store::SavedRoute;

use super::session::RecordingSession;
use crate::failure::Outcome;
use crate::jobs::{OpenedRecording, Turn};

type Task = Box<dyn for<'a> FnOnce(&'a mut RecordingSession) -> BoxFuture<'a, ()> + Send>;

#[derive(Clone)]
pub struct Recorder {
    tasks: mpsc::UnboundedSender<Task>,
    recording: watch::Receiver<Recording>,
}

impl Recorder {
    pub async fn start(
        OpenedRecording {
            job,
            turn,
            learning,
            faults,
            caveat,
        }: OpenedRecording,
    ) -> Self {
        let (session, recording) = RecordingSession::new(job, learning, faults, caveat);
        session.publish();
        session.note_shown().await;
        let (tasks, queue) = mpsc::unbounded_channel();
        tokio::spawn(record(session, turn, queue));
        Self { tasks, recording }
    }

    pub fn recording(&self) -> Recording {
        self.recording.borrow().clone()
    }

    /// The work is queued at once, not when the future is awaited.
    fn ask<T: Send + 'static, W>(&self, work: W) -> impl Future<Output = Result<T>> + use<T, W>
    where
        W: for<'a> FnOnce(&'a mut RecordingSession) -> BoxFuture<'a, Outcome<T>> + Send + 'static,
    {
        let (answer, answered) = oneshot::channel();
        let _ = self.tasks.send(Box::new(move |session| {
            async move {
                let outcome = session.progress().bound(work(session)).await;
                session.publish();
                let _ = answer.send(outcome);
            }
            .boxed()
        }));
        async {
            answered
                .await
                .map_err(|_| ApiError::not_found("The recording has been closed."))?
                .map_err(ApiError::from)
        }
    }

    pub async fn input(&self, event: InputEvent) -> Result<()> {
        self.ask(move |session| session.input(event).boxed()).await
    }

    pub async fn navigate(&self, to: Navigation) -> Result<()> {
        self.ask(move |session| session.navigate(to).boxed()).await
    }

    pub async fn choose(&self, select: Element, index: usize, label: String) -> Result<()> {
        self.ask(move |session| session.choose(select, index, label).boxed())
            .await
    }

    pub async fn upload(&self, path: String) -> Result<()> {
        self.ask(move |session| session.upload(path).boxed()).await
    }

    pub async fn observe(&self, element: Element, read_as: Option<String>) -> Result<()> {
        self.ask(move |session| session.observe(element, read_as).boxed())
            .await
    }

    pub async fn undo(&self) -> Result<()> {
        self.ask(|session| session.undo().boxed()).await
    }

    pub async fn save(&self, inputs: Vec<ProposedInput>) -> Result<(SavedRoute, Inputs)> {
        self.ask(|session| session.save(inputs).boxed()).await
    }

    pub async fn discard(&self) -> Result<()> {
        self.ask(|session| async { session.discard() }.boxed())
            .await
    }

    /// It is not waited for, as the page may ask again at once and so hold the recording's task up.
    pub fn answered(&self, goes_ahead: bool) {
        drop(self.ask(move |session| session.answered(goes_ahead).boxed()));
    }
}

async fn record(
    mut session: RecordingSession,
    turn: Turn,
    mut tasks: mpsc::UnboundedReceiver<Task>,
) {
    let (cancelled, window) = (session.job.cancellation(), session.window().clone());
    loop {
        let is_watching = session.is_watching() && window.held().is_none();
        tokio::select! {
            biased;
            () = cancelled.cancelled() => break,
            Some(task) = tasks.recv() => task(&mut session).await,
            () = window.until_held(), if is_watching => {}
            () = session.await_rest(), if is_watching => {
                let _ = session.progress().bound(session.rest()).await;
                session.publish();
            }
        }
    }

    turn.clear();
}
