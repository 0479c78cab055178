//! The connection to the engine, and the tool list that follows from its routes.

use std::time::Duration;

use rmcp::model::Tool;
use tokio::sync::{Mutex, watch};
use tokio_util::sync::{CancellationToken, DropGuard};
use waymark_api::{Api, Client, Event, Home, Nothing, Offer, Result};

use crate::tools;

/// A burst of changes costs one new list, and none competes with the reply that caused it.
const GATHER: Duration = Duration::from_millis(100);

pub enum Transport {
    Stdio,
    /// It is served from inside this home's engine, until `closing` is cancelled.
    Http {
        home: Home,
        closing: CancellationToken,
    },
}

type Listed = watch::Sender<Option<Vec<Tool>>>;

pub struct Link {
    pub transport: Transport,
    /// The guard ends the task that follows this connection's events.
    connection: Mutex<Option<(Client, DropGuard)>>,
    listed: Listed,
}

impl Link {
    pub fn new(transport: Transport) -> Self {
        Self {
            transport,
            connection: Mutex::default(),
            listed: Listed::default(),
        }
    }

    /// Connects anew when the engine has gone.
    pub async fn client(&self) -> Result<Client> {
        let mut connection = self.connection.lock().await;
        if let Some((client, _)) = connection
            .as_ref()
            .filter(|(client, _)| !client.is_closed())
        {
            return Ok(client.clone());
        }
        let client = match &self.transport {
            Transport::Stdio => Client::connect_or_start(&Home::locate()?).await?,
            Transport::Http { home, .. } => Client::connect(home).await?,
        };
        let following = CancellationToken::new();
        tokio::spawn(
            following
                .clone()
                .run_until_cancelled_owned(follow_routes(client.clone(), self.listed.clone())),
        );
        *connection = Some((client.clone(), following.drop_guard()));
        Ok(client)
    }

    /// Without an engine the routes are left out, and the first call tells why there is none.
    pub async fn tools(&self) -> Vec<Tool> {
        let offer = async { self.client().await?.get_offer(Nothing {}).await };
        relist(&self.listed, &offer.await.unwrap_or_default())
    }

    /// Is told whenever the tool list has changed.
    pub fn changes(&self) -> watch::Receiver<Option<Vec<Tool>>> {
        self.listed.subscribe()
    }
}

async fn follow_routes(client: Client, listed: Listed) -> Result<()> {
    let mut events = client.subscribe().await?;
    loop {
        relist(&listed, &client.get_offer(Nothing {}).await?);
        loop {
            match events.next().await {
                Some(Event::Routes | Event::Repairs | Event::Run { .. } | Event::Missed) => break,
                Some(_) => {}
                None => return Ok(()),
            }
        }
        let _ =
            tokio::time::timeout(GATHER, async { while events.next().await.is_some() {} }).await;
    }
}

fn relist(listed: &Listed, offer: &Offer) -> Vec<Tool> {
    let tools = tools::list(offer);
    listed.send_if_modified(|listed| {
        listed
            .replace(tools.clone())
            .is_some_and(|before| before != tools)
    });
    tools
}
