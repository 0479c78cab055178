//! Keeps the demo site and its route alive. A route's site includes its port, so the home remembers the port.

use std::sync::Arc;

use tokio::sync::Mutex;
use waymark_api::{
    Api, ApiError, Call, Demo, DemoDesign, ErrorCode, Event, Inputs, Origin, Purpose, Result,
    Status,
};
use waymark_demo::{Site, story};
use waymark_engine::{Engine, Shared};
use waymark_route::{site_of, task_key};
use waymark_store::SavedRoute;

const PORT_NOTE: &str = "demo port";

pub struct DemoSite {
    shared: Arc<Shared>,
    engine: Arc<Engine>,
    site: Mutex<Option<Site>>,
}

impl DemoSite {
    pub fn new(shared: Arc<Shared>, engine: Arc<Engine>) -> Self {
        Self {
            shared,
            engine,
            site: Mutex::new(None),
        }
    }

    pub async fn open(&self, design: Option<DemoDesign>) -> Result<Demo> {
        let mut site = self.site.lock().await;
        let site = self.started(&mut site).await?;
        let design = design.unwrap_or(site.design());
        let route = self.learned(site, false).await?;
        site.set_design(design);
        Ok(describe(site, route))
    }

    pub async fn reset(&self, relearn: bool) -> Result<Demo> {
        let mut site = self.site.lock().await;
        let site = self.started(&mut site).await?;
        site.set_design(DemoDesign::Original);
        let route = self.learned(site, relearn).await?;
        self.shared.store.discard_repairs(route.id)?;
        self.shared.store.clear_broken_steps(route.id)?;
        self.shared.emit(Event::Repairs);
        self.shared.emit(Event::Routes);
        Ok(describe(site, route))
    }

    /// Starts the site if a call with this task and address is about to visit it.
    pub async fn start_for(&self, task: &str, url: Option<&str>) -> Result<()> {
        let Some(port) = self.remembered_port()? else {
            return Ok(());
        };
        let route = if url.is_none() {
            self.shared.store.find_route(task).ok()
        } else {
            None
        };
        let visited = route
            .as_ref()
            .map(|route| route.site.clone())
            .or_else(|| site_of(url?));
        if visited != Some(waymark_demo::host(port)) {
            return Ok(());
        }
        if route.is_some_and(|route| task_key(&route.task) == task_key(story::TASK)) {
            return self.open(None).await.map(drop);
        }
        let mut site = self.site.lock().await;
        if site.is_none() {
            // If the port is taken, the call means whatever listens there now.
            *site = Site::start(port).await.ok();
        }
        Ok(())
    }

    fn remembered_port(&self) -> Result<Option<u16>> {
        Ok(self
            .shared
            .store
            .note(PORT_NOTE)?
            .and_then(|port| port.parse().ok()))
    }

    async fn started<'a>(&self, slot: &'a mut Option<Site>) -> Result<&'a Site> {
        let site = match slot.take() {
            Some(site) => site,
            None => self.start().await?,
        };
        Ok(slot.insert(site))
    }

    async fn start(&self) -> Result<Site> {
        if let Some(port) = self.remembered_port()? {
            match Site::start(port).await {
                Ok(site) => return Ok(site),
                Err(_) => self.forget(&waymark_demo::host(port))?,
            }
        }
        let site = Site::start(0).await.map_err(|error| {
            ApiError::internal(format!(
                "The demo site cannot listen on this computer's loopback address: {error}."
            ))
        })?;
        self.shared
            .store
            .set_note(PORT_NOTE, &site.port().to_string())?;
        Ok(site)
    }

    /// Frees the routes' names for those that will be learned on the new port.
    fn forget(&self, host: &str) -> Result<()> {
        let store = &self.shared.store;
        for task in [story::TASK, story::METER_TASK] {
            if let Some(route) = store.route_for(host, task)? {
                store.delete_route(route.id)?;
            }
        }
        for (name, _) in store
            .secrets(host)
            .unwrap_or_default()
            .iter()
            .filter(|(_, value)| value == story::PASSWORD)
        {
            store.delete_secret(host, name)?;
        }
        Ok(())
    }

    async fn learned(&self, site: &Site, again: bool) -> Result<SavedRoute> {
        let saved = || {
            self.shared
                .store
                .route_for(&waymark_demo::host(site.port()), story::TASK)
        };
        if let Some(route) = saved()?.filter(|route| !route.retired && !again) {
            return Ok(route);
        }
        site.set_design(DemoDesign::Original);
        let call = Call {
            task: story::TASK.into(),
            url: Some(site.url()),
            steps: Some(story::steps()),
            save: true,
            inputs: inputs(),
            origin: Origin::Cli,
            purpose: Purpose::Learn,
            ..Call::default()
        };
        let reply = self.engine.call(call).await?;
        saved()?
            .filter(|_| reply.status == Status::Saved)
            .ok_or_else(|| {
                ApiError::new(
                    ErrorCode::Browser,
                    format!("The demo's route could not be learned.\n{}", reply.text),
                )
            })
    }
}

fn inputs() -> Inputs {
    Inputs::from([(story::INPUT.into(), story::MONTH.into())])
}

fn describe(site: &Site, route: SavedRoute) -> Demo {
    Demo {
        url: site.url(),
        route: route.name,
        inputs: inputs(),
        design: site.design(),
        readings: site.readings(),
    }
}
