//! The connection to the engine, which is made again whenever it ends.

use std::time::Duration;

use serde::Serialize;
use tauri::ipc::Channel;
use tokio::sync::{Mutex, watch};
use waymark_api::{ApiError, Client, Event, Home, Result};

/// Long enough for `waymark stop` to see the old engine gone before a new one takes its place.
const PAUSE: Duration = Duration::from_secs(2);

/// What the window is told. `News` in `ui/src/backend/tauri.ts` is its other end.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum News {
    Connected,
    Disconnected { reason: String },
    Event { event: Box<Event> },
}

#[derive(Default)]
pub struct Link {
    /// Absent until the first attempt has ended.
    client: watch::Sender<Option<Result<Client>>>,
    window: Mutex<Option<Channel<News>>>,
}

impl Link {
    /// Waits for the first attempt only. A request made in an outage fails, and is never sent later.
    pub async fn client(&self) -> Result<Client> {
        let mut changes = self.client.subscribe();
        let tried = changes
            .wait_for(Option::is_some)
            .await
            .ok()
            .and_then(|client| client.clone());
        tried.unwrap_or_else(|| Err(ApiError::disconnected("The studio is closing.")))
    }

    /// A window that has been reloaded takes the place of its former self.
    pub async fn listen(&self, channel: Channel<News>) {
        let mut window = self.window.lock().await;
        if let Some(Err(error)) = &*self.client.borrow() {
            let _ = channel.send(News::Disconnected {
                reason: error.message.clone(),
            });
        }
        *window = Some(channel);
    }

    pub async fn keep_connected(&self) {
        loop {
            let error = self.forward_events().await.err();
            let error = error.unwrap_or_else(|| ApiError::disconnected("The engine has stopped."));
            self.client.send_replace(Some(Err(error.clone())));
            self.tell(News::Disconnected {
                reason: error.message,
            })
            .await;
            tokio::time::sleep(PAUSE).await;
        }
    }

    /// Returns when the engine has gone.
    async fn forward_events(&self) -> Result<()> {
        let client = Client::connect_or_start(&Home::locate()?).await?;
        let mut events = client.subscribe().await?;
        if self.client.send_replace(Some(Ok(client))).is_some() {
            self.tell(News::Connected).await;
        }
        while let Some(event) = events.next().await {
            self.tell(News::Event {
                event: Box::new(event),
            })
            .await;
        }
        Ok(())
    }

    async fn tell(&self, news: News) {
        if let Some(window) = &*self.window.lock().await {
            let _ = window.send(news);
        }
    }
}
