//! A person in front of a screen, who works it as the studio would.

use waymark_api::*;
use waymark_route::{Locator, LocatorKind};

use super::until;

pub struct Person {
    client: Client,
    pub screen: i64,
}

impl Person {
    pub fn on(client: &Client, screen: i64) -> Self {
        Self {
            client: client.clone(),
            screen,
        }
    }

    pub async fn records(client: &Client, task: &str, url: String, profile: Option<&str>) -> Self {
        let start = StartRecording {
            task: task.into(),
            url,
            profile: profile.map(String::from),
        };
        Self::on(client, client.start_recording(start).await.unwrap().id)
    }

    pub async fn opens(client: &Client, route: &str) -> Self {
        let open = OpenScreen {
            route: route.into(),
            profile: None,
            inputs: Inputs::new(),
        };
        Self::on(client, client.open_screen(open).await.unwrap().id)
    }

    pub async fn takes_over(client: &Client, run: i64) -> Self {
        let screens = client.list_screens(Nothing {}).await.unwrap();
        let screen = screens
            .iter()
            .find(|screen| screen.run == Some(run))
            .unwrap()
            .id;
        client
            .set_driver(SetDriver {
                screen,
                driver: Driver::Person,
            })
            .await
            .unwrap();
        Self::on(client, screen)
    }

    /// The middle of what the selector finds, once that is there.
    pub async fn at(&self, css: &str, aim: Aim) -> Pointing {
        let (screen, locator) = (self.screen, Locator::new(LocatorKind::Css, css));
        let find = async || {
            self.client
                .find_locator(FindLocator {
                    screen,
                    locator: locator.clone(),
                })
                .await
                .unwrap_or_default()
        };
        until(async || !find().await.is_empty()).await;
        let bounds = find().await[0];
        Pointing {
            screen,
            x: bounds.x + bounds.width / 2.0,
            y: bounds.y + bounds.height / 2.0,
            aim,
        }
    }

    async fn send(&self, events: Vec<InputEvent>) {
        self.client
            .send_input(SendInput {
                screen: self.screen,
                events,
            })
            .await
            .unwrap();
    }

    pub async fn click(&self, css: &str) {
        self.click_with(css, 0).await;
    }

    pub async fn click_with(&self, css: &str, modifiers: u8) {
        let Pointing { x, y, .. } = self.at(css, Aim::Control).await;
        self.send(
            [true, false]
                .map(|down| InputEvent::Button {
                    x,
                    y,
                    down,
                    button: 0,
                    clicks: 1,
                    modifiers,
                })
                .into(),
        )
        .await;
    }

    pub async fn fill(&self, css: &str, text: &str) {
        self.click(css).await;
        self.send(vec![InputEvent::Text { text: text.into() }])
            .await;
    }
}

/// The newest run, once it is no longer running.
pub async fn newest_run(client: &Client) -> RunDetail {
    let newest = async || {
        client
            .list_runs(ListRuns::default())
            .await
            .unwrap()
            .remove(0)
    };
    until(async || newest().await.state != RunState::Running).await;
    client
        .get_run(Id {
            id: newest().await.id,
        })
        .await
        .unwrap()
}
