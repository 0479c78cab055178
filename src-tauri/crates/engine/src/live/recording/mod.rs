//! Recording: one task for each recording turns a person's input into steps, and watches their effects between inputs.

mod gesture;
mod keys;
mod late;
mod mouse;
mod take;

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use take::Take;
use tokio::sync::{mpsc, oneshot, watch};
use waymark_api::{
    ApiError, Id, InputEvent, Navigation, RecordPointing, Recording, Result, RouteSummary, Screen,
    StartRecording,
};
use waymark_browser::Element;

use super::seat::Own;
use super::{Live, in_time, refusal};
use crate::driver::Outcome;
use crate::jobs::Turn;

type Errand = Box<dyn for<'a> FnOnce(&'a mut Take) -> BoxFuture<'a, ()> + Send>;

#[derive(Clone)]
pub struct Recorder {
    errands: mpsc::UnboundedSender<Errand>,
    recording: watch::Receiver<Recording>,
}

impl Recorder {
    /// The work is queued at once, not when the future is awaited.
    fn ask<T: Send + 'static, W>(&self, work: W) -> impl Future<Output = Result<T>> + use<T, W>
    where
        W: for<'a> FnOnce(&'a mut Take) -> BoxFuture<'a, Outcome<T>> + Send + 'static,
    {
        let (answer, answered) = oneshot::channel();
        let _ = self.errands.send(Box::new(move |take| {
            async move {
                let outcome = take.progress().bound(work(take)).await;
                take.publish();
                let _ = answer.send(outcome);
            }
            .boxed()
        }));
        async {
            answered
                .await
                .map_err(|_| ApiError::not_found("The recording has been closed."))?
                .map_err(refusal)
        }
    }

    pub async fn input(&self, event: InputEvent) -> Result<()> {
        self.ask(move |take| take.input(event).boxed()).await
    }

    pub async fn navigate(&self, to: Navigation) -> Result<()> {
        self.ask(move |take| take.navigate(to).boxed()).await
    }

    pub async fn choose(&self, select: Element, index: usize, label: String) -> Result<()> {
        self.ask(move |take| take.choose(select, index, label).boxed())
            .await
    }

    pub async fn upload(&self, path: String) -> Result<()> {
        self.ask(move |take| take.upload(path).boxed()).await
    }

    /// It is not waited for, as the page may ask again at once and so hold the recording's task up.
    pub fn answered(&self, goes_ahead: bool) {
        drop(self.ask(move |take| take.answered(goes_ahead).boxed()));
    }
}

async fn record(mut take: Take, turn: Turn, mut errands: mpsc::UnboundedReceiver<Errand>) {
    let (cancelled, window) = (take.job.cancellation(), take.window().clone());
    loop {
        let is_watching = take.is_watching() && window.held().is_none();
        tokio::select! {
            biased;
            () = cancelled.cancelled() => break,
            Some(errand) = errands.recv() => errand(&mut take).await,
            () = window.until_held(), if is_watching => {}
            () = take.await_rest(), if is_watching => {
                let _ = take.progress().bound(take.rest()).await;
                take.publish();
            }
        }
    }
    take.desk.clear_after(&take.job, turn);
}

impl Live {
    fn recorder(&self, screen: i64) -> Result<Recorder> {
        let recorder = self.seat(screen)?.recorder().cloned();
        recorder.ok_or_else(|| ApiError::invalid(format!("Screen {screen} is not a recording.")))
    }

    pub async fn start_recording(&self, start: StartRecording) -> Result<Screen> {
        let (job, request) = self.desk.recording_job(start)?;
        let turn = job.take_turn().await;
        let learning = match self.desk.open_recording(&job, &request).await {
            Ok(learning) => learning,
            Err(failure) => {
                self.desk.clear_after(&job, turn);
                return Err(refusal(failure));
            }
        };
        let (take, recording) = Take::new(Arc::clone(&self.desk), job.clone(), learning);
        take.note_shown().await;
        let (errands, queue) = mpsc::unbounded_channel();
        tokio::spawn(record(take, turn, queue));
        self.seat_own(&job, Own::Recording(Recorder { errands, recording }))
            .await
    }

    pub fn get_recording(&self, Id { id }: Id) -> Result<Recording> {
        Ok(self.recorder(id)?.recording.borrow().clone())
    }

    pub async fn record_pointing(
        &self,
        RecordPointing { at, read_as }: RecordPointing,
    ) -> Result<()> {
        let recorder = self.recorder(at.screen)?;
        let element = in_time(self.seat(at.screen)?.picked_by(at)).await?;
        recorder
            .ask(move |take| take.observe(element, read_as).boxed())
            .await
    }

    pub async fn undo_recording(&self, Id { id }: Id) -> Result<()> {
        self.recorder(id)?.ask(|take| take.undo().boxed()).await
    }

    pub async fn save_recording(&self, Id { id }: Id) -> Result<RouteSummary> {
        if self.seat(id)?.question().is_some() {
            return Err(ApiError::conflict(
                "The page is asking something. Answer it first.",
            ));
        }
        let route = self.recorder(id)?.ask(|take| take.save().boxed()).await?;
        self.close_screen(Id { id }).await?;
        Ok(self.desk.shared.store.route_summary(route)?)
    }
}
