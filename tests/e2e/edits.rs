//! Edits as the studio saves them. After each, a run does what the route says.

use waymark_api::*;
use waymark_route::syntax::Instruction;
use waymark_route::{Action, Stakes, Step};

use crate::support::{Person, Stage, Waymark, assert_reply, newest_run, until};

const ROUTE: &str = "do-the-job";

async fn saved(waymark: &Waymark, route: &str) -> RouteDetail {
    waymark
        .client
        .get_route(GetRoute {
            route: route.into(),
            version: None,
        })
        .await
        .unwrap()
}

async fn steps(waymark: &Waymark) -> Vec<Step> {
    saved(waymark, ROUTE)
        .await
        .details
        .into_iter()
        .map(|detail| detail.step)
        .collect()
}

pub async fn edit(
    waymark: &Waymark,
    route: &str,
    rehearse_with: Option<RunSetup>,
    change: impl FnOnce(&mut Vec<Step>),
) -> Result<RouteDetail> {
    let old = saved(waymark, route).await;
    let mut steps = old.details.into_iter().map(|detail| detail.step).collect();
    change(&mut steps);
    let (route, base_version, url) = (route.into(), old.shown_version, old.url);
    waymark
        .client
        .save_route(SaveRoute {
            browser: None,
            route,
            base_version,
            url,
            declared: None,
            steps,
            rehearse_with,
        })
        .await
}

/// Points the step at this place at another control, saves that, and returns the rehearsal that follows.
async fn repoint(waymark: &Waymark, person: &Person, place: usize, css: &str) -> RunDetail {
    let (mut after, at) = (steps(waymark).await, person.at(css, Aim::Control).await);
    let step = after.split_off(place).remove(0).into();
    let picked = waymark
        .client
        .pick_for_step(PickForStep {
            at,
            step,
            after,
            is_destination: false,
        })
        .await
        .unwrap();
    edit(waymark, ROUTE, Some(RunSetup::default()), |steps| {
        steps[place] = picked
    })
    .await
    .unwrap();
    newest_run(&waymark.client).await
}

#[tokio::test]
async fn a_text_that_becomes_an_input_reaches_the_row_and_the_write() {
    let row = |name| {
        format!("<tr><td>{name}<td><button onclick=\"act('who={name}&note='+$('input').value.replace(' ','+'),'Noted')\">Note</button>").replace("who=Ann ", "who=Ann+")
    };
    let page = format!(
        "<h1>People</h1><label>Search <input></label><table><tr><th>Name<th>{}{}</table>",
        row("Ann Leeson"),
        row("Ann Lee")
    );
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page.as_str()).await);
    let mut task = waymark.task(&stage);
    assert_reply(
        &task
            .learn("fill textbox \"Search\" \"Ann Leeson\"\nclick @{Ann Leeson\" · > Note}")
            .await,
        Status::Saved,
        &[],
    );
    stage.take_effects();

    let fill = |text: &'static str| {
        move |steps: &mut Vec<Step>| steps[0].action = Action::Fill { text: text.into() }
    };
    assert!(
        edit(&waymark, ROUTE, None, fill("{{full name}}"))
            .await
            .unwrap_err()
            .message
            .contains("is no input")
    );
    edit(&waymark, ROUTE, Some(RunSetup::default()), fill("{{who}}"))
        .await
        .unwrap();
    let rehearsal = newest_run(&waymark.client).await;
    assert_eq!(
        (rehearsal.summary.state, rehearsal.inputs["who"].as_str()),
        (RunState::Rehearsed, "Ann Leeson")
    );
    assert_eq!(steps(&waymark).await[0].stakes(), Stakes::Reads);
    task.call.inputs.insert("who".into(), "Ann Lee".into());
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["who=Ann+Lee&note=Ann+Lee"]);
    stage.set(
        "/",
        page.replace("$('input').value", "'x'")
            .replace("who=Ann+Lee&", "who=Bo&"),
    );
    assert_reply(&task.replay().await, Status::Broken, &["nothing was sent"]);
}

#[tokio::test]
async fn a_step_with_another_control_is_untried_until_a_run_has_learned_it() {
    let page = r#"<h1>Account</h1><label>Password <input type=password></label><button onclick="say('Ask us')">Help</button>
        <button onclick="act('closed '+$('input').value,'Account closed')">Delete account</button>"#;
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    let (task, mut other) = (waymark.task(&stage), waymark.task(&stage));
    other.call.task = "other".into();
    assert_reply(
        &other.learn("click button \"Delete account\"").await,
        Status::Saved,
        &[],
    );
    assert_reply(
        &task
            .learn("fill textbox \"Password\" \"first-word\"\nclick button \"Help\"")
            .await,
        Status::Saved,
        &[],
    );
    stage.take_effects();
    let pointed = waymark
        .client
        .get_route(GetRoute {
            route: "other".into(),
            version: None,
        })
        .await
        .unwrap()
        .details
        .remove(0)
        .step
        .target;

    let saved = edit(&waymark, ROUTE, None, |steps| {
        (steps[0].action, steps[1].target) = (
            Action::Fill {
                text: "second-word".into(),
            },
            pointed,
        )
    })
    .await
    .unwrap();
    let lines: Vec<_> = saved
        .details
        .iter()
        .map(|detail| detail.line.as_str())
        .collect();
    assert_eq!(
        lines,
        [
            r#"fill textbox "Password" "{{secret:password_2}}""#,
            r#"click! button "Delete account""#
        ]
    );
    assert_eq!(saved.details[1].step.intent, r#"Click "Delete account""#);
    assert_reply(&task.dry_run().await, Status::Ok, &["stopped before"]);
    assert_eq!(stage.take_effects(), [""; 0]);

    assert_reply(
        &task.replay().await,
        Status::Done,
        &["its checks were learned"],
    );
    assert_eq!(stage.take_effects(), ["closed second-word"]);
    let learned = edit(&waymark, ROUTE, None, |_| {}).await.unwrap();
    assert!(
        learned.details[1]
            .checks
            .iter()
            .any(|check| check.contains("Account closed"))
    );
}

#[tokio::test]
async fn a_rehearsal_learns_a_pointed_step_and_holds_its_write_back() {
    let page = r#"<h1>Account</h1><label>Reason <input></label><button onclick="say('Ask us')">Help</button><a id=terms href=/terms>Terms</a>
        <button id=note onclick="act('reason='+$('input').value,'Noted')">Note</button>
        <button id=close onclick="confirm('Sure?')&&act('closed','Account closed')">Delete account</button>"#;
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    stage.set("/terms", "<h1>Our terms</h1>");
    let task = waymark.task(&stage);
    task.learn_at_once("fill textbox \"Reason\" \"moving\"\nclick button \"Help\"")
        .await;
    let person = Person::opens(&waymark.client, ROUTE).await;

    assert_eq!(
        repoint(&waymark, &person, 1, "#terms").await.summary.state,
        RunState::Done
    );
    let route = saved(&waymark, ROUTE).await;
    let StepDetail { step, checks, .. } = &route.details[1];
    assert_eq!(
        (route.shown_version, step.intent.as_str(), step.stakes()),
        (2, "Open \"Terms\"", Stakes::Reads)
    );
    assert!(
        checks.iter().any(|check| check.contains("Our terms")),
        "{checks:?}"
    );

    for (css, stakes, sends) in [
        ("#note", Stakes::Writes, "POST /api/do with \"moving\""),
        ("#close", Stakes::Risky, "POST /api/do"),
        ("#note", Stakes::Risky, "POST /api/do with \"moving\""),
    ] {
        let rehearsal = repoint(&waymark, &person, 1, css).await;
        assert_eq!(
            rehearsal.summary.state,
            RunState::Rehearsed,
            "{rehearsal:?}"
        );
        let detail = saved(&waymark, ROUTE).await.details.remove(1);
        assert_eq!(
            (detail.step.stakes(), detail.sends),
            (stakes, vec![sends.into()])
        );
    }
    stage.set("/", page.replace("$('input').value", "'none'"));
    assert_reply(&task.replay().await, Status::Broken, &["nothing was sent"]);
    assert_eq!(stage.take_effects(), [""; 0]);
    stage.set("/", page);
    assert_reply(
        &task.replay().await,
        Status::Done,
        &["its checks were learned"],
    );
    assert_eq!(stage.take_effects(), ["reason=moving"]);
}

const PEOPLE: [(&str, &str); 3] = [("17", "Ann Lee"), ("28", "Bo Chen"), ("39", "Cy Twombly")];

fn people(button: &str) -> String {
    let rows = PEOPLE.map(|(number, name)| {
        format!(
            "<tr><td>N-{number}<td><a class=name href=/people/{number}>{name}</a><td><a href=/teams/{number}>Team {name}</a>\
             <td><button class=note onclick=\"act('who=N-{number}','Noted')\">{button}</button> <button class=flag onclick=\"act('who=N-{number}','Noted')\">Flag</button>"
        )
    });
    format!(
        "<h1>People</h1><button id=all onclick=\"act('all','Noted')\">Note everyone</button><table><tr><th>Number<th>Name<th>Team<th>{}</table>",
        rows.concat()
    )
}

#[tokio::test]
async fn a_name_that_is_pointed_at_in_a_loop_by_number_is_that_of_each_row() {
    let (waymark, stage) = (Waymark::start().await, Stage::showing(people("Note")).await);
    for (number, name) in PEOPLE {
        stage.set(
            &format!("/people/{number}"),
            format!("<h1>{name}</h1><dl><dt>Phone<dd>555 {number}</dl>"),
        );
    }
    let task = waymark.task(&stage);
    let lines = "each row in table as person by \"Number\"\nhover button \"Note\" in row \"{{person}}\"\ngo /people/17\nread css=dd as phone\nback\nend";
    task.learn_at_once(lines).await;
    edit(&waymark, ROUTE, None, |steps| {
        steps.remove(2);
        steps[1].action = Action::Click;
    })
    .await
    .unwrap();
    let person = Person::opens(&waymark.client, ROUTE).await;
    let rehearsal = repoint(&waymark, &person, 1, "tr:nth-child(3) .name").await;
    for values in [rehearsal.values, task.replay().await.values] {
        let phones = values["person"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["phone"].as_str());
        assert_eq!(
            phones.flatten().collect::<Vec<_>>(),
            ["555 17", "555 28", "555 39"],
            "{:?}",
            rehearsal.reply
        );
    }
    assert_eq!(waymark.client.list_concerns(Nothing {}).await.unwrap(), []);
}

#[tokio::test]
async fn a_card_that_was_searched_for_becomes_each_card_with_the_steps_on_its_page() {
    let cards = [("17", "Old lamp"), ("28", "Old desk"), ("39", "Old stool")];
    let list = cards.map(|(number, title)| {
        format!("<li><a class=title href=/cards/{number}>{title}</a> <span class=number>#{number}</span> <a class=owner href=/owners/{number}>Owner {number}x</a>")
    });
    let page = format!(
        "<h1>Cards</h1><label>Search <input></label><ul>{}</ul>",
        list.concat()
    );
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    for (number, title) in cards {
        stage.set(&format!("/cards/{number}"), format!("<h1>{title}</h1><button onclick=\"act('{number}','{title} is kept')\">Keep</button>"));
    }
    let mut task = waymark.task(&stage);
    task.call.inputs.insert("search".into(), "Old".into());
    task.learn_at_once("fill textbox \"Search\" \"{{search}}\"\nclick link \"Old lamp\"\nclick button \"Keep\"\nback").await;
    stage.take_effects();

    let (client, mut steps) = (&waymark.client, steps(&waymark).await);
    let open = OpenScreen {
        route: ROUTE.into(),
        profile: None,
        inputs: task.call.inputs.clone(),
    };
    let at = Person::on(client, client.open_screen(open).await.unwrap().id)
        .at("li:nth-child(2) .title", Aim::Control)
        .await;
    let new = |action| Step::unseen(0, &Instruction::new(action, None));
    steps.insert(
        1,
        new(Action::Each {
            name: "card".into(),
            listing: Default::default(),
            only_new: false,
        }),
    );
    steps.push(new(Action::End));
    for place in [1, 2] {
        let (step, after) = (steps[place].clone().into(), steps[..place].to_vec());
        steps[place] = client
            .pick_for_step(PickForStep {
                at,
                step,
                after,
                is_destination: false,
            })
            .await
            .unwrap();
    }
    edit(&waymark, ROUTE, None, |saved| *saved = steps)
        .await
        .unwrap();
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["17", "28", "39"]);
    assert_eq!(client.list_concerns(Nothing {}).await.unwrap(), []);
}

#[tokio::test]
async fn another_control_for_a_repair_follows_the_row_and_waits_for_approval() {
    let (waymark, stage) = (Waymark::start().await, Stage::showing(people("Note")).await);
    let (task, client) = (waymark.task(&stage), &waymark.client);
    task.learn_at_once("each row in table as person by \"Number\"\nclick button \"Note\" in row \"{{person}}\"\nend").await;
    stage.set("/", people("Note it"));
    assert_reply(&task.replay().await, Status::Done, &["healed"]);
    stage.take_effects();

    let person = Person::opens(client, ROUTE).await;
    let redirect = async |css| {
        client
            .redirect_repair(RedirectRepair {
                repair: 1,
                at: person.at(css, Aim::Control).await,
            })
            .await
    };
    assert!(
        redirect("#all")
            .await
            .unwrap_err()
            .message
            .contains("follows person")
    );
    let repair = redirect("tr:nth-child(3) .flag").await.unwrap();
    assert!(!repair.is_usable(waymark_route::Policy::Try));
    client.approve_repair(Id { id: repair.id }).await.unwrap();
    assert_reply(
        &task.rehearse().await,
        Status::Ok,
        &["held its write back", "N-17"],
    );
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["who=N-17", "who=N-28", "who=N-39"]);
}

#[tokio::test]
async fn a_paused_run_goes_on_with_the_edited_step_or_not_at_all() {
    let page = r#"<h1>Notes</h1><label>Title <input id=a></label><label>Text <input id=b></label><button onclick="act(a.value+b.value,'Noted')">Note</button>"#;
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    waymark
        .task(&stage)
        .learn_at_once(
            "fill textbox \"Title\" \"one \"\nfill textbox \"Text\" \"two\"\nclick button \"Note\"",
        )
        .await;
    stage.take_effects();
    let client = &waymark.client;
    for (place, state, effects) in [
        (1, RunState::Done, &["one other"][..]),
        (0, RunState::Stopped, &[]),
    ] {
        let pause_before = Some(steps(&waymark).await[1].id);
        let run = client
            .start_run(StartRun {
                route: ROUTE.into(),
                pause_before,
                ..StartRun::default()
            })
            .await
            .unwrap()
            .id;
        assert_eq!(newest_run(client).await.summary.state, RunState::Paused);
        edit(&waymark, ROUTE, None, |steps| {
            steps[place].action = Action::Fill {
                text: "other".into(),
            }
        })
        .await
        .unwrap();
        client
            .control_run(ControlRun {
                run,
                command: RunCommand::Resume,
            })
            .await
            .unwrap();
        until(async || newest_run(client).await.summary.state != RunState::Paused).await;
        assert_eq!(newest_run(client).await.summary.state, state);
        assert_eq!(stage.take_effects(), effects);
    }
}

#[tokio::test]
async fn a_write_by_hand_while_the_run_waits_is_not_sent_again() {
    let page = r#"<h1>Rent</h1><label>Key <input></label><button onclick="act('rent','Paid')">Pay</button>"#;
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    let (mut task, client, site) = (waymark.task(&stage), &waymark.client, stage.url());
    waymark.set_secret(&site, "key", "first-key").await;
    task.learn_at_once("fill textbox \"Key\" \"{{secret:key}}\"\nclick button \"Pay\"")
        .await;
    client
        .delete_secret(SecretRef {
            site: site.clone(),
            name: "key".into(),
        })
        .await
        .unwrap();
    stage.take_effects();
    let waiting = task.replay().await;
    assert_reply(&waiting, Status::Waiting, &[]);
    Person::takes_over(client, waiting.run.unwrap())
        .await
        .click("button")
        .await;
    stage.until_posted("rent").await;

    waymark.set_secret(&site, "key", "first-key").await;
    task.call.profile = Some("other".into());
    assert_reply(&task.dry_run().await, Status::Ok, &[]);
    let concerns = client.list_concerns(Nothing {}).await.unwrap();
    assert!(
        matches!(&concerns[0].matter, Matter::Run { run } if run.profile == "default"),
        "{concerns:?}"
    );
    task.call.profile = None;
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["may have taken effect"],
    );
    assert_eq!(stage.take_effects(), ["rent"]);
}
