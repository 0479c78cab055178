//! Each mistake gets one clear message with the fix.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use waymark_api::Status;

use crate::support::{Stage, Waymark, assert_reply};

#[tokio::test]
async fn a_draft_survives_wrong_steps() {
    let page = "<label>Name <input></label><button>Edit</button><button>Edit</button>";
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    let task = waymark.task(&stage);
    assert_reply(
        &task.send("fill textbox \"Name\" \"Ada\"").await,
        Status::Ok,
        &[],
    );
    for (steps, words) in [
        ("look\nclik e1", "line 2"),
        ("fill textbox \"Name\"", "line 1"),
        ("click e9999", "look"),
        ("click button \"Edit\"", "fits 2 elements"),
        ("click css=a[", "CSS selector"),
        ("fill textbox \"Name\" \"{{who}}\"", "who"),
        ("press Hyper+q", "line 1"),
        ("go about:blank", "extra_schemes"),
        ("upload textbox \"Name\" \"missing.txt\"", "missing.txt"),
    ] {
        assert_reply(&task.send(steps).await, Status::Error, &[words]);
    }
    assert_reply(
        &task.learn("read textbox \"Name\" as name").await,
        Status::Saved,
        &["2 steps", "name = \"Ada\""],
    );
}

#[tokio::test]
async fn a_site_that_is_down_is_named() {
    let (waymark, stage) = (Waymark::start().await, Stage::showing("").await);
    let task = waymark.task(&stage);
    drop(stage);
    assert_reply(
        &task.replay().await,
        Status::Stopped,
        &["127.0.0.1", "nothing is listening"],
    );
}

#[tokio::test]
async fn a_bad_certificate_is_refused() {
    let (waymark, stage, folder) = (
        Waymark::start().await,
        Stage::showing("").await,
        tempfile::tempdir().unwrap(),
    );
    let openssl = |line: &str| {
        let mut command = Command::new("openssl");
        command
            .args(line.split(' '))
            .current_dir(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        command.spawn().unwrap()
    };
    openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert")
        .wait()
        .unwrap();
    let mut server = openssl("s_server -accept 127.0.0.1:0 -key key -cert cert -www");
    let mut said = BufReader::new(server.stdout.take().unwrap())
        .lines()
        .map_while(Result::ok);
    let mut task = waymark.task(&stage);
    task.call.url =
        said.find_map(|line| Some(format!("https://{}/", line.strip_prefix("ACCEPT ")?)));

    let reply = task.replay().await;
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_reply(
        &reply,
        Status::Stopped,
        &["certificate is not trusted", "ignore_certificate_errors"],
    );
}
