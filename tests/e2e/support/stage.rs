//! A site on the loopback address whose pages a test can swap, and which remembers what was posted to it.
//!
//! As a proxy, it answers for every host.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderMap, HeaderName, Method, Response, Uri};
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use super::until;

/// Every page can `post` to the site, `say` something in its status line, and `act`, which does both.
const HEAD: &str = "<!doctype html><meta charset=utf-8><title>Acme</title><script>
const $ = selector => document.querySelector(selector);
const post = (body, to = '/api/do') => fetch(to, {method: 'POST', body, keepalive: true});
const get = address => fetch(address).then(answer => answer.text());
const say = text => { $('#note').textContent = text };
const act = (what, text) => post(what).then(() => say(text));
</script><body>";
const FOOT: &str = "<p id=note role=status></p>";

/// `OTHER_SITE` and `THIS_SITE` in a body or a header stand for the stage under each of its two host names.
#[derive(Debug, Clone)]
pub struct Answer {
    pub body: String,
    pub status: u16,
    pub delay: Duration,
    pub headers: Vec<(String, String)>,
}

impl From<&str> for Answer {
    fn from(body: &str) -> Self {
        Self {
            body: body.into(),
            status: 200,
            delay: Duration::ZERO,
            headers: Vec::new(),
        }
    }
}

impl From<String> for Answer {
    fn from(body: String) -> Self {
        body.as_str().into()
    }
}

impl Answer {
    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    pub fn after_ms(self, delay: u64) -> Self {
        Self {
            delay: Duration::from_millis(delay),
            ..self
        }
    }

    pub fn status(status: u16, body: &str) -> Self {
        Self {
            status,
            ..body.into()
        }
    }

    /// It comes after the test has ended.
    pub fn never() -> Self {
        Self {
            delay: Duration::from_secs(600),
            ..Self::status(200, "")
        }
    }
}

#[derive(Default)]
struct Site {
    port: u16,
    pages: HashMap<String, Answer>,
    effects: Vec<String>,
    visits: Vec<(String, HeaderMap)>,
}

pub struct Stage {
    site: Arc<Mutex<Site>>,
    server: JoinHandle<()>,
}

impl Stage {
    /// A site with this page at `/`.
    pub async fn showing(page: impl Into<Answer>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let site = Arc::new(Mutex::new(Site {
            port: listener.local_addr().unwrap().port(),
            ..Site::default()
        }));
        let router = axum::Router::new()
            .fallback(answer)
            .with_state(site.clone());
        let stage = Self {
            site,
            server: tokio::spawn(async { axum::serve(listener, router).await.unwrap() }),
        };
        stage.set("/", page);
        stage
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.site.lock().port)
    }

    /// A path with a query answers that query alone. What is under `/api/` is sent bare, and is empty unless set.
    pub fn set(&self, path: &str, page: impl Into<Answer>) {
        self.site.lock().pages.insert(path.into(), page.into());
    }

    /// Takes every page away.
    pub fn clear(&self) {
        self.site.lock().pages.clear();
    }

    /// Waits for this body, and leaves it among the effects.
    pub async fn until_posted(&self, body: &str) {
        until(async || self.site.lock().effects.iter().any(|posted| posted == body)).await;
    }

    /// The headers of each request for this path since this was last asked about it.
    pub fn take_visits(&self, path: &str) -> Vec<HeaderMap> {
        let mut site = self.site.lock();
        site.visits
            .extract_if(.., |(own, _)| own == path)
            .map(|(_, headers)| headers)
            .collect()
    }

    /// The bodies that were posted since this was last asked, in order.
    pub fn take_effects(&self) -> Vec<String> {
        std::mem::take(&mut self.site.lock().effects)
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.server.abort();
    }
}

async fn answer(
    State(site): State<Arc<Mutex<Site>>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response<Body> {
    // Chromium's own requests come through a proxy too.
    let is_ours = uri
        .host()
        .is_none_or(|host| host == "127.0.0.1" || host.ends_with(".test"));
    let is_data = uri.path().starts_with("/api/");
    let (page, port) = {
        let mut site = site.lock();
        // Trackers and the like post to `/api/noise`, which is no effect of the job.
        if method != Method::GET && is_ours && !uri.path().starts_with("/api/noise") {
            site.effects
                .push(String::from_utf8_lossy(&body).into_owned());
        }
        site.visits.push((uri.path().into(), headers));
        let page = site
            .pages
            .get(uri.path_and_query().map_or("", |path| path.as_str()))
            .or_else(|| site.pages.get(uri.path()))
            .cloned();
        (
            page.unwrap_or_else(|| Answer::status(if is_data { 200 } else { 404 }, "")),
            site.port,
        )
    };
    tokio::time::sleep(page.delay).await;

    let with_sites = |text: &str| {
        text.replace("OTHER_SITE", &format!("http://localhost:{port}"))
            .replace("THIS_SITE", &format!("http://127.0.0.1:{port}"))
    };
    let text = if is_data {
        page.body
    } else {
        format!("{HEAD}{}{FOOT}", page.body)
    };
    let response = Response::builder().status(page.status);
    let response = response
        .header("Content-Type", "text/html")
        .header("Cache-Control", "no-store");
    let mut response = response.body(with_sites(&text).into()).unwrap();
    for (name, value) in &page.headers {
        response.headers_mut().insert(
            name.parse::<HeaderName>().unwrap(),
            with_sites(value).parse().unwrap(),
        );
    }
    response
}
