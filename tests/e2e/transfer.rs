//! Export and import.

use serde_json::{Value, json};
use tempfile::TempDir;
use waymark_api::{
    Api, ExportFormat, ExportRoute, GetRoute, ImportRoute, Nothing, RouteRef, SetPolicy, Status,
};
use waymark_route::Policy;

use crate::support::{Stage, Waymark, assert_reply};

const PASSWORD: &str = "correct-horse-91";
const FORM: &str = "<h1>Sign up</h1><label>Name <input id=name></label>
    <label>Plan <select id=plan><option value=1>Free<option value=2>Team</select></label>
    <label>Password <input id=word type=password></label><label>Key <input id=key type=password></label>
    <button id=join onclick=\"act([$('#name').value, plan.value, word.value, key.value], 'Account created')\">Join</button>";

fn file(text: &str) -> ImportRoute {
    ImportRoute {
        file_name: "do the job.route".into(),
        text: text.into(),
        replace: false,
    }
}

async fn steps(waymark: &Waymark) -> Vec<waymark_route::Step> {
    let route = waymark
        .client
        .get_route(GetRoute {
            route: "do the job".into(),
            version: None,
        })
        .await
        .unwrap();
    route
        .details
        .into_iter()
        .map(|detail| waymark_route::Step {
            id: 0,
            ..detail.step
        })
        .collect()
}

#[tokio::test]
async fn a_route_comes_back_from_its_file_unchanged() {
    let (stage, here, there) = (
        Stage::showing(FORM).await,
        Waymark::start().await,
        Waymark::start().await,
    );
    let lines = format!(
        "fill \"Name\" \"Ada\"\nfill \"Password\" \"{PASSWORD}\"\nclick \"Join\"\nread status as said"
    );
    assert_reply(&here.task(&stage).learn(&lines).await, Status::Saved, &[]);
    here.client
        .set_policy(SetPolicy {
            route: "do the job".into(),
            policy: Policy::Auto,
        })
        .await
        .unwrap();
    let folder = TempDir::new().unwrap();
    assert!(
        here.command(&[
            "export",
            "do the job",
            "--to",
            folder.path().to_str().unwrap()
        ])
        .status
        .success()
    );
    let path = folder.path().join("do-the-job.route");
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(
        !text.contains(PASSWORD) && text.contains("policy auto"),
        "{text}"
    );

    let import = |more: &[&str]| {
        there.command(&[&["import", path.to_str().unwrap(), "--json"], more].concat())
    };
    let preview: Value = serde_json::from_slice(&import(&["--dry-run"]).stdout).unwrap();
    assert_eq!(
        preview["reach"]["sites"],
        json!([waymark_route::site_of(&stage.url())])
    );
    assert_eq!(preview["missing_secrets"], json!(["password"]));
    assert_eq!(there.client.list_routes(Nothing {}).await.unwrap(), []);

    let unchanged = || {
        let output = import(&[]);
        assert!(output.status.success());
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["unchanged"].clone()
    };
    assert_eq!([unchanged(), unchanged()], [false, true]);
    assert_eq!(steps(&there).await, steps(&here).await);
    let imported = &there.client.list_routes(Nothing {}).await.unwrap()[0];
    assert_eq!((imported.version, imported.policy), (1, Policy::Try));

    std::fs::write(&path, text.replace("\"Ada\"", "\"Eve\"")).unwrap();
    assert_eq!(
        here.command(&[
            "export",
            "do the job",
            "--to",
            folder.path().to_str().unwrap()
        ])
        .status
        .code(),
        Some(2)
    );
    assert!(std::fs::read_to_string(&path).unwrap().contains("Eve"));
    assert_eq!(import(&[]).status.code(), Some(2));
    assert!(import(&["--replace"]).status.success());
    assert_eq!(steps(&there).await[0].action.text(), Some("Eve"));
}

#[tokio::test]
async fn a_recording_learns_its_checks_on_its_first_run() {
    let (stage, waymark) = (Stage::showing(FORM).await, Waymark::start().await);
    let recording = json!({"title": "do the job", "steps": [
        {"type": "navigate", "url": stage.url()},
        {"type": "change", "selectors": [["aria/Full name"], ["#name"]], "value": "Ada"},
        {"type": "click", "selectors": [["#plan"]]},
        {"type": "change", "selectors": [["#plan"]], "value": "2"},
        {"type": "change", "selectors": [["aria/Password"]], "value": PASSWORD},
        {"type": "change", "selectors": [["#key"]], "value": "unannounced-77"},
        {"type": "customStep", "name": "audit"},
        {"type": "click", "selectors": [["xpath///*[@id=\"join\"]"]]},
    ]});
    let imported = waymark
        .client
        .import_route(file(&recording.to_string()))
        .await
        .unwrap();
    assert!(
        imported.preview.notes[0].starts_with("Step 7 (customStep) is left out"),
        "{imported:?}"
    );

    let task = waymark.task(&stage);
    assert_reply(&task.replay().await, Status::Done, &["saved as version 2"]);
    assert_eq!(
        stage.take_effects(),
        [format!("Ada,2,{PASSWORD},unannounced-77")]
    );
    let versions = waymark
        .client
        .list_versions(RouteRef {
            route: imported.name.clone(),
        })
        .await
        .unwrap();
    let export = ExportRoute {
        route: imported.name,
        format: ExportFormat::Route,
    };
    let text = waymark.client.export_route(export).await.unwrap().text;
    assert!(
        text.contains("select css=#plan \"Team\"")
            && text.contains("then message \"Account created\""),
        "{text}"
    );
    let kept = format!("{text} {versions:?}");
    assert!(
        !kept.contains(PASSWORD) && !kept.contains("unannounced-77"),
        "{kept}"
    );

    stage.set(
        "/",
        FORM.replace("Account created", "Error: that name is taken"),
    );
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["that name is taken"],
    );
}

#[tokio::test]
async fn a_wrong_file_is_refused_with_its_place() {
    let waymark = Waymark::start().await;
    for (text, words) in [
        (
            "url https://a.test/\nclick buton \"Go\"",
            "do the job.route: line 2, column 7",
        ),
        ("waymark route 2\n", "version 2"),
        (
            "url https://a.test/\ngo file:///notes.txt",
            "not an http or https address",
        ),
        ("name ../x\nurl https://a.test/\nback", "A route's name"),
        ("{\"steps\": [", "not a recording"),
    ] {
        let error = waymark.client.import_route(file(text)).await.unwrap_err();
        assert!(error.message.contains(words), "{}", error.message);
    }
    assert_eq!(waymark.client.list_routes(Nothing {}).await.unwrap(), []);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_first_run_approves_no_repair_and_a_dry_one_sends_nothing() {
    let (stage, waymark) = (Stage::showing(FORM).await, Waymark::start().await);
    let text = format!(
        "url {}\nfill \"Name\" \"Ada\"\nclick \"Enrol\"",
        stage.url()
    );
    waymark.client.import_route(file(&text)).await.unwrap();
    let dry_run =
        tokio::task::block_in_place(|| waymark.command(&["run", "do the job", "--dry-run"]));
    assert!(
        String::from_utf8_lossy(&dry_run.stdout).contains("stopped before step 1"),
        "{dry_run:?}"
    );

    let task = waymark.task(&stage);
    assert_reply(&task.replay().await, Status::Broken, &["step 2"]);
    assert_reply(
        &task.send("click \"Join\"").await,
        Status::Done,
        &["is pending"],
    );
    let steps = steps(&waymark).await;
    assert!(
        steps[0].fingerprint().is_some() && steps[1].line() == "click \"Enrol\"",
        "{steps:?}"
    );
    assert_eq!(stage.take_effects(), ["Ada,1,,"]);
}
