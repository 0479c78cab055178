//! Logins that last, sign-in routes, codes, and HTTP authentication.

use std::time::Duration;

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse};
use serde_json::{Value, json};
use waymark_api::{
    Api, Call, Id, ListRuns, Nothing, Origin, Reply, RunState, SaveSchedule, Secrets,
    SetSignInRoute, Status,
};
use waymark_demo::{Site, story};

use crate::support::{Stage, Waymark, assert_reply, until};

const SIGN_IN: &str = r#"fill textbox "Login" "demo"
fill textbox "Password" "{{secret:password}}"
click button "Sign in"
fill textbox "Code" "{{totp:code}}"
click button "Verify""#;

const DOWNLOAD: &str = r#"each new row in table as invoice number "Amount" more
click link "PDF" near "{{invoice}}"
end"#;

async fn call(waymark: &Waymark, task: &str, url: &str, steps: Option<&str>) -> Reply {
    let call = Call {
        task: task.into(),
        url: Some(url.into()),
        steps: steps.map(String::from),
        save: steps.is_some(),
        ..Call::default()
    };
    waymark.client.call(call).await.unwrap()
}

/// The demo's business site, with the routes `sign-in` and `invoices`.
async fn business(waymark: &Waymark) -> (Site, String) {
    let site = Site::start(0).await.unwrap();
    let host = waymark_demo::host(site.port());
    waymark.set_secret(&host, "password", story::PASSWORD).await;
    waymark.set_secret(&host, "code", story::SEED).await;
    let url = format!("http://{host}/business");
    assert_reply(
        &call(waymark, "sign in", &format!("{url}/sign-in"), Some(SIGN_IN)).await,
        Status::Saved,
        &[],
    );
    assert_reply(
        &call(waymark, "invoices", &url, Some(DOWNLOAD)).await,
        Status::Saved,
        &["invoice-2026-09.pdf"],
    );
    waymark
        .client
        .set_sign_in_route(SetSignInRoute {
            site: host,
            route: Some("sign-in".into()),
        })
        .await
        .unwrap();
    (site, url)
}

fn months(invoices: &Value) -> Vec<&str> {
    let downloaded = |row: &&Value| {
        std::fs::read(row["download"].as_str().unwrap())
            .unwrap()
            .starts_with(b"%PDF")
    };
    invoices
        .as_array()
        .unwrap()
        .iter()
        .filter(downloaded)
        .map(|row| row["Month"].as_str().unwrap())
        .collect()
}

#[tokio::test]
async fn a_scheduled_route_signs_in_anew_and_downloads_only_the_new_invoices() {
    let waymark = Waymark::with_settings(json!({ "notifications": false })).await;
    let (site, url) = business(&waymark).await;
    assert_eq!(
        months(&call(&waymark, "invoices", &url, None).await.values["invoice"]).len(),
        8
    );
    site.end_session();
    site.issue_invoice();
    site.issue_invoice();

    let when = format!(
        "{} * * * * *",
        (std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() + 3) % 60
    );
    waymark
        .client
        .save_schedule(SaveSchedule {
            route: "invoices".into(),
            when,
            ..SaveSchedule::default()
        })
        .await
        .unwrap();
    let scheduled = async || {
        let filter = ListRuns {
            route: Some("invoices".into()),
            origin: Some(Origin::Schedule),
            ..ListRuns::default()
        };
        waymark
            .client
            .list_runs(filter)
            .await
            .unwrap()
            .pop()
            .filter(|run| run.took_ms.is_some())
    };
    until(async || scheduled().await.is_some()).await;
    let run = waymark
        .client
        .get_run(Id {
            id: scheduled().await.unwrap().id,
        })
        .await
        .unwrap();
    assert_eq!(run.summary.state, RunState::Done, "{:?}", run.reply);
    assert_eq!(months(&run.values["invoice"]), ["2026-11", "2026-10"]);
    assert_eq!(run.values["invoice"][0]["Amount"], 1665.0);
    let is_pdf = |entry: &std::fs::DirEntry| {
        entry
            .path()
            .extension()
            .is_some_and(|extension| extension == "pdf")
    };
    assert_eq!(
        std::fs::read_dir(waymark.home.downloads())
            .unwrap()
            .flatten()
            .filter(is_pdf)
            .count(),
        11
    );
}

#[tokio::test]
async fn a_login_outlives_the_engine_and_the_sites_route_renews_it_half_way() {
    let mut waymark = Waymark::start().await;
    let (site, url) = business(&waymark).await;
    waymark.restart().await;
    let sign_ins = async || {
        waymark
            .client
            .list_runs(ListRuns {
                route: Some("sign-in".into()),
                ..ListRuns::default()
            })
            .await
            .unwrap()
            .len()
    };
    let expire = async {
        while !waymark
            .home
            .downloads()
            .join("invoice-2026-05.pdf")
            .exists()
        {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        assert_eq!(sign_ins().await, 0, "the session cookie was kept");
        site.end_session();
    };
    let (reply, ()) = tokio::join!(call(&waymark, "invoices", &url, None), expire);
    assert_reply(&reply, Status::Done, &[]);
    assert_eq!(
        months(&reply.values["invoice"]),
        (1..=8)
            .rev()
            .map(|month| format!("2026-0{month}"))
            .collect::<Vec<_>>()
    );
    assert_eq!(sign_ins().await, 1);
    site.end_session();
    assert_reply(
        &call(&waymark, "a new task", &url, None).await,
        Status::New,
        &["Business invoices"],
    );
    assert!(waymark.client.list_sites(Nothing {}).await.unwrap()[0].sign_ins[0].signed_in);
}

#[tokio::test]
async fn a_session_cookie_outlives_the_last_window() {
    let stage = Stage::showing("<p>Cookie: <b id=c></b></p><script>c.textContent = document.cookie || 'none'; document.cookie = 'in=1'</script>").await;
    let mut waymark = Waymark::start().await;
    assert_reply(
        &waymark.task(&stage).learn("read css=#c as cookie").await,
        Status::Saved,
        &["none"],
    );
    waymark.task(&stage).replay().await;
    until(async || {
        waymark
            .home
            .profile("default")
            .unwrap()
            .join("session-cookies.json")
            .exists()
    })
    .await;
    for ends_engine in [false, true] {
        let id = waymark.client.list_screens(Nothing {}).await.unwrap()[0].id;
        waymark.client.close_screen(Id { id }).await.unwrap();
        // Chromium clears up a moment after the window has gone.
        tokio::time::sleep(Duration::from_secs(1)).await;
        if ends_engine {
            waymark.restart().await;
        }
        assert_reply(
            &waymark.task(&stage).replay().await,
            Status::Done,
            &["in=1"],
        );
    }
}

#[tokio::test]
async fn a_run_goes_on_by_itself_once_a_person_has_dealt_with_a_code() {
    let start = "<h1>Start</h1><button onclick=\"act('begun', 'Saved')\">Begin</button><a href=/total>Total</a>";
    let total = "<h1>Total</h1><p>Sum: <b id=sum>$9</b></p>";
    let stage = Stage::showing(start).await;
    stage.set("/total", total);
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    assert_reply(
        &task
            .learn("click button \"Begin\"\nclick link \"Total\"\nread css=#sum as sum")
            .await,
        Status::Saved,
        &[],
    );
    stage.take_effects();

    // The page moves on when the person confirms on their phone.
    stage.set("/total", "<h1>Check your phone</h1><label>Verification code <input></label><script>setInterval(() => get('/api/noise/ok').then(ok => ok && location.reload()), 200)</script>");
    let waiting = task.replay().await;
    assert_reply(&waiting, Status::Waiting, &["one-time code"]);
    stage.set("/total", total);
    stage.set("/api/noise/ok", "yes");
    let run = Id {
        id: waiting.run.unwrap(),
    };
    until(async || waymark.client.get_run(run).await.unwrap().summary.state == RunState::Done)
        .await;
    let result = task.replay().await;
    assert_reply(&result, Status::Done, &["$9"]);
    assert_eq!(
        (result.run, stage.take_effects()),
        (waiting.run, vec!["begun".into()])
    );
}

#[tokio::test]
async fn a_secret_comes_from_a_variable_then_the_profile_then_the_site() {
    let stage = Stage::showing(
        "<h1>Till</h1><label>PIN <input id=p></label><button onclick=\"act(p.value, 'Opened')\">Open</button>",
    )
    .await;
    let (waymark, site) = (
        Waymark::start().await,
        waymark_route::site_of(&stage.url()).unwrap(),
    );
    waymark.set_secret(&site, "pin", "of-the-site").await;
    waymark
        .set_secret(&site, "pin@work", "of-the-profile")
        .await;
    let mut task = waymark.task(&stage);
    assert_reply(
        &task
            .learn("fill textbox \"PIN\" \"{{secret:pin}}\"\nclick button \"Open\"")
            .await,
        Status::Saved,
        &[],
    );
    task.call.profile = Some("work".into());
    task.call.secrets = Secrets([("WAYMARK_SECRET_PIN".into(), "of-the-shell".into())].into());
    for origin in [Origin::Agent, Origin::Cli] {
        task.call.origin = origin;
        assert_reply(&task.replay().await, Status::Done, &[]);
    }
    assert_eq!(
        stage.take_effects(),
        ["of-the-site", "of-the-profile", "of-the-shell"]
    );
}

/// A server that wants `ada:open-sesame` in this header, and then says which address it was asked for.
pub async fn guarded(header: &'static str, status: StatusCode, challenge: &'static str) -> String {
    let answer = move |uri: Uri, headers: HeaderMap| async move {
        match headers.get(header) {
            Some(given) if given == "Basic YWRhOm9wZW4tc2VzYW1l" => {
                Html(format!("<p>Asked: <b id=asked>{uri}</b></p>")).into_response()
            }
            _ => (status, [(challenge, "Basic realm=\"x\"")], "").into_response(),
        }
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let host = listener.local_addr().unwrap().to_string();
    tokio::spawn(async move { axum::serve(listener, axum::Router::new().fallback(answer)).await });
    host
}

#[tokio::test]
async fn http_authentication_and_a_proxy_are_settings() {
    let site = guarded(
        "authorization",
        StatusCode::UNAUTHORIZED,
        "www-authenticate",
    )
    .await;
    let stranger = guarded(
        "authorization",
        StatusCode::UNAUTHORIZED,
        "www-authenticate",
    )
    .await;
    let proxy = guarded(
        "proxy-authorization",
        StatusCode::PROXY_AUTHENTICATION_REQUIRED,
        "proxy-authenticate",
    )
    .await;
    let waymark = Waymark::with_settings(
        json!({"proxy": format!("http://{proxy}"), "basic_auth": {&site: "ada", &proxy: "ada"}}),
    )
    .await;
    for host in [&site, &proxy] {
        waymark.set_secret(host, "basic_auth", "open-sesame").await;
    }
    let ask =
        async |url: String| call(&waymark, "ask", &url, Some("read css=#asked as asked")).await;
    // Chromium reaches the loopback address without the proxy, and leaves the name to the proxy otherwise.
    assert_reply(
        &ask(format!("http://{site}/a")).await,
        Status::Saved,
        &[r#"asked = "/a""#],
    );
    assert_reply(
        &ask("http://shop.test/b".into()).await,
        Status::Saved,
        &[r#"asked = "http://shop.test/b""#],
    );
    assert_ne!(
        ask(format!("http://{stranger}/")).await.status,
        Status::Saved
    );
}
