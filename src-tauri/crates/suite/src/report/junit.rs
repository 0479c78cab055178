//! JUnit XML, as Jenkins and Surefire define it.

use super::{escaped, seconds};
use crate::folder::is_evidence;
use crate::{Folder, Outcome, Results, Verdict};

pub fn junit(results: &Results, folder: &Folder) -> String {
    let failures = results
        .tests
        .iter()
        .filter(|test| test.verdict.fails(results.strict))
        .count();
    let totals = format!(
        r#"name="waymark" tests="{}" failures="{failures}" errors="0" time="{}""#,
        results.tests.len(),
        seconds(results.took_ms)
    );
    let began = jiff::Timestamp::from_millisecond(results.started_at)
        .unwrap_or_default()
        .strftime("%Y-%m-%dT%H:%M:%S");
    let cases: String = results
        .tests
        .iter()
        .map(|test| case(test, results.strict, folder))
        .collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  \
         <testsuite {totals} skipped=\"{}\" timestamp=\"{began}\">\n{cases}  </testsuite>\n</testsuites>\n",
        results.count(Verdict::Skipped)
    )
}

fn case(test: &Outcome, strict: bool, folder: &Folder) -> String {
    let element = |name: &str, message: &str, text: &str| {
        // CI systems would attach the file that a page names so.
        let [message, text] =
            [message, text].map(|text| escaped(text).replace("[[ATTACHMENT", "[ [ATTACHMENT"));
        format!(
            "<{name} type=\"{}\" message=\"{message}\">{text}</{name}>",
            test.verdict.word()
        )
    };
    let mut parts = Vec::new();
    if test.verdict == Verdict::Skipped {
        parts.push("<skipped message=\"the suite ended before it had run\"/>".into());
    }
    let diff = test.change.as_ref().map_or("", |change| &change.diff);
    if let Some(failure) = &test.failure {
        let name = if test.verdict.fails(strict) {
            "failure"
        } else {
            "flakyFailure"
        };
        let message = format!("expected that {}, but {}", failure.expected, failure.seen);
        parts.push(element(
            name,
            &message,
            format!("{}\n{diff}", failure.lines()).trim_end(),
        ));
    } else if test.verdict.fails(strict) {
        parts.push(element("failure", "it passed only with a heal", diff));
    }
    let mut said = Vec::from_iter(
        (test.verdict == Verdict::Healed && !strict)
            .then(|| format!("healed:\n{diff}").replace("[[", "[ [")),
    );
    let screenshots = test
        .attempts
        .iter()
        .filter_map(|attempt| attempt.screenshot.as_deref())
        .filter(|name| is_evidence(name));
    said.extend(screenshots.map(|name| format!("[[ATTACHMENT|{}]]", folder.path(name).display())));
    parts.extend(
        (!said.is_empty())
            .then(|| format!("<system-out>{}</system-out>", escaped(&said.join("\n")))),
    );
    let inner: String = parts
        .iter()
        .map(|part| format!("\n      {part}"))
        .chain((!parts.is_empty()).then(|| "\n    ".into()))
        .collect();
    let (name, file, time) = (
        escaped(&test.task),
        escaped(&test.file),
        seconds(test.took_ms()),
    );
    format!(
        "    <testcase name=\"{name}\" classname=\"{file}\" time=\"{time}\">{inner}</testcase>\n"
    )
}
