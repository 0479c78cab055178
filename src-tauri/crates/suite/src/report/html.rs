//! One page with no script, whose pictures lie beside it.

use std::fs;

use waymark_api::{StepState, Trace, TraceStep};

use super::escaped;
use crate::folder::is_evidence;
use crate::{AttemptRecord, Failure, Folder, Outcome, Results, Verdict};

const STYLE: &str = include_str!("style.css");
const POLICY: &str = "default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'";

fn duration(ms: u64) -> String {
    if ms < 1000 {
        format!("{ms} ms")
    } else {
        format!("{:.1} s", ms as f64 / 1000.0)
    }
}

pub fn html(results: &Results, folder: &Folder) -> String {
    let of = |verdict| {
        results
            .tests
            .iter()
            .filter(move |test| test.verdict == verdict)
    };
    let tests: String = Verdict::WORST_FIRST
        .into_iter()
        .flat_map(of)
        .map(|test| section(test, folder))
        .collect();
    let began = jiff::Timestamp::from_millisecond(results.started_at)
        .unwrap_or_default()
        .strftime("%Y-%m-%d %H:%M UTC");
    let shard = results
        .shard
        .map(|shard| format!(" · shard {}/{}", shard.number, shard.of))
        .unwrap_or_default();
    let (word, tally) = (
        if results.ok { "passed" } else { "failed" },
        results.tally(),
    );
    let (took, strict) = (
        duration(results.took_ms),
        if results.strict { " · strict" } else { "" },
    );
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>Waymark: {tally}</title>
<style>{STYLE}</style>
<main>
<header><h1>The suite <span class="{word}">{word}</span></h1><p>{tally} · {took} · {began}{shard}{strict}</p></header>
{tests}</main>
</html>
"#
    )
}

fn section(test: &Outcome, folder: &Folder) -> String {
    let mut body = String::new();
    if test.attempts.is_empty() {
        body += &test
            .failure
            .as_ref()
            .map_or("<p>The suite ended before it had run.</p>".into(), mismatch);
    }
    for (number, record) in (1..)
        .zip(&test.attempts)
        .filter(|(_, record)| record.failure.is_some() || record.trace.is_some())
    {
        let word = if record.failure.is_some() {
            "failed"
        } else {
            "passed"
        };
        body += &format!(
            "<h2>Attempt {number} <span class=\"{word}\">{word}</span></h2>{}",
            attempt(record, folder)
        );
    }
    if let Some(change) = &test.change {
        let lines = change.diff.lines().map(|line| match line.chars().next() {
            Some('+') => format!("<ins>{}</ins>", escaped(line)),
            Some('-') => format!("<del>{}</del>", escaped(line)),
            _ => format!("<span>{}</span>", escaped(line)),
        });
        let title = if change.written {
            "Written to the file"
        } else {
            "Proposed change"
        };
        body += &format!(
            "<h2>{title}</h2><pre class=\"diff\">{}</pre>",
            lines.collect::<String>()
        );
    }
    if !test.values.is_empty() {
        let values = test
            .values
            .iter()
            .map(|(name, value)| format!("{name} = {value}\n"));
        body += &format!(
            "<h2>Values</h2><pre>{}</pre>",
            escaped(&values.collect::<String>())
        );
    }
    if test.unlearned > 0 {
        body += &format!(
            "<p>Steps with no checks yet: {}. <code>--update</code> fills them in.</p>",
            test.unlearned
        );
    }
    let (word, line) = (
        test.verdict.word(),
        test.line()
            .map(|line| format!(":{line}"))
            .unwrap_or_default(),
    );
    let title = format!(
        "<b class=\"badge {word}\">{word}</b><span class=\"task\">{}</span><code>{}{line}</code><time>{}</time>",
        escaped(&test.task),
        escaped(&test.file),
        duration(test.took_ms())
    );
    let open = if matches!(test.verdict, Verdict::Passed | Verdict::Skipped) {
        ""
    } else {
        " open"
    };
    match body.is_empty() {
        true => format!("<div class=\"test\"><div class=\"title\">{title}</div></div>\n"),
        false => format!(
            "<details class=\"test\"{open}><summary class=\"title\">{title}</summary><div class=\"body\">{body}</div></details>\n"
        ),
    }
}

fn mismatch(failure: &Failure) -> String {
    let place = failure
        .place()
        .map(|place| format!("<p><code>{}</code></p>", escaped(&place)))
        .unwrap_or_default();
    let (expected, seen) = (escaped(&failure.expected), escaped(&failure.seen));
    format!(
        "{place}<dl><div><dt>Expected</dt><dd>{expected}</dd></div><div class=\"seen\"><dt>Seen</dt><dd>{seen}</dd></div></dl>"
    )
}

fn picture(path: &str, about: &str) -> String {
    if is_evidence(path) {
        format!("<a href=\"{path}\"><img src=\"{path}\" alt=\"{about}\" loading=\"lazy\"></a>")
    } else {
        String::new()
    }
}

fn folded(title: &str, inner: &str) -> String {
    format!("<details><summary>{title}</summary>{inner}</details>")
}

fn attempt(record: &AttemptRecord, folder: &Folder) -> String {
    let mut parts = Vec::from_iter(record.failure.as_ref().map(mismatch));
    match record
        .trace
        .as_deref()
        .and_then(|path| Some((folder.trace(path)?, path)))
    {
        Some((trace, path)) => parts.push(traced(&trace, path)),
        None => parts.extend(record.screenshot.as_deref().map(|path| {
            format!(
                "<figure>{}</figure>",
                picture(path, "The page at the failure")
            )
        })),
    }
    let view = record
        .page
        .as_deref()
        .filter(|path| is_evidence(path))
        .and_then(|path| fs::read_to_string(folder.path(path)).ok());
    parts.extend(view.map(|view| folded("Page view", &format!("<pre>{}</pre>", escaped(&view)))));
    parts.concat()
}

fn traced(trace: &Trace, path: &str) -> String {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let step = |TraceStep {
                    outcome,
                    line,
                    image,
                    ..
                }: &TraceStep| {
        let class = match outcome.state {
            StepState::Failed => "failed",
            StepState::Healed | StepState::Repaired => "healed",
            StepState::Skipped => "skipped",
            StepState::Passed | StepState::Running => "passed",
        };
        let about = format!("The page at step {}", outcome.number);
        format!(
            "<li>{}<p><b class=\"badge {class}\">{} {class}</b> <time>{}</time></p><code>{}</code><small>{}</small></li>",
            image
                .as_ref()
                .map(|image| picture(&format!("{folder}/{image}"), &about))
                .unwrap_or_default(),
            outcome.number,
            duration(outcome.took_ms),
            escaped(line),
            escaped(&outcome.log.join("\n")),
        )
    };
    let row = |is_bad: bool, cells: &[String]| {
        let cells: String = cells
            .iter()
            .map(|cell| format!("<td>{}</td>", escaped(cell)))
            .collect();
        format!(
            "<tr{}>{cells}</tr>",
            if is_bad { " class=\"failed\"" } else { "" }
        )
    };
    let console = trace.console.iter().map(|line| {
        row(
            line.level == "error",
            &[duration(line.at_ms), line.level.clone(), line.text.clone()],
        )
    });
    let requests = trace.requests.iter().map(|request| {
        let answer = request
            .failure
            .clone()
            .or(request.status.map(|status| status.to_string()))
            .unwrap_or("no answer".into());
        let is_bad = request.failure.is_some() || request.status >= Some(400);
        row(
            is_bad,
            &[
                duration(request.at_ms),
                answer,
                format!("{} {}", request.method, request.url),
            ],
        )
    });
    format!(
        "<ol>{}</ol>{}{}<p>The studio opens <a href=\"{path}\">{path}</a>.</p>",
        trace.steps.iter().map(step).collect::<String>(),
        folded(
            &format!("Console ({})", trace.console.len()),
            &format!("<table>{}</table>", console.collect::<String>())
        ),
        folded(
            &format!("Requests ({})", trace.requests.len()),
            &format!("<table>{}</table>", requests.collect::<String>())
        ),
    )
}
