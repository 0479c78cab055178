//! What a recording keeps: of passwords, of its profile, and when the engine ends.

use waymark_api::*;
use waymark_route::Action;

use crate::support::{Person, Stage, Waymark, newest_run, until};

const SIGN_IN: &str = r#"<h1>Sign in</h1><input type=password aria-label=Password>
<button id=show onclick="$('input').type='text'">Show</button>
<button id=in onclick="post($('input').value).then(()=>{const input=$('input');if(input.value=='right-word')return location='/in';input.value='';say('Wrong password')})">Sign in</button>"#;

async fn tries(person: &Person, password: &str) {
    person.fill("input", password).await;
    person.click("#in").await;
}

async fn secrets(client: &Client) -> Vec<String> {
    client
        .list_sites(Nothing {})
        .await
        .unwrap()
        .into_iter()
        .flat_map(|site| site.secrets)
        .collect()
}

async fn recording(client: &Client, person: &Person) -> Recording {
    client
        .get_recording(Id { id: person.screen })
        .await
        .unwrap()
}

#[tokio::test]
async fn only_the_right_password_is_kept_even_if_it_is_shown_and_none_of_a_discarded_recording() {
    let (mut waymark, stage) = (Waymark::start().await, Stage::showing(SIGN_IN).await);
    stage.set("/in", "<h1>Inbox</h1>");
    let records =
        async |client: &Client| Person::records(client, "Sign in", stage.url(), None).await;
    tries(&records(&waymark.client).await, "other-word").await;
    waymark.restart().await;
    let client = &waymark.client;
    assert_eq!(secrets(client).await, ["password"]);
    client
        .close_screen(Id {
            id: records(client).await.screen,
        })
        .await
        .unwrap();
    assert_eq!(secrets(client).await, [""; 0]);

    let person = records(client).await;
    person.click("#show").await;
    tries(&person, "wrong-word").await;
    let is_refused = |detail: &StepDetail| {
        detail
            .weakness
            .as_ref()
            .is_some_and(|why| why.contains("Wrong password"))
    };
    until(async || {
        recording(client, &person)
            .await
            .steps
            .iter()
            .any(is_refused)
    })
    .await;
    tries(&person, "right-word").await;
    assert_eq!(recording(client, &person).await.proposed_inputs, []);
    client
        .save_recording(SaveRecording {
            id: person.screen,
            inputs: Vec::new(),
        })
        .await
        .unwrap();
    assert_eq!(secrets(client).await, ["password"]);
    newest_run(client).await;
    stage.take_effects();
    assert_eq!(waymark.said(&["run", "sign-in"]).await.0, 0);
    assert_eq!(stage.take_effects(), ["right-word"]);

    let retype = |steps: &mut Vec<waymark_route::Step>| {
        steps[1].action = Action::Fill {
            text: "later-word".into(),
        }
    };
    crate::edits::edit(&waymark, "sign-in", None, retype)
        .await
        .unwrap();
    let versions = client
        .list_versions(RouteRef {
            route: "sign-in".into(),
        })
        .await
        .unwrap();
    assert!(!format!("{versions:?}").contains("-word"));
}

#[cfg(unix)]
#[tokio::test]
async fn a_recording_outlives_its_engine_and_is_saved_with_inputs_in_its_profile() {
    let page = r#"<h1>Letters</h1><label>To <input id=to></label><label>Greeting <input id=greeting></label>
        <button id=post onclick="act(JSON.stringify({to:to.value,greeting:greeting.value}),'Posted')">Post</button>
        <button id=help onclick="say('Ask us')">Help</button>"#;
    let (mut waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    let records =
        async |client: &Client| Person::records(client, "Write", stage.url(), Some("work")).await;
    let person = records(&waymark.client).await;
    person.fill("#to", "Ann Lee").await;
    person.fill("#greeting", "Dear {{to}}").await;
    person.click("#post").await;
    let has_its_check =
        |step: &StepDetail| step.checks.iter().any(|check| check.contains("Posted"));
    until(async || {
        recording(&waymark.client, &person)
            .await
            .steps
            .iter()
            .any(has_its_check)
    })
    .await;
    assert_eq!(waymark.client.list_concerns(Nothing {}).await.unwrap(), []);

    waymark.crash().await;
    let client = &waymark.client;
    let concerns = client.list_concerns(Nothing {}).await.unwrap();
    assert!(
        matches!(concerns[0].matter, Matter::Recording { steps: 3, .. }),
        "{concerns:?}"
    );
    let person = records(client).await;
    person.click("#help").await;
    let mut inputs = recording(client, &person).await.proposed_inputs;
    assert_eq!(inputs.pop().unwrap().text, "Dear {{to}}");
    let route = client
        .save_recording(SaveRecording {
            id: person.screen,
            inputs,
        })
        .await
        .unwrap();
    assert_eq!((route.steps, route.inputs), (4, vec!["to".into()]));
    let rehearsal = newest_run(client).await.summary;
    assert_eq!(
        (rehearsal.state, rehearsal.profile.as_str()),
        (RunState::Rehearsed, "work")
    );

    assert_eq!(
        waymark.said(&["run", "write", "--input", "to=Bo"]).await.0,
        0
    );
    assert_eq!(newest_run(client).await.summary.profile, "work");
    let letter = |to| format!(r#"{{"to":"{to}","greeting":"Dear {{{{to}}}}"}}"#);
    assert_eq!(stage.take_effects(), [letter("Ann Lee"), letter("Bo")]);
    assert_eq!(client.list_concerns(Nothing {}).await.unwrap(), []);
}

#[tokio::test]
async fn a_click_is_recorded_with_its_keys_and_its_answer() {
    const PAGE: &str =
        r#"<button onclick="act(event.shiftKey+prompt('Name?','Untitled'),'Made')">New</button>"#;
    let (waymark, stage) = (Waymark::start().await, Stage::showing(PAGE).await);
    let person = Person::records(&waymark.client, "Make one", stage.url(), None).await;
    person.click_with("button", 8).await;
    let answer = || AnswerQuestion {
        screen: person.screen,
        answer: Answer::Accept { text: "Tax".into() },
    };
    until(async || waymark.client.answer_question(answer()).await.is_ok()).await;
    stage.until_posted("trueTax").await;
    until(async || {
        let steps = recording(&waymark.client, &person).await.steps;
        steps
            .first()
            .is_some_and(|recorded| recorded.step.line().ends_with("with Shift answer \"Tax\""))
    })
    .await;
}
