//! What a desktop, a container or a site does otherwise than a clean test would.

use std::process::Stdio;

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::IntoResponse;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use waymark_api::{Api, Call, Client, Login, Status};

use crate::support::{Answer, Stage, Waymark, assert_reply, program, until};

/// A server that prints its address when it is ready.
async fn serving(program: &str, arguments: &[&str]) -> (Child, String) {
    let mut server = Command::new(program)
        .args(arguments)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let address = BufReader::new(server.stdout.as_mut().unwrap())
        .lines()
        .next_line()
        .await
        .unwrap()
        .unwrap();
    (server, address)
}

async fn screen() -> (Child, String) {
    let (server, number) = serving("Xvfb", &["-displayfd", "1", "-nolisten", "tcp"]).await;
    (server, format!(":{number}"))
}

impl Waymark {
    async fn restart_with(&mut self, variables: &[(&str, &str)]) {
        Client::stop_engine(&self.home).await.unwrap();
        let mut command = Command::new(program());
        command
            .arg("list")
            .env("WAYMARK_HOME", self.home.root())
            .env_remove("WAYLAND_DISPLAY");
        assert!(
            command
                .envs(variables.iter().copied())
                .output()
                .await
                .unwrap()
                .status
                .success()
        );
        self.client = Client::connect(&self.home).await.unwrap();
    }
}

#[tokio::test]
async fn a_person_signs_in_with_an_ordinary_browser_and_runs_go_on_as_it() {
    let ((_screen, display), waymark) = (screen().await, Waymark::start().await);
    let page = "<dl><dt>Driven<dd><script>document.write(navigator.webdriver)</script></dl>";
    let stage = Stage::showing(Answer::from(page).with_header("Set-Cookie", "earlier=1")).await;
    let task = waymark.task(&stage);
    task.learn_at_once("read css=dd as driven").await;
    let door = Answer::from("<script>post(`driven: ${navigator.webdriver}`)</script>");
    stage.set(
        "/door",
        door.with_header("Set-Cookie", "session=by-hand; HttpOnly"),
    );

    let login = Login {
        url: format!("{}door", stage.url()),
        profile: None,
        display: [("DISPLAY".into(), display.clone())].into(),
    };
    let person = async {
        stage.until_posted("driven: false").await;
        assert_reply(
            &task.replay().await,
            Status::Stopped,
            &["open for a person to sign in"],
        );
        let closes_its_window = "mousemove 500 500 click 1 key ctrl+shift+w".split(' ');
        Command::new("xdotool")
            .args(closes_its_window)
            .env("DISPLAY", &display)
            .status()
            .await
            .unwrap();
    };
    tokio::join!(waymark.client.login(login), person).0.unwrap();
    assert_reply(&task.replay().await, Status::Done, &[r#"driven = "true""#]);
    let (by_hand, run) = (
        stage.take_visits("/door").remove(0),
        stage.take_visits("/").pop().unwrap(),
    );
    assert_eq!(
        (&by_hand["user-agent"], by_hand["cookie"].to_str().unwrap()),
        (&run["user-agent"], "earlier=1")
    );
    assert!(run["cookie"].to_str().unwrap().contains("session=by-hand"));
}

#[tokio::test]
async fn a_route_that_needs_a_visible_window_gets_one_or_says_why_not() {
    let ((_screen, display), mut waymark, stage) = (
        screen().await,
        Waymark::start().await,
        Stage::showing("<h1>Shop</h1>").await,
    );
    waymark.restart_with(&[("DISPLAY", "")]).await;
    assert_reply(
        &waymark.task(&stage).send("browser visible").await,
        Status::Stopped,
        &["no screen"],
    );
    waymark.restart_with(&[("DISPLAY", &display)]).await;
    let is_hidden = || {
        !waymark
            .browser_processes(|line| line.contains("--headless"))
            .is_empty()
    };
    let (visible, mut usual) = (waymark.task(&stage), waymark.task(&stage));
    usual.call.task = "another".into();
    visible
        .learn_at_once("browser visible\nread heading as title")
        .await;
    usual.learn_at_once("read heading as title").await;
    assert!(is_hidden());
    assert_reply(&visible.replay().await, Status::Done, &["Shop"]);
    assert!(!is_hidden());
}

#[tokio::test]
async fn doctor_opens_the_profile_even_if_another_host_has_locked_it() {
    let waymark = Waymark::start().await;
    let profile = waymark.home.profile("default").unwrap();
    std::fs::write(&profile, "").unwrap();
    let (code, said) = waymark.said(&["doctor"]).await;
    assert!(code == 1 && said.contains("✗ browser"), "{said}");
    std::fs::remove_file(&profile).unwrap();
    std::fs::create_dir(&profile).unwrap();
    std::os::unix::fs::symlink("old-container-41", profile.join("SingletonLock")).unwrap();
    let (code, said) = waymark.said(&["doctor"]).await;
    assert!(
        code == 0 && said.contains("opens the profile default"),
        "{said}"
    );
}

#[tokio::test]
async fn a_keyring_that_starts_after_the_engine_holds_the_key() {
    let (mut waymark, desktop) = (Waymark::start().await, tempfile::tempdir().unwrap());
    let (bus, config) = (
        format!("unix:path={}/bus", desktop.path().display()),
        desktop.path().join("bus.conf"),
    );
    let policy = r#"<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>"#;
    std::fs::write(
        &config,
        format!("<busconfig><listen>{bus}</listen>{policy}</busconfig>"),
    )
    .unwrap();
    let start_desktop = async || {
        let (server, _) = serving(
            "dbus-daemon",
            &[
                "--print-address",
                &format!("--config-file={}", config.display()),
            ],
        )
        .await;
        let mut keyring = Command::new("gnome-keyring-daemon");
        keyring
            .args(["--foreground", "--unlock", "--components=secrets"])
            .env_clear()
            .env("DBUS_SESSION_BUS_ADDRESS", &bus);
        keyring
            .env("HOME", desktop.path())
            .env("XDG_RUNTIME_DIR", desktop.path());
        let mut keyring = keyring
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        keyring
            .stdin
            .take()
            .unwrap()
            .write_all(b"tea")
            .await
            .unwrap();
        let ping = [
            &format!("--bus={bus}"),
            "--print-reply",
            "--dest=org.freedesktop.secrets",
            "/org/freedesktop/secrets/collection/login",
            "org.freedesktop.DBus.Properties.GetAll",
            "string:org.freedesktop.Secret.Collection",
        ];
        until(async || {
            Command::new("dbus-send")
                .args(ping)
                .output()
                .await
                .unwrap()
                .status
                .success()
        })
        .await;
        [keyring, server]
    };
    std::fs::write(waymark.home.settings(), "{}").unwrap();
    let first_login = start_desktop().await;
    waymark
        .restart_with(&[("DBUS_SESSION_BUS_ADDRESS", &bus)])
        .await;
    waymark
        .set_secret("shop.example", "password", "amber-kite")
        .await;
    assert!(!waymark.home.key_file().exists());
    for mut process in first_login {
        process.kill().await.unwrap();
    }

    waymark
        .restart_with(&[("DBUS_SESSION_BUS_ADDRESS", &bus)])
        .await;
    assert!(
        waymark
            .said(&["doctor"])
            .await
            .1
            .contains("The key for secrets cannot be read")
    );
    let _second_login = start_desktop().await;
    let (code, said) = waymark.said(&["doctor"]).await;
    assert!(
        code == 0 && said.contains("in the system's keyring"),
        "{said}"
    );
}

#[tokio::test]
async fn http_authentication_goes_on_behind_a_service_worker() {
    let answer = async |uri: Uri, headers: HeaderMap| {
        match uri.path() {
        _ if headers.get("authorization").is_none_or(|given| given == "Basic YWRhOm9sZA==") => (StatusCode::UNAUTHORIZED, [("WWW-Authenticate", "Basic realm=shop")], "").into_response(),
        "/worker.js" => ([("Content-Type", "text/javascript")], "onfetch = event => event.respondWith(fetch(event.request))").into_response(),
        _ => axum::response::Html("<h1>Shop</h1><script>navigator.serviceWorker.register('/worker.js'); navigator.serviceWorker.ready.then(() => document.body.append('Installed'))</script>").into_response(),
    }
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let site = listener.local_addr().unwrap().to_string();
    tokio::spawn(async move { axum::serve(listener, axum::Router::new().fallback(answer)).await });
    let mut waymark = Waymark::with_settings(json!({ "basic_auth": { &site: "ada" } })).await;
    let call = Call {
        task: "look".into(),
        url: Some(format!("http://{site}/")),
        ..Call::default()
    };
    waymark.set_secret(&site, "basic_auth", "old").await;
    assert_reply(
        &waymark.client.call(call.clone()).await.unwrap(),
        Status::New,
        &["401"],
    );
    waymark.set_secret(&site, "basic_auth", "open-sesame").await;
    let lesson = Call {
        steps: Some("restart\nwait \"Installed\"\nread heading as title".into()),
        save: true,
        ..call.clone()
    };
    assert_reply(
        &waymark.client.call(lesson).await.unwrap(),
        Status::Saved,
        &[],
    );
    for _ in 0..2 {
        assert_reply(
            &waymark.client.call(call.clone()).await.unwrap(),
            Status::Done,
            &["Shop"],
        );
        waymark.restart().await;
    }
}

#[tokio::test]
async fn shift_types_the_keys_other_sign_and_a_shell_is_answered_in_its_words() {
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing("<label>Code <input></label>").await,
    );
    let (_, greeting) = waymark.said(&["do", "type", "--url", &stage.url()]).await;
    assert!(greeting.contains("--save with the last"), "{greeting}");
    let steps = [
        "fill textbox \"old\"",
        "press Meta+a",
        "press Shift+a",
        "press Shift+1",
        "read textbox as code",
    ];
    let (_, said) = waymark.said(&[&["do", "type"], &steps[..]].concat()).await;
    assert!(said.contains(r#"code = "A!""#), "{said}");
}
