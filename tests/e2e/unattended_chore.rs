//! A whole chore on the demo's site, from a schedule and with no person.

use serde_json::{Value, json};
use waymark_api::{Api, Call, Origin, Status};
use waymark_demo::{Site, host, story};

use crate::support::{Stage, Waymark, assert_reply, until};

const SIGN_IN: &str = r#"fill textbox "Login" "demo"
fill textbox "Password" "{{secret:password}}"
click button "Sign in"
fill textbox "Code" "{{totp:code}}"
click button "Verify""#;
const FILE_INVOICES: &str = r#"each new row in table as invoice more
click link "PDF" near "{{invoice}}" save as "Invoices/{{invoice}}.pdf"
expect download "{{invoice}}"
end"#;

#[tokio::test]
async fn new_invoices_are_filed_listed_and_announced() {
    let (waymark, site, hook) = (
        Waymark::with_settings(json!({ "notifications": false })).await,
        Site::start(0).await.unwrap(),
        Stage::showing("").await,
    );
    let (host, workbook) = (host(site.port()), waymark.home.root().join("list.xlsx"));
    waymark.set_secret(&host, "password", story::PASSWORD).await;
    waymark.set_secret(&host, "code", story::SEED).await;
    for (task, path, steps) in [
        ("sign in", "business/sign-in", SIGN_IN),
        ("file", "business", FILE_INVOICES),
    ] {
        let (url, steps) = (Some(format!("http://{host}/{path}")), Some(steps.into()));
        let call = Call {
            task: task.into(),
            url,
            steps,
            save: true,
            origin: Origin::Cli,
            ..Call::default()
        };
        assert_reply(
            &waymark.client.call(call).await.unwrap(),
            Status::Saved,
            &[],
        );
    }
    site.end_session();
    waymark.said(&["sign-in-route", "sign in"]).await;
    waymark
        .said(&[
            "notify",
            "add",
            "file",
            "--webhook",
            &hook.url(),
            "--on",
            "always",
        ])
        .await;
    let schedule = json!({ "route": "file", "when": "* * * * * *", "append": workbook });
    waymark
        .client
        .save_schedule(serde_json::from_value(schedule).unwrap())
        .await
        .unwrap();

    let mut told = Vec::new();
    until(async || {
        told.extend(hook.take_effects());
        told.len() > 1
    })
    .await;
    let [first, second] = [0, 1].map(|at| serde_json::from_str::<Value>(&told[at]).unwrap());
    let rows = first["values"]["invoice"].as_array().unwrap();
    assert_eq!(
        (&first["status"], rows.len(), &second["values"]["invoice"]),
        (&json!("done"), 8, &json!([]))
    );
    assert_eq!(
        std::fs::read_dir(waymark.home.downloads().join("Invoices"))
            .unwrap()
            .count(),
        9
    );
    assert!(std::fs::read(workbook).unwrap().starts_with(b"PK"));
}
