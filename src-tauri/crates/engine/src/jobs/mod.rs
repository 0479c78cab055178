//! Learning, replay and repair.

use std::sync::Arc;

use waymark_api::{ApiError, Call, ControlRun, Reply, Result, RunSummary, StartRun, Status, Values};

use crate::Shared;

const UNAVAILABLE: &str = "This build cannot run routes.";

pub struct Jobs;

impl Jobs {
    pub fn new(_shared: Arc<Shared>) -> Self {
        Self
    }

    pub async fn call(&self, _call: Call) -> Reply {
        let text = format!("error: {UNAVAILABLE}");
        Reply { status: Status::Error, text, values: Values::new(), route: None, run: None }
    }

    pub async fn start_run(&self, _start: StartRun) -> Result<RunSummary> {
        Err(ApiError::internal(UNAVAILABLE))
    }

    pub async fn control_run(&self, _control: ControlRun) -> Result<()> {
        Err(ApiError::internal(UNAVAILABLE))
    }

    pub fn ledgers(&self) -> Result<Vec<waymark_api::JobSummary>> {
        Ok(Vec::new())
    }

    pub async fn shutdown(&self) {}

    pub fn is_idle(&self) -> bool {
        true
    }
}
