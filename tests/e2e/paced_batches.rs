//! Batches on a site that asks to slow down, and that ends its sessions.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use parking_lot::Mutex;
use waymark_api::{Api, Call, Origin, Status};

use crate::support::{Waymark, assert_reply};

#[derive(Default)]
struct Site {
    session: u32,
    writes: u32,
    saved: Vec<String>,
    closed_until: Option<Instant>,
    /// Writes that came although it had asked to wait.
    early: u32,
}

async fn answer(
    State(site): State<Arc<Mutex<Site>>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let mut site = site.lock();
    let form = |title: &str, fields: &str| {
        Html(format!(
            "<h1>{title}</h1><form method=post>{fields}<button>{title}</button></form>"
        ))
        .into_response()
    };
    let is_a_write = method == Method::POST && uri.path() == "/";
    site.writes += u32::from(is_a_write);
    site.session += u32::from(is_a_write && [4, 11].contains(&site.writes));
    let cookie = format!("s={}", site.session);
    match (method == Method::POST, uri.path()) {
        (true, "/login") if body.ends_with("amber-kite") => {
            ([("Set-Cookie", cookie)], Redirect::to("/")).into_response()
        }
        (_, "/login") => form(
            "Sign in",
            "<label>User <input name=u></label><label>Password <input name=p type=password></label>",
        ),
        _ if headers.get("cookie").is_none_or(|own| *own != cookie) => {
            Redirect::to("/login").into_response()
        }
        (false, "/") => form("Add", "<label>Name <input name=name></label>"),
        (false, _) => Html("<h1>Customer added</h1>").into_response(),
        _ if site.writes == 7 => {
            site.closed_until = Some(Instant::now() + Duration::from_secs(2));
            (
                StatusCode::TOO_MANY_REQUESTS,
                [("Retry-After", "2")],
                "Slow down",
            )
                .into_response()
        }
        _ => {
            site.early += u32::from(site.closed_until > Some(Instant::now()));
            site.saved.push(body.replace("name=", ""));
            Redirect::to("/added").into_response()
        }
    }
}

#[cfg(unix)]
#[tokio::test]
async fn each_row_arrives_once_through_a_slowdown_and_two_ended_sessions() {
    let (waymark, site) = (Waymark::start().await, Arc::<Mutex<Site>>::default());
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let router = axum::Router::new()
        .fallback(answer)
        .with_state(site.clone());
    tokio::spawn(async { axum::serve(listener, router).await });
    waymark
        .said(&[
            "secret",
            "set",
            "password",
            "--site",
            &address,
            "--command",
            "echo amber-kite",
        ])
        .await;
    for (task, path, steps) in [
        (
            "sign in",
            "login",
            "fill textbox \"User\" \"kim\"\nfill textbox \"Password\" \"{{secret:password}}\"\nclick button \"Sign in\"",
        ),
        (
            "add",
            "",
            "fill textbox \"Name\" \"{{name}}\"\nclick button \"Add\"",
        ),
    ] {
        let (url, steps, inputs) = (
            Some(format!("http://{address}/{path}")),
            Some(steps.into()),
            [("name".into(), "Zoe".into())].into(),
        );
        let inputs = if task == "add" {
            inputs
        } else {
            Default::default()
        };
        let call = Call {
            task: task.into(),
            url,
            steps,
            inputs,
            save: true,
            origin: Origin::Cli,
            ..Call::default()
        };
        assert_reply(
            &waymark.client.call(call).await.unwrap(),
            Status::Saved,
            &[],
        );
    }
    waymark.said(&["sign-in-route", "sign in"]).await;

    let names: Vec<_> = (10..22).map(|number| format!("c{number}")).collect();
    let [rows, results, copy] = ["rows.csv", "results.csv", "copy.csv"]
        .map(|name| waymark.home.root().join(name).display().to_string());
    std::fs::write(&rows, format!("Note,Name\nx,{}", names.join("\nx,"))).unwrap();
    let (code, said) = waymark
        .said(&["run", "add", "--each", &rows, "--append", &results, "--csv"])
        .await;
    assert!(
        code == 0 && said.contains("row,status,cause,Note,name\n2,done,,x,c10"),
        "{said}"
    );
    let (mut saved, early) = {
        let site = site.lock();
        (site.saved[1..].to_vec(), site.early)
    };
    saved.sort();
    assert_eq!((saved, early), (names, 0));
    assert_eq!(
        std::fs::read_to_string(results).unwrap().lines().count(),
        13
    );

    std::fs::write(&copy, "Name\nc10\nnew").unwrap();
    let (code, said) = waymark.said(&["run", "add", "--each", &copy]).await;
    assert!(
        code == 2 && said.contains("has sent 1 of them already"),
        "{said}"
    );
}
