//! What a person should hear of a run that went well.

use serde_json::Value;
use waymark_api::{Inputs, RunDetail, Values};
use waymark_route::syntax::quote;
use waymark_route::words::{clip, count};
use waymark_route::{Action, Route};

const MOST_CHANGES_TOLD: usize = 3;

/// A download has another path each time, so it is no change.
pub fn comparable(run: &RunDetail) -> Values {
    run.values
        .clone()
        .into_iter()
        .filter(|(name, _)| !run.downloads.contains(name))
        .collect()
}

/// A loop over new rows starts from none: each of its rows is news, and having none is not.
pub fn to_compare_with(mut before: Values, route: &Route) -> Values {
    for step in &route.steps {
        if let Action::Each {
            name,
            only_new: true,
            ..
        } = &step.action
        {
            before
                .entry(name)
                .and_modify(|rows| *rows = Value::Array(Vec::new()));
        }
    }
    before
}

/// `before` is absent for a schedule's first run, which has nothing to differ from.
pub fn of_success(repairs: &[i64], before: Option<&Values>, now: &Values) -> Option<String> {
    let mut news: Vec<_> = repairs
        .iter()
        .map(|id| format!("A step was healed: repair {id} awaits review."))
        .collect();
    if let Some(before) = before {
        let names = now
            .keys()
            .chain(before.keys().filter(|name| !now.contains_key(*name)));
        let mut changes = names.filter_map(|name| change(name, before.get(name), now.get(name)));
        news.extend(changes.by_ref().take(MOST_CHANGES_TOLD));
        news.extend(
            Some(changes.count())
                .filter(|more| *more > 0)
                .map(|more| format!("{more} more changed.")),
        );
    }
    (!news.is_empty()).then(|| news.join(" "))
}

pub fn of_row(inputs: &Inputs, change: &str) -> String {
    let first: Vec<_> = inputs
        .values()
        .take(3)
        .map(|text| quote(&clip(text, 40)))
        .collect();
    format!("For {}, {change}", first.join(", "))
}

fn change(name: &str, before: Option<&Value>, now: Option<&Value>) -> Option<String> {
    let shown = |value: Option<&Value>| match value {
        None => "nothing".into(),
        Some(Value::Array(rows)) => count(rows.len(), "row"),
        Some(value) => clip(&value.to_string(), 60),
    };
    (before != now).then(|| match (shown(before), shown(now)) {
        (before, now) if before == now => format!("{name} has changed."),
        (before, now) => format!("{name} changed from {before} to {now}."),
    })
}

#[test]
fn only_repairs_and_changes_are_news() {
    let values = |json: &str| serde_json::from_str::<Values>(json).unwrap();
    let before = values(r#"{"sum": "5", "rows": [1], "gone": 1}"#);
    assert_eq!(
        (
            of_success(&[], None, &before),
            of_success(&[], Some(&before), &before)
        ),
        (None, None)
    );
    let route = waymark_route::file::RouteFile::read(
        "url https://a.test/\neach new row in table as rows\nclick \"{{rows}}\"\nend",
        "t",
    )
    .unwrap()
    .route;
    let news = |now| {
        of_success(
            &[],
            Some(&to_compare_with(values(r#"{"rows": [1]}"#), &route)),
            &values(now),
        )
    };
    assert_eq!(
        (news(r#"{"rows": []}"#), news(r#"{"rows": [1]}"#).is_some()),
        (None, true)
    );
    assert_eq!(
        of_success(&[4], Some(&before), &values(r#"{"sum": "6", "rows": [2]}"#)).unwrap(),
        r#"A step was healed: repair 4 awaits review. sum changed from "5" to "6". rows has changed. gone changed from 1 to nothing."#
    );
}
