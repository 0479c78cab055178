//! The reporter `github`: annotations on the lines of the route files.

use waymark_suite::{Outcome, Results, Verdict};

use super::terminal::harmless;

pub fn annotations(results: &Results) -> String {
    let needs_a_look =
        |test: &&Outcome| !matches!(test.verdict, Verdict::Passed | Verdict::Skipped);
    results
        .tests
        .iter()
        .filter(needs_a_look)
        .map(|test| annotation(test, results.strict))
        .collect()
}

fn message(text: &str) -> String {
    text.lines()
        .map(|line| harmless(line).replace('%', "%25"))
        .collect::<Vec<_>>()
        .join("%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}

fn annotation(test: &Outcome, strict: bool) -> String {
    let level = if test.verdict.fails(strict) {
        "error"
    } else {
        "warning"
    };
    let (file, title) = (
        property(&test.file),
        property(&format!("{}: {}", test.verdict.word(), test.task)),
    );
    let column = test
        .failure
        .as_ref()
        .and_then(|failure| failure.column)
        .map(|column| format!(",col={column}"));
    let said = test
        .failure
        .iter()
        .map(|failure| failure.lines())
        .chain(test.change.iter().map(|change| change.diff.clone()));
    let (line, said) = (
        test.line().unwrap_or(1),
        message(&said.collect::<Vec<_>>().join("\n")),
    );
    format!(
        "::{level} file={file},line={line}{},title={title}::{said}\n",
        column.unwrap_or_default()
    )
}

#[test]
fn a_page_cannot_write_a_command() {
    let seen = "100%0A\r\n::notice::x ##[group]".into();
    let failure = Some(waymark_suite::Failure {
        line: Some(4),
        expected: "a".into(),
        seen,
        ..Default::default()
    });
    let test = Outcome {
        file: "a,b.route".into(),
        task: "Pay::".into(),
        verdict: Verdict::Flaky,
        failure,
        ..Default::default()
    };
    let expected = "::warning file=a%2Cb.route,line=4,title=flaky%3A Pay%3A%3A::expected: a%0Aseen: 100%250A%0A::notice::x ## [group]\n";
    assert_eq!(annotation(&test, false), expected);
}
