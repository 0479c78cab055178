//! Long jobs: the Ledger, checkpoints, and drafts that outlive their engine.

use waymark_api::{Api, Call, GetRoute, Nothing, Status};

use crate::support::{Stage, Waymark, assert_reply};

const PAGES: usize = 12;

fn part(page: usize) -> String {
    let (field, extra) = match page {
        1 => ("Note", "<p>Voucher code: <b id=code>KX-77</b></p>"),
        11 => ("Voucher code", "<a href=/express>Express</a>"),
        _ => ("Note", ""),
    };
    let boxes: String = ["Red", "Green", "Blue"]
        .map(|name| format!("<label><input type=checkbox> {name}</label>"))
        .concat();
    format!(
        "<h1>Part {page}</h1>{extra}<form method=post action=/{}><label>{field} <input name=text></label>{boxes}<button>Next</button></form>",
        page + 1
    )
}

fn fill_in(field: &str, text: &str) -> String {
    format!(
        "fill textbox \"{field}\" \"{text}\"\ncheck \"Red\"\ncheck \"Green\"\ncheck \"Blue\"\nclick button \"Next\""
    )
}

#[tokio::test]
async fn a_job_of_sixty_steps_is_learned_across_a_restart_from_the_ledger_alone() {
    let (mut waymark, stage) = (
        Waymark::start().await,
        Stage::showing(part(1).as_str()).await,
    );
    (2..=PAGES).for_each(|page| stage.set(&format!("/{page}"), part(page).as_str()));
    stage.set(&format!("/{}", PAGES + 1), "<h1>Thanks</h1>");
    let task = waymark.task(&stage);
    let first = "plan \"fill in twelve parts\" \"save\"\nfill textbox \"Note\" \"1\"\nread css=#code as voucher_code\ncheck \"Red\"\ncheck \"Green\"\ncheck \"Blue\"\n\
        avoid \"Express costs extra; type the voucher code instead\"\nclick button \"Next\"";
    assert_reply(&task.send(first).await, Status::Ok, &["KX-77"]);
    let mut sizes = Vec::new();
    for page in 2..=6 {
        // More notes than a Ledger can show, so that the early ones are pushed out of it.
        let notes: String = (0..6)
            .map(|n| {
                format!(
                    "note \"part {page} has a remark {n} of {}\"\n",
                    "some length ".repeat(6)
                )
            })
            .collect();
        sizes.push(
            task.send(&(notes + &fill_in("Note", &page.to_string())))
                .await
                .text
                .len(),
        );
    }
    assert_reply(
        &task
            .send("now \"part 7\"\nfill textbox \"Note\" \"7\"")
            .await,
        Status::Ok,
        &[],
    );

    waymark.restart().await;
    let mut task = waymark.task(&stage);
    task.call.url = None;
    let resumed = task.replay().await;
    assert_reply(
        &resumed,
        Status::Ok,
        &[
            "32 steps",
            "goal: do the job",
            "plan: 1 fill in twelve parts",
            "now: part 7",
            "more: ledger",
            r#"textbox "Note" = "7""#,
        ],
    );
    assert!(!resumed.text.contains("KX-77"), "{}", resumed.text);
    let ledger = &waymark.client.list_jobs(Nothing {}).await.unwrap()[0].ledger;
    assert!(
        ledger.chars().count() <= 2000 && resumed.text.contains(ledger.as_str()),
        "{ledger}"
    );
    assert_reply(&task.send("click e1").await, Status::Error, &["no e1"]);
    assert_reply(
        &task.send(r#"ledger "express""#).await,
        Status::Ok,
        &["avoid (step 5, said): Express costs extra"],
    );

    assert_reply(
        &task
            .send(fill_in("Note", "7").split_once('\n').unwrap().1)
            .await,
        Status::Ok,
        &[],
    );
    for page in 8..=9 {
        sizes.push(
            task.send(&fill_in("Note", &page.to_string()))
                .await
                .text
                .len(),
        );
    }
    let arrival = task.send(&fill_in("Note", "10")).await;
    assert_reply(
        &arrival,
        Status::Ok,
        &[
            r#"value (step 2, seen): voucher code is "KX-77""#,
            "avoid (step 5, said): Express costs extra",
        ],
    );
    sizes.push(
        task.send(&fill_in("Voucher code", "KX-77"))
            .await
            .text
            .len(),
    );
    assert!(
        sizes.iter().all(|size| size.abs_diff(sizes[0]) < 40),
        "{sizes:?}"
    );
    task.call.save = true;
    assert_reply(
        &task.send(&fill_in("Note", "12")).await,
        Status::Saved,
        &["61 steps"],
    );
    assert!(
        waymark
            .client
            .list_jobs(Nothing {})
            .await
            .unwrap()
            .is_empty()
    );

    let learned = stage.take_effects();
    assert_eq!(learned.len(), PAGES);
    assert_reply(
        &waymark.task(&stage).replay().await,
        Status::Done,
        &["KX-77"],
    );
    assert_eq!(stage.take_effects(), learned);
}

#[tokio::test]
async fn a_dead_end_is_left_out_and_warned_of_before_it_is_tried_again() {
    let home = r#"<label>Name <input></label><a href=/old>Archive</a><a href=/help>Help</a><button onclick="act($('input').value,'Saved')">Save</button>"#;
    let (waymark, stage) = (Waymark::start().await, Stage::showing(home).await);
    stage.set("/old", "<h1>Nothing here</h1>");
    stage.set("/help", "<h1>Help</h1>");
    let mut task = waymark.task(&stage);
    assert_reply(
        &task.send("click link \"Help\"\nback").await,
        Status::Ok,
        &["detour is left out"],
    );
    task.send("fill textbox \"Name\" \"Ada\"\ncheckpoint form\nclick link \"Archive\"")
        .await;
    assert_reply(
        &task.send("return nowhere").await,
        Status::Error,
        &["There are: form"],
    );
    assert_reply(
        &task.send("return form").await,
        Status::Ok,
        &["back at form", r#"textbox "Name" = "Ada""#],
    );
    assert_reply(
        &task.send(r#"click link "Archive""#).await,
        Status::Error,
        &["known dead end"],
    );
    task.call.save = true;
    assert_reply(
        &task.send(r#"click button "Save""#).await,
        Status::Saved,
        &["2 steps"],
    );
    let route = waymark
        .client
        .get_route(GetRoute {
            route: "do-the-job".into(),
            version: None,
        })
        .await
        .unwrap();
    assert_eq!(
        route
            .details
            .iter()
            .map(|step| &step.line)
            .collect::<Vec<_>>(),
        [r#"fill textbox "Name" "Ada""#, r#"click button "Save""#]
    );

    let other = waymark
        .client
        .call(Call {
            task: "read the news".into(),
            url: Some(stage.url()),
            ..Call::default()
        })
        .await
        .unwrap();
    assert_reply(&other, Status::New, &["known pages: /old", "do-the-job"]);
}
