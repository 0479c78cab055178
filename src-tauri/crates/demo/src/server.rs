use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use axum::Router;
use axum::extract::{Form, Path, Request, State};
use axum::http::StatusCode;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE, COOKIE, HeaderValue, SET_COOKIE,
};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use waymark_api::DemoDesign;

use crate::business::{self, SharedAccount};
use crate::look::Look;
use crate::{invoices, pages, pdf, story};

/// It guards nothing real, and a fixed one stays valid when the engine restarts.
const SESSION: &str = "larkfield=signed-in";
/// Long enough that a careless script would read the placeholder.
const BALANCE_DELAY: Duration = Duration::from_millis(120);

type Design = Arc<Mutex<DemoDesign>>;

/// The site, served on the loopback address until this is dropped.
pub struct Site {
    port: u16,
    design: Design,
    account: SharedAccount,
    readings: Arc<AtomicU32>,
    server: JoinHandle<io::Result<()>>,
}

/// The host and port of the site when it listens on this port.
pub fn host(port: u16) -> String {
    format!("{}:{port}", Ipv4Addr::LOCALHOST)
}

impl Site {
    /// The port 0 is any free one.
    pub async fn start(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let (port, design) = (listener.local_addr()?.port(), Design::default());
        let (account, readings) = (SharedAccount::default(), Arc::<AtomicU32>::default());
        let routes = router(design.clone(), readings.clone())
            .merge(business::router(account.clone()))
            .layer(middleware::map_response(forbid_caching));
        Ok(Self {
            port,
            design,
            account,
            readings,
            server: tokio::spawn(axum::serve(listener, routes).into_future()),
        })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Where the task starts. It shows its form to everyone, so the task can be learned in any profile at any time.
    pub fn url(&self) -> String {
        format!("http://{}/sign-in", host(self.port))
    }

    /// Lets the session of the business customer run out.
    pub fn end_session(&self) {
        self.account.lock().end_session();
    }

    /// Sends the business customer the next month's invoice.
    pub fn issue_invoice(&self) {
        self.account.lock().issue_invoice();
    }

    /// How many meter readings it has received.
    pub fn readings(&self) -> u32 {
        self.readings.load(Ordering::Relaxed)
    }

    pub fn design(&self) -> DemoDesign {
        *self.design.lock()
    }

    pub fn set_design(&self, design: DemoDesign) {
        *self.design.lock() = design;
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.abort();
    }
}

fn router(design: Design, readings: Arc<AtomicU32>) -> Router {
    let page = |draw: fn(Look) -> String| {
        get(move |State(design)| async move { Html(draw(look(&design))) })
    };
    let take_reading = async move || {
        readings.fetch_add(1, Ordering::Relaxed);
        Redirect::to("/meter/thanks")
    };
    Router::new()
        .route("/", get(async || Redirect::to("/overview")))
        .route("/overview", page(pages::overview))
        .route("/invoices", page(|look| pages::invoices(look, false)))
        .route("/archive", page(|look| pages::invoices(look, false)))
        .route("/invoices/past", page(|look| pages::invoices(look, true)))
        .route("/tariff", page(pages::tariff))
        .route(story::METER_PATH, page(pages::meter).post(take_reading))
        .route("/meter/thanks", page(pages::meter_thanks))
        .route("/api/balance", get(balance))
        .route("/files/{name}", get(file))
        .route_layer(middleware::from_fn(require_session))
        .route(
            "/sign-in",
            page(|look| pages::sign_in(look, false)).post(sign_in),
        )
        .fallback(async |State(design)| not_found(&design))
        .with_state(design)
}

fn look(design: &Design) -> Look {
    Look(*design.lock())
}

async fn require_session(request: Request, next: Next) -> Response {
    let cookies = request
        .headers()
        .get(COOKIE)
        .and_then(|cookies| cookies.to_str().ok())
        .unwrap_or_default();
    if cookies.split(';').any(|cookie| cookie.trim() == SESSION) {
        next.run(request).await
    } else {
        Redirect::to("/sign-in").into_response()
    }
}

/// A change of design has to show at once.
async fn forbid_caching(mut response: Response) -> Response {
    response
        .headers_mut()
        .insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Credentials {
    login: String,
    password: String,
}

async fn sign_in(State(design): State<Design>, Form(given): Form<Credentials>) -> Response {
    if given.login != story::LOGIN || given.password != story::PASSWORD {
        return Html(pages::sign_in(look(&design), true)).into_response();
    }
    (
        [(
            SET_COOKIE,
            format!("{SESSION}; Path=/; HttpOnly; SameSite=Lax"),
        )],
        Redirect::to("/overview"),
    )
        .into_response()
}

async fn balance() -> &'static str {
    tokio::time::sleep(BALANCE_DELAY).await;
    story::BALANCE
}

async fn file(State(design): State<Design>, Path(name): Path<String>) -> Response {
    let Some(invoice) =
        invoices::on_show(look(&design).0).find(|invoice| invoice.file_name() == name)
    else {
        return not_found(&design);
    };
    let headers = [
        (CONTENT_TYPE, "application/pdf".into()),
        (
            CONTENT_DISPOSITION,
            format!("attachment; filename=\"{name}\""),
        ),
    ];
    (headers, pdf::render(invoice)).into_response()
}

fn not_found(design: &Design) -> Response {
    (StatusCode::NOT_FOUND, Html(pages::not_found(look(design)))).into_response()
}
