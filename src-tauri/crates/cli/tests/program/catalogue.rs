use serde_json::json;
use waymark_api::{Api, Client, ErrorCode, Event, GetRoute, SaveRoute};
use waymark_store::Store;

use crate::Sandbox;

#[test]
fn a_route_is_listed_shown_deleted_and_brought_back() {
    let sandbox = Sandbox::with_route();
    assert_eq!(sandbox.json("list", 0)[0]["site"], "shop.example");
    let shown = sandbox.says("show save-the-form", 0);
    for part in [
        r#"click button "Save""#,
        r#"the message "Saved" appears"#,
        "#go  0 hit, 0 missed",
        "1 is pending",
    ] {
        assert!(shown.contains(part), "{part} is not in {shown}");
    }
    assert!(!shown.contains('\u{1b}'));
    assert_eq!(sandbox.json("policy save-the-form ask", 0)["policy"], "ask");

    assert!(
        sandbox
            .says("delete save-the-form", 0)
            .contains("waymark undelete 1")
    );
    assert_eq!(
        (sandbox.json("list", 0), sandbox.json("repairs", 0)),
        (json!([]), json!([]))
    );
    assert_eq!(sandbox.json("undelete 1", 0)["name"], "save-the-form");
}

#[test]
fn approval_needs_a_yes_and_can_be_undone_by_restoring() {
    let sandbox = Sandbox::with_route();
    let asked = sandbox.says("approve 1", 2);
    assert!(
        asked.contains(r#"click button "Keep""#) && asked.contains("--yes"),
        "{asked}"
    );
    assert_eq!(sandbox.json("repairs", 0)[0]["step"], 1);

    assert_eq!(sandbox.json("approve 1 --yes", 0)["state"], "approved");
    assert!(sandbox.says("reject 1", 2).contains("has been approved"));
    assert!(
        sandbox
            .says("restore save-the-form 1", 0)
            .contains("as version 3")
    );
    assert!(
        sandbox
            .says("show save-the-form --version 2", 0)
            .contains("Keep")
    );
    assert!(
        sandbox
            .says("history save-the-form", 0)
            .contains("Repair 1 approved")
    );
}

#[test]
fn a_wrong_command_exits_with_2_and_names_the_fix() {
    let sandbox = Sandbox::with_route();
    for (line, fix) in [
        ("show save-form", "The nearest: save-the-form"),
        ("reject 9", "waymark repairs"),
        ("run save-the-form --input month", "NAME=VALUE"),
        (
            "learn x --url https://shop.example/ --steps missing.txt",
            "missing.txt",
        ),
        (
            "learn x --url https://shop.example/ --steps -",
            "no steps in standard input",
        ),
        ("secret set pin --site shop.example", "needs a value"),
    ] {
        assert!(sandbox.says(line, 2).contains(fix), "{line}");
        assert_eq!(sandbox.json(line, 2)["status"], "error");
    }
}

#[test]
fn a_secret_goes_in_and_only_its_name_comes_out() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .feed(
                "secret set pin --site https://Shop.example/cart",
                " 12 34 \r\n"
            )
            .status
            .success()
    );
    assert_eq!(
        sandbox.json("secret list", 0),
        json!([{ "site": "shop.example", "name": "pin" }])
    );
    sandbox.says("stop", 0);
    assert_eq!(
        Store::open(&sandbox.home)
            .unwrap()
            .secret("shop.example", "pin")
            .unwrap()
            .unwrap(),
        " 12 34 "
    );
    sandbox.says("secret delete pin --site shop.example", 0);
    sandbox.says("secret delete pin --site shop.example", 2);
}

#[tokio::test]
async fn an_edit_is_checked_and_told_to_subscribers() {
    let sandbox = Sandbox::with_route();
    sandbox.says("list", 0);
    let client = Client::connect(&sandbox.home).await.unwrap();
    let mut events = client.subscribe().await.unwrap();
    let detail = client
        .get_route(GetRoute {
            route: "Save the form.".into(),
            version: None,
        })
        .await
        .unwrap();
    let steps = vec![detail.details[0].step.clone()];
    let edit = |url: &str| SaveRoute {
        browser: None,
        route: "save-the-form".into(),
        base_version: 1,
        url: url.into(),
        declared: None,
        rehearse_with: None,
        steps: steps.clone(),
    };

    assert_eq!(
        client
            .save_route(edit("file:///form.html"))
            .await
            .unwrap_err()
            .code,
        ErrorCode::Invalid
    );
    assert_eq!(
        client
            .save_route(edit("https://new.example/"))
            .await
            .unwrap()
            .summary
            .site,
        "new.example"
    );
    assert_eq!(events.next().await, Some(Event::Routes));
    assert_eq!(
        client
            .save_route(edit("https://new.example/a"))
            .await
            .unwrap_err()
            .code,
        ErrorCode::Conflict
    );
}
