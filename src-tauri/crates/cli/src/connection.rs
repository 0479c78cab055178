//! The way to this home's engine, which is started if there is none.

use waymark_api::{Client, Home, Result};

pub async fn connect() -> Result<Client> {
    Client::connect_or_start(&Home::locate()?).await
}
