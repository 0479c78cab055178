//! The part of the site for business customers: a sign-in with a one-time code, sessions that run out, and
//! invoices on several pages.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{Form, Path, Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, COOKIE, SET_COOKIE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use parking_lot::Mutex;
use serde::Deserialize;
use totp_rs::Totp;

use crate::invoices::Invoice;
use crate::story::{LOGIN, PASSWORD, SEED};
use crate::{pages, pdf};

const SESSION_LASTS: Duration = Duration::from_secs(10 * 60);
const PAGE_SIZE: usize = 4;
const ISSUED_AT_FIRST: usize = 9;
const MONTHS: [&str; 14] = [
    "2026-01", "2026-02", "2026-03", "2026-04", "2026-05", "2026-06", "2026-07", "2026-08",
    "2026-09", "2026-10", "2026-11", "2026-12", "2027-01", "2027-02",
];

#[derive(Default)]
pub struct Account {
    issued_since: usize,
    /// Its number is the cookie. It has no start until the code has been given.
    session: (u32, Option<Instant>),
    last_code_period: u64,
}

pub type SharedAccount = Arc<Mutex<Account>>;

impl Account {
    pub fn end_session(&mut self) {
        self.session = (self.session.0 + 1, None);
    }

    pub fn issue_invoice(&mut self) {
        self.issued_since += 1;
    }

    /// Newest first.
    fn invoices(&self) -> Vec<Invoice> {
        let invoice = |(month, at): (&&'static str, u32)| Invoice {
            month,
            number: 70100 + at * 37,
            kwh: 4200 + at * 131,
            settled: true,
        };
        let mut all: Vec<_> = MONTHS
            .iter()
            .zip(0..)
            .take(ISSUED_AT_FIRST + self.issued_since)
            .map(invoice)
            .collect();
        all.reverse();
        all
    }

    fn cookie(&self) -> String {
        format!("business={}", self.session.0)
    }

    fn knows(&self, headers: &HeaderMap) -> bool {
        let cookies = headers
            .get(COOKIE)
            .and_then(|cookies| cookies.to_str().ok())
            .unwrap_or_default();
        cookies
            .split(';')
            .any(|cookie| cookie.trim() == self.cookie())
    }

    fn admits(&self, headers: &HeaderMap) -> bool {
        self.knows(headers)
            && self
                .session
                .1
                .is_some_and(|since| since.elapsed() < SESSION_LASTS)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Given {
    login: String,
    password: String,
    code: String,
    page: usize,
}

pub fn router(account: SharedAccount) -> Router {
    Router::new()
        .route("/business", get(list))
        .route(
            "/business/sign-in",
            get(async || Html(pages::business_sign_in(false))).post(sign_in),
        )
        .route(
            "/business/code",
            get(async || Html(pages::business_code(false))).post(code),
        )
        .route("/business/issue", post(issue))
        .route("/business/files/{name}", get(file))
        .with_state(account)
}

fn to_sign_in() -> Response {
    Redirect::to("/business/sign-in").into_response()
}

async fn sign_in(State(account): State<SharedAccount>, Form(given): Form<Given>) -> Response {
    if given.login != LOGIN || given.password != PASSWORD {
        return Html(pages::business_sign_in(true)).into_response();
    }
    let mut account = account.lock();
    account.end_session();
    (
        [(
            SET_COOKIE,
            format!("{}; Path=/; HttpOnly; SameSite=Lax", account.cookie()),
        )],
        Redirect::to("/business/code"),
    )
        .into_response()
}

async fn code(
    State(account): State<SharedAccount>,
    headers: HeaderMap,
    Form(given): Form<Given>,
) -> Response {
    let mut account = account.lock();
    if !account.knows(&headers) {
        return to_sign_in();
    }
    let period = Totp::from_url_unchecked(SEED)
        .ok()
        .and_then(|totp| totp.check_current(&given.code));
    // As on a real site, a code works once.
    let Some(period) = period.filter(|period| *period > account.last_code_period) else {
        return Html(pages::business_code(true)).into_response();
    };
    (account.last_code_period, account.session.1) = (period, Some(Instant::now()));
    Redirect::to("/business").into_response()
}

async fn list(
    State(account): State<SharedAccount>,
    headers: HeaderMap,
    Query(given): Query<Given>,
) -> Response {
    let account = account.lock();
    if !account.admits(&headers) {
        return to_sign_in();
    }
    let invoices = account.invoices();
    let pages: Vec<_> = invoices.chunks(PAGE_SIZE).collect();
    let page = given.page.clamp(1, pages.len());
    Html(pages::business_invoices(pages[page - 1], page, pages.len())).into_response()
}

async fn issue(State(account): State<SharedAccount>) -> Redirect {
    account.lock().issue_invoice();
    Redirect::to("/business")
}

async fn file(
    State(account): State<SharedAccount>,
    headers: HeaderMap,
    Path(name): Path<String>,
) -> Response {
    let account = account.lock();
    if !account.admits(&headers) {
        return to_sign_in();
    }
    let Some(invoice) = account
        .invoices()
        .into_iter()
        .find(|invoice| invoice.file_name() == name)
    else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let headers = [
        (CONTENT_TYPE, "application/pdf".into()),
        (
            CONTENT_DISPOSITION,
            format!("attachment; filename=\"{name}\""),
        ),
    ];
    (headers, pdf::render(&invoice)).into_response()
}
