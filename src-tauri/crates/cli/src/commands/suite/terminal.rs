//! The reporters `list`, `dot` and `minimal`.

use std::path::Path;

use console::{Style, style};
use waymark_route::words::clip;
use waymark_suite::{Folder, Outcome, Results, Verdict};

use crate::output::clean;
use crate::words::{count, duration};

/// With these, one failure stays under 1,000 characters.
const BRIEF_PART: usize = 180;
const BRIEF_DIFF_LINES: usize = 4;

/// CI systems read commands anywhere in a log.
pub fn harmless(text: &str) -> String {
    clean(text)
        .replace("##[", "## [")
        .replace("##vso[", "## vso[")
        .replace("##teamcity[", "## teamcity[")
}

fn colour(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Passed => Style::new().green(),
        Verdict::Healed | Verdict::Flaky => Style::new().yellow(),
        Verdict::Skipped => Style::new().dim(),
        Verdict::Failed => Style::new().red(),
    }
}

pub fn list_line(test: &Outcome) -> String {
    let word = colour(test.verdict).apply_to(format!("{:7}", test.verdict.word()));
    let more = style(format!(
        "{} {}",
        harmless(&test.file),
        duration(test.took_ms())
    ))
    .dim();
    format!("{word} {}  {more}\n", harmless(&test.task))
}

pub fn dot(test: &Outcome) -> String {
    let mark = match test.verdict {
        Verdict::Passed => '.',
        Verdict::Healed => 'h',
        Verdict::Flaky => '~',
        Verdict::Skipped => '-',
        Verdict::Failed => 'F',
    };
    colour(test.verdict).apply_to(mark).to_string()
}

pub fn minimal(results: &Results, folder: &Folder, report: Option<&Path>) -> String {
    let told = needing_a_look(results).map(|test| account(test, folder, true));
    told.chain([summary(results, report)]).collect()
}

pub fn in_full(results: &Results, folder: &Folder, report: Option<&Path>) -> String {
    let told = needing_a_look(results).map(|test| account(test, folder, false) + "\n");
    told.chain([summary(results, report)]).collect()
}

fn needing_a_look(results: &Results) -> impl Iterator<Item = &Outcome> {
    let of = |verdict| {
        results
            .tests
            .iter()
            .filter(move |test| test.verdict == verdict)
    };
    [Verdict::Failed, Verdict::Flaky, Verdict::Healed]
        .into_iter()
        .flat_map(of)
}

fn account(test: &Outcome, folder: &Folder, is_brief: bool) -> String {
    let part = |text: &str| {
        if is_brief {
            clip(&harmless(text), BRIEF_PART)
        } else {
            harmless(text)
        }
    };
    let column = test.failure.as_ref().and_then(|failure| failure.column);
    let place: String = test
        .line()
        .into_iter()
        .chain(column)
        .map(|number| format!(":{number}"))
        .collect();
    let mut lines = vec![format!(
        "{} {}{place}",
        colour(test.verdict).bold().apply_to(test.verdict.word()),
        harmless(&test.file)
    )];
    let path = |name: &str| harmless(&folder.path(name).display().to_string());
    if let Some(failure) = &test.failure {
        lines.extend(failure.place().map(|place| part(&place)));
        lines.extend([
            format!("expected: {}", part(&failure.expected)),
            format!("seen: {}", part(&failure.seen)),
        ]);
        lines.extend(
            failure
                .evidence
                .as_deref()
                .map(|name| format!("evidence: {}", path(name))),
        );
    }
    lines.extend(
        test.attempts
            .iter()
            .rev()
            .find_map(|attempt| attempt.trace.as_deref())
            .map(|name| format!("trace: {}", path(name))),
    );
    if let Some(change) = &test.change {
        let diff = change
            .diff
            .lines()
            .filter(|line| !line.starts_with("--- a/"));
        // In brief: the step lines and checks that change, and not the fingerprints under them.
        let is_gist = |line: &&str| {
            line.strip_prefix(['+', '-']).is_some_and(|rest| {
                !rest.starts_with("++")
                    && (!rest.starts_with("    ") || rest.trim().starts_with("then "))
            })
        };
        let shown: Vec<_> = match (is_brief, test.failure.is_some()) {
            (true, true) => Vec::new(),
            (true, false) => diff.filter(is_gist).take(BRIEF_DIFF_LINES).collect(),
            (false, _) => diff.collect(),
        };
        lines.extend(shown.into_iter().map(|line| {
            match line.chars().next() {
                Some('+') => style(part(line)).green().to_string(),
                Some('-') => style(part(line)).red().to_string(),
                // The mark keeps a line of the file from starting a command of a CI system.
                _ => style(format!("·{}", part(line.strip_prefix(' ').unwrap_or(line))))
                    .dim()
                    .to_string(),
            }
        }));
        lines.push(format!(
            "{}: {}",
            if change.written {
                "written"
            } else {
                "proposed"
            },
            path(&change.file)
        ));
    }
    lines.join("\n  ") + "\n"
}

fn summary(results: &Results, report: Option<&Path>) -> String {
    let tests = |wanted: fn(&Outcome) -> bool| {
        results.tests.iter().filter(|test| wanted(test)).count() as u32
    };
    let word = if results.ok {
        style("ok").green()
    } else {
        style("not ok").red()
    }
    .bold();
    let mut parts = vec![format!(
        "{word}: {} in {}",
        results.tally(),
        duration(results.took_ms)
    )];
    parts.extend(
        results
            .shard
            .map(|shard| format!("shard {}/{}", shard.number, shard.of)),
    );
    parts.extend(
        (results.strict && !results.ok && results.count(Verdict::Failed) == 0)
            .then(|| "--strict".into()),
    );
    let updated = tests(|test| test.change.as_ref().is_some_and(|change| change.written));
    parts.extend((updated > 0).then(|| format!("{} updated", count(updated, "file"))));
    let unlearned = tests(|test| test.unlearned > 0 && test.verdict < Verdict::Skipped);
    parts.extend((unlearned > 0).then(|| {
        format!(
            "{} with steps that --update has yet to learn",
            count(unlearned, "file")
        )
    }));
    parts.extend(report.map(|path| format!("report: {}", path.display())));
    parts.join("; ") + "\n"
}
