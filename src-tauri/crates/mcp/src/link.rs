use tokio::sync::Mutex;
use waymark_api::{Client, Home, Result};

/// The connection to the engine, which is made anew when the engine has gone.
#[derive(Default)]
pub struct Link(Mutex<Option<Client>>);

impl Link {
    pub async fn client(&self) -> Result<Client> {
        let mut slot = self.0.lock().await;
        if let Some(client) = slot.as_ref().filter(|client| !client.is_closed()) {
            return Ok(client.clone());
        }
        Ok(slot.insert(Client::connect_or_start(&Home::locate()?).await?).clone())
    }
}
