//! The live view, recording and pointing. The jobs offer no screens yet, so each of these is refused.

use waymark_api::*;
use waymark_route::{Rect, Target};

pub struct Live;

fn no_screens<T>() -> Result<T> {
    Err(ApiError::internal("This engine has no live view."))
}

impl Live {
    pub async fn list_screens(&self, _: Nothing) -> Result<Vec<Screen>> {
        no_screens()
    }

    pub async fn open_screen(&self, _: OpenScreen) -> Result<Screen> {
        no_screens()
    }

    pub async fn close_screen(&self, _: Id) -> Result<()> {
        no_screens()
    }

    pub async fn next_frame(&self, _: NextFrame) -> Result<Option<Frame>> {
        no_screens()
    }

    pub async fn set_driver(&self, _: SetDriver) -> Result<()> {
        no_screens()
    }

    pub async fn send_input(&self, _: SendInput) -> Result<()> {
        no_screens()
    }

    pub async fn navigate(&self, _: Navigate) -> Result<()> {
        no_screens()
    }

    pub async fn answer_question(&self, _: AnswerQuestion) -> Result<()> {
        no_screens()
    }

    pub async fn inspect_point(&self, _: Pointing) -> Result<Option<Inspected>> {
        no_screens()
    }

    pub async fn pick_target(&self, _: Pointing) -> Result<Target> {
        no_screens()
    }

    pub async fn find_locator(&self, _: FindLocator) -> Result<Vec<Rect>> {
        no_screens()
    }

    pub async fn start_recording(&self, _: StartRecording) -> Result<Screen> {
        no_screens()
    }

    pub async fn get_recording(&self, _: Id) -> Result<Recording> {
        no_screens()
    }

    pub async fn record_pointing(&self, _: RecordPointing) -> Result<()> {
        no_screens()
    }

    pub async fn undo_recording(&self, _: Id) -> Result<()> {
        no_screens()
    }

    pub async fn save_recording(&self, _: Id) -> Result<RouteSummary> {
        no_screens()
    }

    pub async fn repair_by_pointing(&self, _: Pointing) -> Result<()> {
        no_screens()
    }

    pub async fn redirect_repair(&self, _: RedirectRepair) -> Result<Repair> {
        no_screens()
    }
}
