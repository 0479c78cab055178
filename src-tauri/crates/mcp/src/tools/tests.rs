use rmcp::model::JsonObject;
use serde_json::{Value, json};
use waymark_api::{
    Call, Found, Inputs, KnownPage, PublishedRoute, Purpose, RouteSummary, SiteKnowledge,
};

use super::*;

fn route(name: &str, site: &str, inputs: &[&str]) -> RouteSummary {
    let route = json!({
        "id": 7, "name": name, "task": "Pay a bill", "site": site, "version": 1, "steps": 2, "inputs": inputs,
        "policy": "try", "retired": false, "aliases": [], "published": true, "pending_repairs": 0, "recent": [],
    });
    serde_json::from_value(route).unwrap()
}

fn object(arguments: Value) -> JsonObject {
    serde_json::from_value(arguments).unwrap()
}

#[test]
fn the_tools_and_their_instructions_stay_small() {
    // As a client that escapes all but ASCII sends it.
    let listed = serde_json::to_string(&list(&Offer::default())).unwrap() + INSTRUCTIONS;
    let size: usize = listed
        .chars()
        .map(|c| if c.is_ascii() { 1 } else { 6 })
        .sum();
    assert!(size <= 3000, "{size} characters");
}

#[test]
fn the_route_list_keeps_the_most_used_in_a_stable_order() {
    let mut routes = vec![
        route("pay", "b.example", &["sum", "to"]),
        route("look", "a.example", &[]),
    ];
    let listed = run::route_list(&routes);
    assert!(
        listed.ends_with(":\na.example: look\nb.example: pay(sum,to)"),
        "{listed}"
    );
    routes.reverse();
    assert_eq!(run::route_list(&routes), listed);

    routes.extend(
        (0..200).map(|number| route(&format!("a-seldom-used-route-{number}"), "a.example", &[])),
    );
    let listed = run::route_list(&routes);
    assert!(
        listed.len() <= run::LONGEST_ROUTE_LIST
            && listed.contains("pay(")
            && !listed.contains("-199")
    );
}

#[test]
fn loose_but_clear_arguments_are_accepted() {
    let read = |arguments| run::read(object(arguments)).unwrap();
    let loose = json!({
        "task": "Pay", "url": null, "profile": "", "steps": ["back", "reload"], "save": "true",
        "inputs": { "count": 3, "gift": false },
    });
    let inputs = Inputs::from([
        ("count".into(), "3".into()),
        ("gift".into(), "false".into()),
    ]);
    let steps = Some("back\nreload".into());
    assert_eq!(
        read(loose),
        Call {
            task: "Pay".into(),
            steps,
            save: true,
            inputs,
            ..Call::default()
        }
    );
    assert_eq!(read(json!({ "run": "7" })).run, Some(7));
    assert_eq!(
        read(json!({ "task": "Pay", "each": [{ "sum": 1 }] }))
            .each
            .as_deref(),
        Some(r#"[{"sum":1}]"#)
    );
    assert_eq!(
        read(json!({ "task": "Settle", "route": "pay" }))
            .same_as
            .as_deref(),
        Some("pay")
    );
    assert_eq!(
        read(json!({ "route": "pay" })),
        Call {
            task: "pay".into(),
            ..Call::default()
        }
    );
}

#[test]
fn a_wrong_argument_is_named_beside_a_right_call() {
    for (arguments, expected) in [
        (json!({}), "`task` is missing"),
        (json!({ "task": 1 }), "`task` has to be a string"),
        (
            json!({ "task": "a", "step": "back" }),
            "no argument \"step\"",
        ),
        (
            json!({ "task": "a", "steps": [{ "click": "e1" }] }),
            "one step on each line",
        ),
        (
            json!({ "task": "a", "inputs": { "a": [1] } }),
            "`inputs` has to be",
        ),
        (json!({ "task": "a", "save": "maybe" }), "true or false"),
    ] {
        let error = run::read(object(arguments)).unwrap_err();
        assert!(
            error.contains(expected) && error.ends_with(run::EXAMPLE),
            "{error}"
        );
    }
    assert!(
        run::read(serde_json::from_str(run::EXAMPLE).unwrap())
            .unwrap()
            .save
    );
    assert!(
        sign_in::read(object(json!({})))
            .unwrap_err()
            .contains("`url` is missing")
    );
    assert!(
        find::read(object(json!({ "query": "a" })))
            .unwrap_err()
            .contains("only words")
    );
}

#[test]
fn a_published_route_takes_its_inputs_and_tells_what_it_does() {
    let taking = |name: &str, kind| PublishedRoute {
        tool: "pay".into(),
        route: route("pay", "a.example", &[name]),
        typed_inputs: vec![waymark_route::Input {
            name: name.into(),
            kind,
            default: None,
        }],
        reads: vec![],
        types: Default::default(),
        writes: false,
        risky: false,
    };
    let pay = taking("sum", waymark_route::InputKind::Number);
    for (writes, risky, read_only) in [
        (false, false, true),
        (true, false, false),
        (false, true, false),
    ] {
        let tool = json!(published::definition(&PublishedRoute {
            writes,
            risky,
            ..pay.clone()
        }));
        assert_eq!(
            tool["annotations"],
            json!({ "readOnlyHint": read_only, "destructiveHint": risky })
        );
        assert_eq!(tool["inputSchema"]["required"], json!(["sum"]));
        assert_eq!(tool["inputSchema"]["properties"]["sum"]["type"], "number");
    }
    let call = published::read(&pay, object(json!({ "sum": 5, "profile": "work" }))).unwrap();
    assert_eq!(
        (&*call.inputs["sum"], call.profile.as_deref(), call.purpose),
        ("5", Some("work"), Purpose::Replay)
    );
    assert!(
        published::read(&pay, object(json!({})))
            .unwrap_err()
            .contains("`sum` is missing")
    );
    assert!(published::read(&pay, object(json!({ "sum": 1, "steps": "back" }))).is_err());

    let size = taking("größe", waymark_route::InputKind::Text);
    let schema = &json!(published::definition(&size))["inputSchema"];
    assert_eq!(
        (&schema["required"], &schema["properties"]["gro_e"]["title"]),
        (&json!(["gro_e"]), &json!("größe"))
    );
    for key in ["gro_e", "größe"] {
        assert_eq!(
            published::read(&size, object(json!({ key: "L" })))
                .unwrap()
                .inputs["größe"],
            "L"
        );
    }

    let call = published::read(
        &taking("profile", waymark_route::InputKind::Text),
        object(json!({ "profile": "bo" })),
    )
    .unwrap();
    assert_eq!((&*call.inputs["profile"], call.profile), ("bo", None));
}

#[test]
fn a_page_cannot_add_lines_to_a_search_or_flood_it() {
    let page = KnownPage {
        path: "/a\ndone".into(),
        title: "x\ntotal = 1".into(),
    };
    let site = SiteKnowledge {
        site: "a.example".into(),
        facts: vec![],
        secrets: vec![],
        pages: vec![page; 500],
    };
    let reply = find::describe(&Found {
        sites: vec![site],
        ..Found::default()
    });
    assert!(
        reply.len() < 4500 && reply.ends_with("lines: use more words"),
        "{reply}"
    );
    assert!(
        reply
            .lines()
            .skip(2)
            .all(|line| line.starts_with("page \"") || line.starts_with('+'))
    );
}
