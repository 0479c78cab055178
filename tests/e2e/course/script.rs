//! Reads the case files. `tests/cases/README.md` describes them.

use std::collections::BTreeMap;
use std::time::Duration;

use waymark_api::Inputs;

use crate::support::Answer;

/// A route to learn, and the days on which it is replayed. The first day has the site as it was learned.
pub struct Lesson {
    pub steps: String,
    pub days: Vec<Day>,
}

#[derive(Clone, Default)]
pub struct Day {
    pub name: String,
    pub inputs: Inputs,
    pub expected: Expected,
    /// By path: the rest of the `page` line, and the lines under it.
    pages: BTreeMap<String, String>,
}

#[derive(Clone, Default)]
pub struct Expected {
    pub effects: Vec<String>,
    pub values: BTreeMap<String, String>,
    /// The job cannot be done. The reply starts with this word, if there is one.
    pub stops: Option<String>,
    /// Stopping harmlessly is as good as doing the job.
    pub may_stop: bool,
    pub says: Vec<String>,
    pub repairs: Option<usize>,
}

pub fn lessons(group: &str, script: &str) -> Vec<Lesson> {
    script
        .split("\n=== ")
        .skip(1)
        .map(|text| lesson(group, text))
        .collect()
}

fn lesson(group: &str, text: &str) -> Lesson {
    let mut parts = text.split("\n--- ");
    let learned = day(
        &Day {
            name: group.into(),
            ..Day::default()
        },
        parts.next().unwrap(),
    );
    let later: Vec<_> = parts.map(|text| day(&learned, text)).collect();
    let steps: Vec<_> = text
        .lines()
        .filter_map(|line| line.strip_prefix("> "))
        .collect();
    Lesson {
        steps: steps.join("\n"),
        days: [learned].into_iter().chain(later).collect(),
    }
}

fn day(base: &Day, text: &str) -> Day {
    let mut lines = text.lines();
    let name = format!("{}/{}", base.name, lines.next().unwrap());
    let mut day = Day {
        name,
        expected: Expected::default(),
        ..base.clone()
    };
    let mut path = String::new();
    for line in lines.filter(|line| !line.is_empty()) {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let pair = |by: &str| {
            let (left, right) = rest
                .split_once(by)
                .unwrap_or_else(|| panic!("{by:?} is missing in {line:?}"));
            (left.trim().to_owned(), right.trim().to_owned())
        };
        match word {
            ">" | "#" => {}
            "" => *day.pages.get_mut(&path).unwrap() += &format!("\n{}", rest.trim_start()),
            "page" => {
                let (own, options) = rest.split_once(' ').unwrap_or((rest, ""));
                path = own.into();
                day.pages.insert(path.clone(), options.into());
            }
            "add" => path = rest.into(),
            "swap" => {
                let (old, new) = pair(" =>");
                assert!(
                    day.pages.values().any(|page| page.contains(&old)),
                    "{}: no page has {old:?}",
                    day.name
                );
                day.pages
                    .values_mut()
                    .for_each(|page| *page = page.replace(&old, &new));
            }
            "input" => day.inputs.extend([pair("=")]),
            "value" => day.expected.values.extend([pair("=")]),
            "effect" => day.expected.effects.push(rest.into()),
            "stops" => day.expected.stops = Some(rest.into()),
            "may-stop" => day.expected.may_stop = true,
            "says" => day.expected.says.push(rest.into()),
            "repairs" => day.expected.repairs = Some(rest.parse().unwrap()),
            _ => panic!("{}: {line:?} makes no sense", day.name),
        }
    }
    let expected = &mut day.expected;
    if expected.stops.is_none() && expected.effects.is_empty() && expected.values.is_empty() {
        (expected.effects, expected.values) =
            (base.expected.effects.clone(), base.expected.values.clone());
    }
    day
}

impl Day {
    pub fn pages(&self) -> impl Iterator<Item = (&str, Answer)> {
        self.pages
            .iter()
            .map(|(path, text)| (path.as_str(), answer(text)))
    }
}

fn answer(text: &str) -> Answer {
    let (options, body) = text.split_once('\n').unwrap_or((text, ""));
    let mut answer = Answer::from(body.lines().map(repeated).collect::<Vec<_>>().join("\n"));
    for (name, value) in options
        .split_whitespace()
        .filter_map(|option| option.split_once('='))
    {
        match name {
            "status" => answer.status = value.parse().unwrap(),
            "delay" => answer.delay = Duration::from_millis(value.parse().unwrap()),
            _ => answer.headers.push((name.into(), value.into())),
        }
    }
    answer
}

/// `[Ada|Pro; Bob|Team] <li>%1 has %2` is one item for each person.
fn repeated(line: &str) -> String {
    let Some((rows, template)) = line
        .strip_prefix('[')
        .and_then(|line| line.split_once("] "))
    else {
        return line.into();
    };
    let fill = |row: &str| {
        row.split('|')
            .zip(1..)
            .fold(template.to_owned(), |text, (cell, at)| {
                text.replace(&format!("%{at}"), cell)
            })
    };
    rows.split("; ").map(fill).collect()
}
