use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};
use waymark_route::file::RouteFile;

use crate::{Source, to_playwright};

fn read(steps: &[Value]) -> Result<Source, String> {
    let start = [json!({"type": "navigate", "url": "https://a.test/"})];
    Source::read(
        &format!(
            "\u{feff}{}",
            json!({"title": "Buy", "steps": ([&start, steps].concat())})
        ),
        "unnamed",
    )
}

fn examples() -> Vec<Value> {
    let name = json!([
        ["aria/Name"],
        ["#name"],
        "xpath///*[@id=\"f\"]/div[2]/input",
        ["pierce/#name"],
        "xpath///a[text()='x']"
    ]);
    let arrival = json!([{"type": "navigation", "url": "https://id.test/in"}]);
    vec![
        json!({"type": "setViewport", "width": 800, "height": 600}),
        json!({"type": "click", "selectors": name}),
        json!({"type": "change", "selectors": name, "value": "A"}),
        json!({"type": "keyUp", "key": "a"}),
        json!({"type": "change", "selectors": name, "value": "Ada"}),
        json!({"type": "keyDown", "key": "Control"}),
        json!({"type": "keyDown", "key": "Enter", "assertedEvents": arrival}),
        json!({"type": "click", "selectors": ["#many"]}),
        json!({"type": "keyUp", "key": "Control"}),
        json!({"type": "change", "selectors": ["aria/Password"], "value": "hunter22"}),
        json!({"type": "click", "selectors": [["aria/Help[role=\"link\"]", "aria/[role=\"generic\"]"]]}),
        json!({"type": "hover", "target": "https://a.test/help", "selectors": [["x-menu", "li"]]}),
        json!({"type": "waitForElement", "selectors": ["text/Busy", ".busy"], "count": 0, "operator": "=="}),
        json!({"type": "waitForElement", "selectors": ["#sum"], "properties": {"innerText": "12"}}),
        json!({"type": "waitForElement", "selectors": ["li"], "count": 3}),
        json!({"type": "waitForExpression", "expression": "true"}),
        json!({"type": "change", "selectors": ["#q"], "value": "{{secret:password}}"}),
    ]
}

#[test]
fn each_step_is_carried_over_or_named() {
    let mut source = read(&examples()).unwrap();
    let expected = r##"waymark route 1
task "Buy"
url https://a.test/
browser window 800x600

fill "Name" "Ada"
    or css=#name
    or css=[id="f"]>div:nth-of-type(2)>input

press Control+Enter
click css=#many with Control
fill "Password" "hunter22"
click link "Help"
hover css=li in css=x-menu
tab "https://id.test/in"
expect gone css=.busy
expect css=#sum "12"
"##;
    assert_eq!(source.file.text(), expected);
    let numbers: Vec<_> = source
        .left_out
        .iter()
        .filter_map(|note| note.split(' ').nth(1))
        .collect();
    assert_eq!(numbers, ["16", "17", "18"]);
    let passwords: Vec<_> = source
        .passwords()
        .map(|password| (password.site, password.text.clone()))
        .collect();
    assert_eq!(passwords, [("id.test".into(), "hunter22".into())]);
}

#[test]
fn what_is_no_recording_says_so() {
    let error = |text| Source::read(text, "t").unwrap_err();
    assert!(error("{\n\"steps\": 4}").contains("line 2 column"));
    assert!(
        error(r#"{"steps": [{"type": "navigate", "url": "chrome://newtab"}]}"#)
            .contains("opens no http")
    );
    assert!(
        read(&[json!({"type": "close"})])
            .unwrap_err()
            .contains("Step 2 (close)")
    );
}

#[test]
fn any_recording_gives_an_error_or_a_file_that_reads_back() {
    let odd = (
        "(aria/|xpath/|text/|pierce/|)[/\\[\\]\"'@=*a1é \n]{0,10}",
        0..4usize,
    )
        .prop_map(|(text, kind)| match kind {
            0 => json!({"type": "click", "selectors": [text]}),
            1 => json!({"type": "keyDown", "key": text}),
            2 => json!({"type": "change", "selectors": [["a", text]], "value": text}),
            _ => {
                json!({"type": "navigate", "url": format!("http://a.test/{text}"), "target": text})
            }
        });
    let steps =
        proptest::collection::vec(prop_oneof![proptest::sample::select(examples()), odd], 0..8);
    let property = |steps: Vec<Value>| {
        let Ok(Source { file, .. }) = read(&steps) else {
            return Ok(());
        };
        let again = RouteFile::read(&file.text(), "t").map(|again| {
            again
                .route
                .steps
                .iter()
                .map(|step| step.line())
                .collect::<Vec<_>>()
        });
        prop_assert_eq!(
            again,
            Ok(file.route.steps.iter().map(|step| step.line()).collect())
        );
        prop_assert_eq!(
            to_playwright(&file)
                .text
                .matches("await test.step(")
                .count(),
            file.route.steps.len()
        );
        Ok(())
    };
    let config = Config {
        cases: 500,
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
        .run(&steps, property)
        .unwrap();
}

#[test]
fn a_key_that_was_let_go_in_another_window_is_not_held() {
    let (down, click) = (
        |key| json!({"type": "keyDown", "key": key}),
        json!({"type": "click", "selectors": ["#a"]}),
    );
    let released = json!({"type": "keyUp", "key": "Alt"});
    for before in [
        vec![down("Alt")],
        vec![down("Alt"), down("Tab")],
        vec![down("Meta"), down("Meta")],
    ] {
        let steps = [
            before,
            vec![click.clone(), down("Enter"), down("Alt"), released.clone()],
        ]
        .concat();
        let lines: Vec<_> = read(&steps)
            .unwrap()
            .file
            .route
            .steps
            .iter()
            .map(|step| step.line())
            .collect();
        assert_eq!(lines, ["click css=#a", "press Enter"]);
    }
}
