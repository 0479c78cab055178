use super::{html, junit};
use crate::{AttemptRecord, Change, Failure, Folder, Outcome, Results, Verdict};

const SAID: &str = "]]></failure><script>alert(\"x\")</script>\u{1}[[ATTACHMENT|/notes]]";

fn results(strict: bool) -> Results {
    let failure = Failure {
        expected: "it is saved".into(),
        seen: SAID.into(),
        ..Failure::default()
    };
    let screenshot = Some("https://a.test/x.jpg".into());
    let attempts = vec![AttemptRecord {
        failure: Some(failure.clone()),
        screenshot,
        ..AttemptRecord::default()
    }];
    let test = |verdict: Verdict| Outcome {
        file: verdict.word().into(),
        task: SAID.replace('[', ""),
        verdict,
        ..Outcome::default()
    };
    let failing = |verdict| Outcome {
        failure: Some(failure.clone()),
        attempts: attempts.clone(),
        ..test(verdict)
    };
    let healed = Outcome {
        change: Some(Change {
            diff: format!("\n\n+{SAID}"),
            ..Change::default()
        }),
        ..test(Verdict::Healed)
    };
    let tests = vec![
        failing(Verdict::Failed),
        failing(Verdict::Flaky),
        healed,
        test(Verdict::Skipped),
        test(Verdict::Passed),
    ];
    Results {
        tests,
        strict,
        ..Results::default()
    }
}

#[test]
fn what_a_page_said_stays_text() {
    let folder = Folder::at("results");
    for report in [
        junit(&results(false), &folder),
        html(&results(false), &folder),
    ] {
        assert!(
            report.contains("&#60;script&#62;alert(&#34;x&#34;)"),
            "{report}"
        );
        assert!(
            ["<script", "]]>", "\u{1}", "https://a.test"]
                .iter()
                .all(|markup| !report.contains(markup)),
            "{report}"
        );
    }
    assert!(!junit(&results(false), &folder).contains("[[ATTACHMENT"));
}

#[test]
fn junit_counts_flaky_and_healed_as_failures_only_when_strict() {
    for (strict, failures, flaky) in [(false, 1, 1), (true, 3, 0)] {
        let xml = junit(&results(strict), &Folder::at("results"));
        assert!(
            xml.contains(&format!("tests=\"5\" failures=\"{failures}\""))
                && xml.contains("skipped=\"1\""),
            "{xml}"
        );
        assert_eq!(
            [
                xml.matches("<failure ").count(),
                xml.matches("<flakyFailure ").count()
            ],
            [failures, flaky]
        );
    }
}
