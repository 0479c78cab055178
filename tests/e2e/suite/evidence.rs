use waymark_api::{Api, TraceFile, TraceImage};
use waymark_browser::{Browser, Launch, find_browser};

use super::{Project, SIGN_IN, files_in};
use crate::support::{Stage, Waymark};

const PASSWORDS: [&str; 2] = ["correct horse+91", "battery&staple-92"];
/// It says all that it knows, wherever it can.
const LEAKY_DESK: &str = "<body style='background: #00f'><h1>Office</h1><p id=all></p><script>
    const all = [sessionStorage.word, document.cookie, localStorage.token].join(' ');
    $('#all').textContent = all; console.log('knows', all); console.error(JSON.stringify({authorization: 'Basic ' + btoa(all)}));
    fetch('/api/noise?' + new URLSearchParams({all}), {headers: {Authorization: 'Bearer header-' + 9393 * 1000}})</script>";

#[tokio::test]
async fn no_route_file_report_or_trace_holds_a_secret() {
    let (stage, project) = (
        Stage::showing(SIGN_IN.replace("post(", "post(sessionStorage.word = ")).await,
        Project::new(),
    );
    stage.set("/office", LEAKY_DESK);
    for (name, password) in ["a.route", "b.route"].into_iter().zip(PASSWORDS) {
        project.write(
            name,
            &stage,
            "",
            &format!(
                "fill \"Password\" \"{password}\"\nclick button \"Sign in\"\nexpect \"Office\""
            ),
        );
    }
    let first = project
        .run("test --update --trace on --output first --reporter list,github,html,junit")
        .await;
    first.is(0, &["2 files updated"]);
    stage.take_effects();

    let more = "read css=#all as all\nexpect css=#all \"something else\"\n";
    std::fs::write(project.path("b.route"), project.read("b.route") + more).unwrap();
    let second = project
        .run("test --workers 1 --trace on --reporter list,github,html,junit")
        .await;
    second.is(1, &["1 failed, 1 passed", "•••"]);
    assert_eq!(stage.take_effects(), PASSWORDS);
    let trace = project.read("waymark-results/evidence/b/attempt-1/trace.json");
    assert!(
        trace.contains("knows •••")
            && trace.contains("/api/noise?all=•••")
            && trace.contains("step-2.jpg"),
        "{trace}"
    );
    project
        .run("export b.route --to b.spec.ts")
        .await
        .is(0, &[]);

    let files = files_in(project.folder.path())
        .map(|path| (path.display().to_string(), std::fs::read(path).unwrap()));
    let everything: Vec<_> = files
        .chain([("output".into(), (first.said + &second.said).into_bytes())])
        .collect();
    assert!(everything.len() > 20, "{}", everything.len());
    for (place, bytes) in everything {
        for secret in [
            "horse",
            "staple",
            "cookie-4242000",
            "token-7171000",
            "header-9393000",
            "Y29ycmVjd",
            "YmF0dGVye",
        ] {
            assert!(
                !String::from_utf8_lossy(&bytes).contains(secret),
                "{secret} is in {place}"
            );
        }
    }
}

#[tokio::test]
async fn evidence_opens_after_it_has_been_moved() {
    let (stage, project) = (
        Stage::showing("<body style='background: #00f'><h1>&lt;img src=x&gt;</h1>").await,
        Project::new(),
    );
    project.write("a.route", &stage, "", "expect heading \"\" \"Shop\"");
    project
        .run("test --trace on-failure --reporter html")
        .await
        .is(1, &["report: waymark-results/index.html"]);
    let moved = project.path("moved to #2");
    std::fs::rename(project.path("waymark-results"), &moved).unwrap();
    drop(stage);

    let (profile, downloads) = (project.path("profile"), project.path("downloads"));
    let launch = Launch {
        program: find_browser().unwrap(),
        profile,
        downloads,
        headless: true,
        ..Launch::default()
    };
    let browser = Browser::launch(&launch).await.unwrap();
    let window = browser.open().await.unwrap();
    window
        .navigate(&format!("file://{}/index.html", moved.display()).replace('#', "%23"))
        .await
        .unwrap();
    let shows_the_page = async {
        loop {
            let Ok(jpeg) = window.screenshot().await else {
                continue;
            };
            let picture = image::load_from_memory(&jpeg).unwrap().into_rgb8();
            if picture
                .pixels()
                .filter(|pixel| pixel[2] > 200 && pixel[0] < 50)
                .count()
                > 10_000
            {
                break;
            }
        }
    };
    let shown = tokio::time::timeout(std::time::Duration::from_secs(30), shows_the_page).await;
    browser.close().await;
    assert!(shown.is_ok(), "the report does not show the blue page");

    let (waymark, path) = (
        Waymark::start().await,
        moved
            .join("evidence/a/attempt-1/trace.json")
            .display()
            .to_string(),
    );
    let trace = waymark
        .client
        .open_trace(TraceFile { path: path.clone() })
        .await
        .unwrap();
    assert_eq!(
        trace.steps[0].outcome.seen.as_deref(),
        Some("it says \"<img src=x>\"")
    );
    let image = async |image: &str| {
        waymark
            .client
            .get_trace_image(TraceImage {
                path: path.clone(),
                image: image.into(),
            })
            .await
    };
    assert!(image("failure.jpg").await.is_ok());
    assert!(image("../attempt-1/failure.jpg").await.is_err() && image("page.txt").await.is_err());
    let other = waymark
        .client
        .open_trace(TraceFile {
            path: moved.join("results.json").display().to_string(),
        })
        .await;
    assert!(other.unwrap_err().message.contains("is not a trace"));
}
