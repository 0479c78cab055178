use super::*;
use crate::syntax::Instruction;
use crate::template::Inputs;
use crate::{Action, Effect, Step};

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
    let notes =
        Vec::from_iter((!message.is_empty()).then(|| Note::new(message, NoteStyle::Message)));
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

fn learn(action: Action, seen: &Observation) -> Step {
    let mut step = Step::unseen(1, &Instruction::new(action, None));
    let inferred = infer(&step.action, seen, QUIET, &Inputs::new());
    (step.check, step.tolerated) = (inferred.check, inferred.tolerated);
    step
}

fn check(learned: &Observation, replayed: &Observation) -> String {
    match verify(&learn(Action::Click, learned), replayed, QUIET, false).verdict {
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
fn a_read_may_come_from_a_cache_but_a_write_is_one_whatever_its_path() {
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
        "Drift: that request was never sent"
    );
}

type Change = fn(&mut Observation);

fn rule_after(step: &Step, learned: &Observation, change: Change) -> &'static str {
    let mut seen = learned.clone();
    change(&mut seen);
    verify(step, &seen, QUIET, false).rule
}

#[test]
fn the_first_rule_that_applies_is_named() {
    let learned = after(Some(("POST", "/send", 200)), "5 of 5 sent");
    let step = learn(Action::Click, &learned);
    let cases: [(Change, &str); 11] = [
        (|_| {}, "effects met"),
        (
            |seen| {
                seen.asked.push(Asked {
                    answer: None,
                    text: "Sure?".into(),
                    is_question: true,
                    accepted: false,
                })
            },
            "question declined",
        ),
        (
            |seen| seen.download = Some(Download::Failed),
            "download failed",
        ),
        (
            |seen| (seen.exchanges[0].status, seen.page.parsed) = (Some(500), false),
            "request failed",
        ),
        (
            |seen| (seen.exchanges, seen.page.invalid_field) = (Vec::new(), "To: empty".into()),
            "field invalid",
        ),
        (
            |seen| seen.page.notes[0].text = "4 sent, 1 failed".into(),
            "error shown",
        ),
        (|seen| seen.exchanges[0].answered_at = None, "request open"),
        (|seen| seen.page.parsed = false, "page loading"),
        (
            |seen| (seen.page.notes, seen.now) = (Vec::new(), 1500.0),
            "effect awaited",
        ),
        (
            |seen| seen.page.notes[0].text = "1 of 5 sent".into(),
            "effect missing",
        ),
        (
            |seen| seen.page.notes[0].text = "All sent".into(),
            "success evident",
        ),
    ];
    for (change, rule) in cases {
        assert_eq!(rule_after(&step, &learned, change), rule);
    }
}

#[test]
fn the_usual_page_must_raise_no_new_objection() {
    let mut learned = after(Some(("POST", "/pay", 303)), "");
    (learned.new_document, learned.page.heading) = (true, "Orders".into());
    learned.page.address += "orders";
    learned
        .page
        .notes
        .push(Note::new("Closed on 3 May", NoteStyle::Alert));
    let step = learn(Action::Click, &learned);
    let mut earlier = step.clone();
    earlier
        .check
        .retain(|effect| *effect != Effect::NoObjection);
    // The second rule is that for a step which never learned its page's usual warnings.
    let cases: [(Change, [&str; 2]); 5] = [
        (
            |seen| seen.page.notes[0].text = "Closed on 9 June".into(),
            ["effects met"; 2],
        ),
        (
            |seen| seen.page.notes[0].text = "Order placed".into(),
            ["effects met"; 2],
        ),
        (
            |seen| seen.page.notes[0].text = "Payment failed".into(),
            ["error shown"; 2],
        ),
        (
            |seen| seen.page.notes[0].text = "Maksu epäonnistui".into(),
            ["error shown", "effects met"],
        ),
        (
            |seen| seen.page.asks_for_sign_in = true,
            ["page blocked", "effects met"],
        ),
    ];
    for (change, rules) in cases {
        assert_eq!(
            [&step, &earlier].map(|step| rule_after(step, &learned, change)),
            rules
        );
    }
}

#[test]
fn good_words_alone_excuse_nothing() {
    let mut step = learn(Action::Click, &after(None, "Deleted"));
    step.risky = true;
    let ruling = verify(&step, &after(None, "Removed successfully"), QUIET, false);
    assert_eq!(ruling.rule, "effect missing");
}

#[test]
fn a_control_that_resets_itself_is_known_by_what_it_causes() {
    let learned = after(Some(("GET", "/add", 200)), "Added");
    let mut step = learn(
        Action::Select {
            label: "Tea".into(),
        },
        &learned,
    );
    let nothing: Change = |seen| *seen = after(None, "");
    assert_eq!(rule_after(&step, &learned, nothing), "absence harmless");
    step.check.retain(|effect| *effect != Effect::Holds);
    assert_eq!(rule_after(&step, &learned, |_| {}), "effects met");
    assert_eq!(rule_after(&step, &learned, nothing), "effect missing");
}

#[test]
fn an_autosave_is_a_write() {
    let step = learn(Action::Click, &after(Some(("POST", "/autosave", 200)), ""));
    assert!(step.writes());
}
