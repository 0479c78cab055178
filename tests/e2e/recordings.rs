//! What a recording keeps of passwords.

use waymark_api::*;

use crate::support::{Stage, Waymark};

const SIGN_IN: &str = r#"<style>input,button{position:fixed;left:0;width:200px;height:40px}</style><h1 style=margin-top:200px>Sign in</h1>
<input type=password aria-label=Password style=top:0>
<button style=top:50px onclick="$('input').type='text'">Show</button>
<button style=top:100px onclick="post($('input').value).then(()=>{const input=$('input');if(input.value=='right-word')return location='/in';input.value='';say('Wrong password')})">Sign in</button>"#;

struct Person<'a>(&'a Client, i64);

impl<'a> Person<'a> {
    async fn records(client: &'a Client, stage: &Stage) -> Self {
        let start = StartRecording {
            task: "Sign in".into(),
            url: stage.url(),
            profile: None,
        };
        Self(client, client.start_recording(start).await.unwrap().id)
    }

    async fn send(&self, events: Vec<InputEvent>) {
        self.0
            .send_input(SendInput {
                screen: self.1,
                events,
            })
            .await
            .unwrap();
    }

    async fn click(&self, y: f64) {
        self.send(
            [true, false]
                .map(|down| InputEvent::Button {
                    x: 50.0,
                    y,
                    down,
                    button: 0,
                    clicks: 1,
                    modifiers: 0,
                })
                .into(),
        )
        .await;
    }

    async fn tries(&self, password: &str) {
        self.click(20.0).await;
        self.send(vec![InputEvent::Text {
            text: password.into(),
        }])
        .await;
        self.click(120.0).await;
    }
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

#[tokio::test]
async fn only_the_right_password_is_kept_even_if_it_is_shown_and_none_of_a_discarded_recording() {
    let (waymark, stage) = (Waymark::start().await, Stage::showing(SIGN_IN).await);
    stage.set("/in", "<h1>Inbox</h1>");
    let client = &waymark.client;
    let person = Person::records(client, &stage).await;
    person.tries("other-word").await;
    assert_eq!(secrets(client).await, ["password"]);
    client.close_screen(Id { id: person.1 }).await.unwrap();
    assert_eq!(secrets(client).await, [""; 0]);

    let person = Person::records(client, &stage).await;
    person.click(70.0).await;
    person.tries("wrong-word").await;
    let is_refused = |detail: &StepDetail| {
        detail
            .weakness
            .as_ref()
            .is_some_and(|why| why.contains("Wrong password"))
    };
    crate::support::until(async || {
        client
            .get_recording(Id { id: person.1 })
            .await
            .unwrap()
            .steps
            .iter()
            .any(is_refused)
    })
    .await;
    person.tries("right-word").await;
    client.save_recording(Id { id: person.1 }).await.unwrap();
    assert_eq!(secrets(client).await, ["password"]);
    assert!(
        !waymark
            .said(&["export", "sign-in"])
            .await
            .1
            .contains("-word")
    );

    stage.take_effects();
    assert_eq!(waymark.said(&["run", "sign-in"]).await.0, 0);
    assert_eq!(stage.take_effects(), ["right-word"]);
}
