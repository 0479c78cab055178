//! A secret's bytes are in no file of the home, and in nothing that Waymark says.

use std::path::{Path, PathBuf};

use serde_json::json;
use waymark_api::{Origin, Secrets, Status};

use crate::support::{Stage, Waymark, assert_reply};

const TYPED: &str = "typed-Quince-41";
const STORED: &str = "stored-Medlar-52";
const LENT: &str = "lent-Damson-63";
const SEED: &str = "MFZWK3TTMVZHA3DBNZ2GC2LO";

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_in(&path)
            } else {
                Vec::from_iter(path.is_file().then_some(path))
            }
        })
        .collect()
}

#[tokio::test]
async fn no_secret_is_found_anywhere() {
    let page = |button| {
        format!(
            "<h1>Keys</h1><label>Password <input id=a type=password></label><label>Token <input id=b></label><label>Key <input id=c></label>
            <label>Digits <input id=d></label>{button}<p>Echo: <b id=echo></b></p><table><tr><th>Name<th>Key<th></tr><tbody id=rows></tbody></table><script>
            const keep = () => post('', '/api/keep').then(() => {{ const all = [a, b, c].map(field => field.value);
              echo.textContent = all.join(' ') + ' x'.repeat(3000); say('Kept ' + all[1]); console.log(all.join());
              rows.innerHTML = all.map(key => `<tr><td>Key ${{key}}<td>${{key}}<td><button onclick=\"act('', 'Tested ${{key}}')\">Test</button>`).join('') }})</script>"
        )
    };
    let stage = Stage::showing(page("<button onclick=keep()>Keep</button>")).await;
    let waymark = Waymark::start().await;
    for (name, value) in [("token", STORED), ("code", SEED)] {
        waymark.set_secret(&stage.url(), name, value).await;
    }
    let mut task = waymark.task(&stage);
    (task.call.origin, task.call.secrets) = (
        Origin::Cli,
        Secrets([("WAYMARK_SECRET_KEY".into(), LENT.into())].into()),
    );
    let steps = format!(
        r#"fill textbox "Password" "{TYPED}"
        fill textbox "Token" "{{{{secret:token}}}}"
        fill textbox "Key" "{{{{secret:key}}}}"
        maybe fill textbox "No such field" "{{{{totp:code}}}}"
        click button "Keep"
        read css=#echo as echo
        read rows table as keys
        each new row in table as key
        click button "Test" near "{{{{key}}}}"
        end
        look"#
    );
    task.call.save = true;
    let mut replies = vec![task.send(&steps).await];
    assert_reply(&replies[0], Status::Saved, &["•••"]);
    task.call.save = false;
    replies.push(task.replay().await);
    assert_reply(&replies[1], Status::Done, &["•••"]);
    stage.set(
        "/",
        page("<button onclick=\"say('Error: ' + b.value + c.value + ' is wrong')\">Keep</button>"),
    );
    replies.extend([
        task.replay().await,
        task.send("look\ntext\nscreenshot").await,
    ]);
    assert_reply(&replies[2], Status::Broken, &["•••"]);

    let mut said = serde_json::to_vec(&replies).unwrap();
    for command in [
        &["show", "do-the-job"][..],
        &["history", "do-the-job"],
        &["secret", "list"],
        &["sites"],
        &["stop"],
    ] {
        said.extend(waymark.command(&[command, &["--json"]].concat()).stdout);
    }
    let files = files_in(waymark.home.root())
        .into_iter()
        .map(|path| (path.display().to_string(), std::fs::read(path).unwrap()));
    for (place, bytes) in files.chain([("what was said".into(), said)]) {
        let text = String::from_utf8_lossy(&bytes)
            .replace('\0', "")
            .to_lowercase();
        for secret in [TYPED, STORED, LENT, SEED] {
            let around = |(before, after): (&str, &str)| {
                format!(
                    "{}…{after:.80}",
                    &before[before.floor_char_boundary(before.len().saturating_sub(200))..]
                )
            };
            assert_eq!(
                text.split_once(&secret.to_lowercase()).map(around),
                None,
                "{secret} is in {place}"
            );
        }
    }
}

#[tokio::test]
async fn a_secret_cannot_be_read_back_by_editing_its_field() {
    let stage = Stage::showing("<label>Note <input id=n></label>").await;
    let waymark = Waymark::start().await;
    waymark.set_secret(&stage.url(), "token", STORED).await;
    for keys in [&["Backspace"][..], &["Home", "Delete"]] {
        let mut task = waymark.task(&stage);
        task.call.task = keys.join(" ");
        assert_reply(&task.replay().await, Status::New, &["Note"]);
        let mut lines = vec![r#"fill textbox "Note" "{{secret:token}}""#.to_owned()];
        lines.extend(keys.iter().map(|key| format!("press {key}")));
        lines.extend(["look", "read css=#n as note", "text"].map(String::from));
        for line in lines {
            let reply = serde_json::to_string(&task.send(&line).await).unwrap();
            let mut parts = (0..=STORED.len() - 8).map(|start| &STORED[start..start + 8]);
            assert!(!parts.any(|part| reply.contains(part)), "{line}: {reply}");
        }
    }
}

#[tokio::test]
async fn a_secret_of_an_https_site_is_not_typed_into_its_http_twin() {
    let stage = Stage::showing(
        "<label>Name <input oninput=post(this.value)></label><label>Password <input type=password oninput=post(this.value)></label>",
    )
    .await;
    let waymark = Waymark::with_settings(json!({ "proxy": stage.url() })).await;
    for (site, name) in [("https://shop.test", "full"), ("shop.test", "bare")] {
        waymark.set_secret(site, name, STORED).await;
        let mut task = waymark.task(&stage);
        (task.call.task, task.call.url) = (name.into(), Some("http://shop.test/".into()));
        task.replay().await;
        assert_reply(
            &task.send(r#"fill textbox "Name" "a""#).await,
            Status::Ok,
            &[],
        );
        let reply = task
            .send(&format!(
                r#"fill textbox "Password" "{{{{secret:{name}}}}}""#
            ))
            .await;
        assert_eq!(stage.take_effects(), ["a"], "{site}");
        assert_ne!(reply.status, Status::Ok, "{}", reply.text);
    }
}
