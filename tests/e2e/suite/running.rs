use super::{Project, SHOP, SIGN_IN};
use crate::support::Stage;

#[tokio::test]
async fn a_green_suite_is_one_line_and_a_failure_a_few() {
    let (stage, project) = (
        Stage::showing(format!("{SHOP}<p id=long>{}</p>", "Sold out. ".repeat(300))).await,
        Project::new(),
    );
    project.run("test").await.is(2, &["no .route file"]);
    for number in 1..=20 {
        project.write(&format!("{number:02}.route"), &stage, "", "expect \"Shop\"");
    }
    let green = project.run("test").await;
    assert!(
        green.is(0, &["ok: 20 passed"]).lines().count() == 1 && green.said.len() <= 200,
        "{}",
        green.said
    );

    project.write(
        "07.route",
        &stage,
        "",
        &format!(
            "expect \"Shop\"\nexpect css=#long \"{}\"",
            "In stock. ".repeat(300)
        ),
    );
    let red = project
        .run("test --grep 07 --grep 08 --reporter junit,json")
        .await;
    let evidence = "waymark-results/evidence/07/attempt-1";
    red.is(
        1,
        &[
            "failed 07.route:3",
            "step 2, expect css=#long",
            "expected: it says \"In stock.",
            "seen: it says \"Sold out.",
            evidence,
        ],
    );
    assert!(
        red.said.chars().count() <= 1000 && red.said.contains("1 failed, 1 passed"),
        "{}",
        red.said
    );
    assert!(
        project
            .read(&format!("{evidence}/page.txt"))
            .contains("heading \"Shop\"")
    );
    assert!(
        project.path(evidence).join("failure.jpg").exists()
            && !project.path(evidence).join("trace.json").exists()
    );
    assert!(
        project
            .read("waymark-results/junit.xml")
            .contains("tests=\"2\" failures=\"1\"")
    );
    assert!(!project.home.path().join("waymark.db").exists());
}

#[tokio::test]
async fn each_test_starts_with_the_shared_sign_in_and_nothing_of_another() {
    let (stage, project) = (Stage::showing(SIGN_IN).await, Project::new());
    let office = "<h1>Office</h1><p id=had></p><script>had.textContent = `${document.cookie} ${localStorage.token} ${localStorage.visit} end`;
        document.cookie = 'visit=1'; localStorage.visit = 1; if (location.search) localStorage.clear()</script>";

    project.write(
        "in.route",
        &stage,
        "",
        "fill \"Password\" \"open-sesame\"\nclick button \"Sign in\"",
    );
    stage.set("/office", "<h1>Office</h1>");
    stage.set("/work", office);
    let fresh = "expect \"session=cookie-4242000 token-7171000 undefined end\"";
    project.write("a.route", &stage, "work", fresh);
    project.write(
        "b.route",
        &stage,
        "work?out",
        &format!("{fresh}\nreload\nexpect \"undefined undefined end\""),
    );
    project
        .run("test --sign-in in.route --workers 1")
        .await
        .is(0, &["3 passed"]);
    assert_eq!(stage.take_effects(), ["open-sesame"]);

    stage.clear();
    project
        .run("test --sign-in in.route")
        .await
        .is(1, &["failed in.route", "404", "1 failed, 2 skipped"]);
}

#[tokio::test]
async fn a_pass_on_retry_is_flaky_and_leaves_a_trace() {
    let (stage, project) = (
        Stage::showing("<h1>Closed</h1><script>post('seen')</script>").await,
        Project::new(),
    );
    project.write("a.route", &stage, "", "expect \"Shop\"");
    let opens = async {
        while stage.take_effects().is_empty() {
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
        stage.set("/", SHOP);
    };
    let (flaky, ()) = tokio::join!(project.run("test --retries 2 --reporter github"), opens);
    flaky.is(
        0,
        &[
            "::warning file=a.route,line=2",
            "flaky a.route:2",
            "a/attempt-2/trace.json",
            "ok: 1 flaky",
        ],
    );
    assert!(
        !project
            .path("waymark-results/evidence/a/attempt-1/trace.json")
            .exists()
    );
    project
        .run("merge waymark-results --output strict --strict")
        .await
        .is(1, &["not ok: 1 flaky"]);
}

#[tokio::test]
async fn a_torn_file_fails_and_bail_stops_the_rest() {
    let (stage, project) = (Stage::showing(SHOP).await, Project::new());
    project.write("a.route", &stage, "", "click buton \"Add\"");
    project.write("b.route", &stage, "", "click \"Add to basket\"");
    project
        .run("test --bail --workers 1")
        .await
        .is(1, &["failed a.route:2:7"]);
    assert_eq!(
        (project.verdicts(), stage.take_effects().len()),
        (vec!["failed".into(), "skipped".into()], 0)
    );
    project
        .run("test --input nobody=1")
        .await
        .is(2, &["No test has the input nobody"]);
    project
        .run("test --base-url https://a.test/app")
        .await
        .is(2, &["--base-url takes"]);
}
