//! The operations on recordings.

use std::sync::Arc;

use waymark_api::{
    ApiError, Id, RecordPointing, Recording, Result, RouteSummary, RunSetup, SaveRecording, Screen,
    StartRecording,
};
use waymark_route::task_key;

use super::recording::Recorder;
use super::relay::in_time;
use super::screen::{LiveScreen, Own};
use super::screens::Live;
use crate::jobs::Job;

impl Live {
    fn recorder(&self, screen: i64) -> Result<Recorder> {
        let recorder = self.screen(screen)?.recorder().cloned();
        recorder.ok_or_else(|| ApiError::invalid(format!("Screen {screen} is not a recording.")))
    }

    fn recordings_of(&self, task: &str, profile: &str) -> Vec<Arc<LiveScreen>> {
        let is_it = |job: Arc<Job>| {
            job.key.profile == profile && task_key(&job.status.lock().task) == task_key(task)
        };
        let mut screens = self.open_screens();
        screens.retain(|live| live.recorder().is_some() && live.job().is_ok_and(is_it));
        screens
    }

    pub fn is_recording(&self, task: &str, profile: &str) -> bool {
        !self.recordings_of(task, profile).is_empty()
    }

    pub async fn start_recording(&self, start: StartRecording) -> Result<Screen> {
        let request = self.jobs.read_recording(start)?;
        let mut open = self
            .recordings_of(&request.task, &request.key.profile)
            .into_iter();
        if let Some(live) =
            open.find(|live| live.job().is_ok_and(|job| job.key.site == request.key.site))
        {
            return live.describe().await;
        }
        let opened = self.jobs.open_recording(request).await?;
        let job = opened.job.clone();
        let recorder = Recorder::start(opened).await;
        self.add_own(&job, Own::Recording(recorder)).await
    }

    pub fn get_recording(&self, Id { id }: Id) -> Result<Recording> {
        Ok(self.recorder(id)?.recording())
    }

    pub async fn record_pointing(
        &self,
        RecordPointing { at, read_as }: RecordPointing,
    ) -> Result<()> {
        let recorder = self.recorder(at.screen)?;
        let element = in_time(self.screen(at.screen)?.picked_by(at)).await?;
        recorder.observe(element, read_as).await
    }

    pub async fn undo_recording(&self, Id { id }: Id) -> Result<()> {
        self.recorder(id)?.undo().await
    }

    pub async fn save_recording(
        &self,
        SaveRecording { id, inputs }: SaveRecording,
    ) -> Result<RouteSummary> {
        if self.screen(id)?.question().is_some() {
            return Err(ApiError::conflict(
                "The page is asking something. Answer it first.",
            ));
        }
        let (saved, inputs) = self.recorder(id)?.save(inputs).await?;
        self.close_screen(Id { id }).await?;
        self.jobs
            .start_rehearsal(
                &saved.name,
                RunSetup {
                    inputs,
                    profile: None,
                },
            )
            .await;
        Ok(self.jobs.shared.store.route_summary(saved.id)?)
    }
}
