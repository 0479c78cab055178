//! The operations on recordings.

use waymark_api::{
    ApiError, Id, RecordPointing, Recording, Result, RouteSummary, Screen, StartRecording,
};

use super::recording::Recorder;
use super::relay::in_time;
use super::screen::Own;
use super::screens::Live;

impl Live {
    fn recorder(&self, screen: i64) -> Result<Recorder> {
        let recorder = self.screen(screen)?.recorder().cloned();
        recorder.ok_or_else(|| ApiError::invalid(format!("Screen {screen} is not a recording.")))
    }

    pub async fn start_recording(&self, start: StartRecording) -> Result<Screen> {
        let (job, turn, learning) = self.jobs.open_recording(start).await?;
        let recorder = Recorder::start(job.clone(), turn, learning).await;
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

    pub async fn save_recording(&self, Id { id }: Id) -> Result<RouteSummary> {
        if self.screen(id)?.question().is_some() {
            return Err(ApiError::conflict(
                "The page is asking something. Answer it first.",
            ));
        }
        let route = self.recorder(id)?.save().await?;
        self.close_screen(Id { id }).await?;
        Ok(self.jobs.shared.store.route_summary(route)?)
    }
}
