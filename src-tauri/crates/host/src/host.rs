//! Answers the operations that concern the process, and hands all others to the engine.

use std::sync::Arc;

use serde_json::Value;
use waymark_api::*;
use waymark_engine::{Engine, Shared};

use crate::demo::DemoSite;
use crate::endpoint::HttpEndpoint;
use crate::service;

pub struct Host {
    shared: Arc<Shared>,
    demo: Arc<DemoSite>,
    pub engine: Arc<Engine>,
    pub endpoint: HttpEndpoint,
}

impl Host {
    pub fn new(shared: Arc<Shared>) -> Self {
        let engine = Arc::new(Engine::new(shared.clone()));
        Self {
            demo: Arc::new(DemoSite::new(shared.clone(), engine.clone())),
            endpoint: HttpEndpoint::new(shared.clone()),
            engine,
            shared,
        }
    }

    pub fn keep_time(&self) -> impl Future<Output = ()> + use<> {
        let demo = self.demo.clone();
        self.engine.keep_time(Arc::new(move |route| {
            let demo = demo.clone();
            // If the demo cannot start, the run says that its site is not there.
            Box::pin(async move { drop(demo.start_for(&route, None).await) })
        }))
    }

    /// Neither a schedule nor a client over HTTP can start an engine.
    pub async fn may_end(&self) -> bool {
        self.engine.is_idle() && !self.engine.has_work_waiting() && !self.endpoint.listens().await
    }

    pub async fn shutdown(&self) {
        self.engine.shutdown().await;
        self.endpoint.shutdown().await;
    }

    /// The task or route, and the address if one is given, of a request that will open a site.
    fn visit<'a>(&self, request: &'a Request) -> Result<Option<(String, Option<&'a str>)>> {
        Ok(Some(match request {
            Request::call(call) => (call.task.clone(), call.url.as_deref()),
            Request::start_recording(start) => (start.task.clone(), Some(&start.url)),
            Request::start_run(StartRun { route, .. })
            | Request::run_published(RunPublished { route, .. })
            | Request::start_batch(StartBatch { route, .. })
            | Request::open_screen(OpenScreen { route, .. }) => (route.clone(), None),
            Request::resume_batch(resume) => (self.shared.store.batch(resume.id)?.route, None),
            _ => return Ok(None),
        }))
    }
}

impl Responder for Host {
    async fn respond(&self, request: Request) -> Result<Value> {
        if let Some((task, url)) = self.visit(&request)? {
            self.demo.start_for(&task, url).await?;
        }
        request.answer(self, &*self.engine).await
    }

    fn step_aside(&self) -> bool {
        self.engine.stop_if_idle()
    }
}

impl HostApi for Host {
    async fn open_demo(&self, open: OpenDemo) -> Result<Demo> {
        self.demo.open(open.design).await
    }

    async fn reset_demo(&self, reset: ResetDemo) -> Result<Demo> {
        self.demo.reset(reset.relearn).await
    }

    async fn get_service(&self, _: Nothing) -> Result<Service> {
        service::describe(&self.shared.home)
    }

    async fn set_service(&self, SetService { installed }: SetService) -> Result<Service> {
        service::set(&self.shared.home, installed).await
    }

    async fn get_endpoint(&self, _: Nothing) -> Result<Endpoint> {
        Ok(self.endpoint.describe().await)
    }

    async fn set_endpoint(&self, wanted: SetEndpoint) -> Result<Endpoint> {
        self.endpoint.set(wanted).await
    }

    async fn renew_token(&self, _: Nothing) -> Result<Endpoint> {
        self.endpoint.renew_token().await
    }

    async fn list_client_setups(&self, _: Nothing) -> Result<Vec<ClientSetup>> {
        self.endpoint.setups().await
    }
}
