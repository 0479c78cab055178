use super::*;
use crate::syntax::Instruction;
use crate::template::Inputs;
use crate::{Action, Step};

const QUIET: Traffic = Traffic { background: &[] };

/// A click that sent this request and showed this message, long ago.
fn after(request: Option<(&str, &str, u16)>, message: &str) -> Observation {
    let exchange = |(method, path, status): (&str, &str, u16)| Exchange {
        method: method.into(),
        url: format!("http://a.test{path}"),
        started_at: 1005.0,
        answered_at: Some(1020.0),
        status: Some(status),
        ..Default::default()
    };
    let notes = Vec::from_iter((!message.is_empty()).then(|| Note {
        text: message.into(),
        style: NoteStyle::Message,
    }));
    let changed_at = if notes.is_empty() { 0.0 } else { 1025.0 };
    let page = PageReport {
        address: "http://a.test/".into(),
        parsed: true,
        changed_at,
        notes,
        ..Default::default()
    };
    let exchanges = request.map(exchange).into_iter().collect();
    Observation {
        acted_at: 1000.0,
        now: 60_000.0,
        from: page.address.clone(),
        exchanges,
        page,
        ..Default::default()
    }
}

fn check(learned: &Observation, replayed: &Observation) -> String {
    let mut step = Step::unseen(1, &Instruction::new(Action::Click, None));
    step.check = infer(&step.action, learned, QUIET, &Inputs::new()).check;
    match verify(&step, replayed, QUIET, false) {
        Verdict::Fails { fault, seen, .. } => format!("{fault:?}: {seen}"),
        Verdict::Evident(_) => "Evident".into(),
        verdict => format!("{verdict:?}"),
    }
}

#[test]
fn a_write_must_be_answered_and_show_its_success() {
    let post = |path, status| Some(("POST", path, status));
    let learned = after(post("/orders/17", 200), "Order 17 saved");
    for (request, message, expected) in [
        (post("/orders/18", 201), "Order 18 saved!", "Holds"),
        (post("/v2/orders", 200), "Order 18 saved", "Evident"),
        (post("/orders/18", 200), "Thanks, all done", "Evident"),
        (
            post("/orders/18", 500),
            "Order 18 saved",
            "Site: POST /orders/18 was answered with 500",
        ),
        (
            post("/orders/18", 200),
            "Order 18 not saved",
            "Drift: the page says \"Order 18 not saved\"",
        ),
        (
            post("/orders/18", 200),
            "Saved as a draft",
            "Drift: the page says \"Saved as a draft\"",
        ),
        (
            post("/orders/18", 200),
            "We are closed today",
            "Drift: the page says \"We are closed today\"",
        ),
        (post("/orders/18", 200), "", "Drift: no message appeared"),
        (None, "Order 18 saved", "Drift: that request was never sent"),
        (None, "", "Inert: nothing happened"),
    ] {
        assert_eq!(check(&learned, &after(request, message)), expected);
    }
}

#[test]
fn another_write_that_fails_first_counts_only_if_the_step_does_not_succeed() {
    let learned = after(Some(("POST", "/orders", 200)), "Order saved");
    let with_failed_log = |mut seen: Observation| {
        seen.exchanges
            .extend(after(Some(("POST", "/log", 500)), "").exchanges);
        check(&learned, &seen)
    };
    let answered = after(Some(("POST", "/orders", 200)), "");
    let mut unanswered = answered.clone();
    (
        unanswered.exchanges[0].status,
        unanswered.exchanges[0].answered_at,
    ) = (None, None);
    assert!(with_failed_log(unanswered).starts_with("Pending"));
    assert!(
        with_failed_log(Observation {
            now: 1100.0,
            ..answered.clone()
        })
        .starts_with("Pending")
    );
    assert_eq!(with_failed_log(learned.clone()), "Holds");
    assert_eq!(
        with_failed_log(answered),
        "Site: POST /log was answered with 500"
    );
    assert_eq!(
        with_failed_log(after(None, "Order saved")),
        "Site: POST /log was answered with 500"
    );
}

#[test]
fn a_read_may_come_from_a_cache_and_trackers_are_not_learned() {
    assert_eq!(
        check(
            &after(Some(("GET", "/list", 200)), "3 rows"),
            &after(None, "5 rows")
        ),
        "Holds"
    );
    assert_eq!(
        check(
            &after(Some(("POST", "/collect", 200)), "Copied"),
            &after(None, "Copied")
        ),
        "Holds"
    );
}
