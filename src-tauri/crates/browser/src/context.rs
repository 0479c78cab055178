//! Contexts: one browser's separate sets of cookies and storage, each gone when it is closed.

use std::time::Duration;

use serde_json::{Value, json};

use crate::connection::Session;
use crate::events::{Events, OwnContexts, Owners};
use crate::{Browser, BrowserError, Launch, Result, Window, cookies, remote};

const ANSWER_LIMIT: Duration = Duration::from_secs(10);
const READ_STORAGE: &str =
    "JSON.stringify([location.origin, { ...localStorage }, { ...sessionStorage }])";

/// A browser that is used only through contexts.
pub struct Host {
    root: Session,
    owners: Owners,
    contexts: OwnContexts,
    launch: Launch,
    /// Absent for one that is not ours to end.
    local: Option<Browser>,
}

pub struct Context {
    id: String,
    root: Session,
    owners: Owners,
    /// What its first page is to find in its storage.
    storage: Option<String>,
    keeps_console: bool,
    is_headless: bool,
}

/// What a sign-in has left behind: all cookies, and the web storage of its last page.
#[derive(Clone, Default)]
pub struct Logins {
    cookies: Vec<Value>,
    storage: Option<String>,
}

impl Logins {
    /// Each may be a key to an account.
    pub fn values(&self) -> Vec<String> {
        let storage: Value = self
            .storage
            .as_deref()
            .and_then(|json| serde_json::from_str(json).ok())
            .unwrap_or_default();
        let stored = [&storage[1], &storage[2]]
            .into_iter()
            .filter_map(Value::as_object)
            .flat_map(|items| items.values());
        self.cookies
            .iter()
            .map(|cookie| &cookie["value"])
            .chain(stored)
            .filter_map(Value::as_str)
            .map(String::from)
            .collect()
    }
}

async fn in_time<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(ANSWER_LIMIT, work)
        .await
        .unwrap_or(Err(BrowserError::Launch(
            "the browser did not answer".into(),
        )))
}

impl Host {
    pub async fn launch(launch: Launch) -> Result<Self> {
        let browser = Browser::launch(&launch).await?;
        let (root, owners) = (browser.root.clone(), browser.owners.clone());
        Ok(Self {
            root,
            owners,
            contexts: OwnContexts::default(),
            launch,
            local: Some(browser),
        })
    }

    /// `launch` still says where downloads go, and whom to trust.
    pub async fn connect(address: &str, launch: Launch) -> Result<Self> {
        let (pipes, contexts) = (remote::connect(address).await?, OwnContexts::default());
        let events = Events {
            own_contexts: Some(contexts.clone()),
            ..Events::new(&launch)?
        };
        let owners = events.owners.clone();
        let host = Self {
            root: Session::open(pipes, events),
            owners,
            contexts,
            launch,
            local: None,
        };
        host.root.set_remote();
        host.root.post(
            "Security.setIgnoreCertificateErrors",
            json!({"ignore": host.launch.ignore_certificate_errors}),
        );
        let attach = json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true});
        in_time(host.root.call::<Value, _>("Target.setAutoAttach", attach)).await?;
        let probe = host.context(&Logins::default(), false).await?;
        in_time(async { remote::set_clock(&probe.open().await?).await }).await?;
        probe.close().await;
        Ok(host)
    }

    pub fn is_alive(&self) -> bool {
        !self.root.has_ended()
    }

    pub async fn context(&self, logins: &Logins, keeps_console: bool) -> Result<Context> {
        let made: Value = in_time(self.root.call(
            "Target.createBrowserContext",
            json!({"disposeOnDetach": true}),
        ))
        .await?;
        let id = made["browserContextId"]
            .as_str()
            .unwrap_or_default()
            .to_owned();
        self.contexts.lock().insert(id.clone());
        let arrivals = self.launch.arrivals();
        self.root.post(
            "Browser.setDownloadBehavior",
            json!({"behavior": "allowAndName", "browserContextId": id, "downloadPath": arrivals, "eventsEnabled": true}),
        );
        let set = cookies::set(&self.root, json!({"browserContextId": id}), &logins.cookies);
        let _ = tokio::time::timeout(ANSWER_LIMIT, set).await;
        Ok(Context {
            id,
            root: self.root.clone(),
            owners: self.owners.clone(),
            storage: logins.storage.clone(),
            is_headless: self
                .local
                .as_ref()
                .is_some_and(|browser| browser.is_headless),
            keeps_console,
        })
    }

    pub async fn close(&self) {
        if let Some(browser) = &self.local {
            browser.close().await;
        }
    }
}

impl Context {
    pub async fn open(&self) -> Result<Window> {
        let window = in_time(crate::browser::open_window(
            &self.root,
            &self.owners,
            Some(&self.id),
            self.is_headless,
        ))
        .await?;
        window.journal.record.lock().console = self.keeps_console.then(Vec::new);
        if let Some(storage) = &self.storage {
            in_time(seed_storage(&window, storage)).await?;
        }
        Ok(window)
    }

    pub async fn logins(&self, window: &Window) -> Logins {
        let cookies = in_time(cookies::read(
            &self.root,
            json!({"browserContextId": self.id}),
        ))
        .await
        .unwrap_or_default();
        let read = async {
            let world = window.top().await?.world;
            world
                .session
                .call::<Value, _>(
                    "Runtime.evaluate",
                    json!({"expression": READ_STORAGE, "contextId": world.context}),
                )
                .await
        };
        let storage = in_time(read)
            .await
            .ok()
            .and_then(|answer| answer["result"]["value"].as_str().map(String::from));
        Logins { cookies, storage }
    }

    pub async fn close(&self) {
        let _ = in_time(self.root.call::<Value, _>(
            "Target.disposeBrowserContext",
            json!({"browserContextId": self.id}),
        ))
        .await;
    }
}

/// Storage can be written only from a page of its origin. It is done once, or signing out would not last.
async fn seed_storage(window: &Window, storage: &str) -> Result<()> {
    let Ok((origin, ..)) = serde_json::from_str::<(String, Value, Value)>(storage) else {
        return Ok(());
    };
    let source = format!(
        "{{ const [origin, local, session] = {storage};
        if (location.origin === origin && top === self) {{
          for (const [name, value] of Object.entries(local)) localStorage.setItem(name, value);
          for (const [name, value] of Object.entries(session)) sessionStorage.setItem(name, value);
        }} }}"
    );
    let (session, window) = (window.session()?, window.clone());
    let script: Value = session
        .call(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({"source": source, "worldName": "logins"}),
        )
        .await?;
    tokio::spawn(async move {
        while window.is_alive() && !window.address().starts_with(&format!("{origin}/")) {
            window.news(Duration::from_millis(50)).await;
        }
        session.post("Page.removeScriptToEvaluateOnNewDocument", script);
    });
    Ok(())
}
