//! What the window may ask. Nothing here looks into a request.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tauri::State;
use tauri::ipc::{Channel, Response};
use waymark_api::{Api, ApiError, Frame, Login, NextFrame, Request, Result};

use crate::link::{Link, News};

#[tauri::command]
pub async fn request(link: State<'_, Link>, request: Request) -> Result<Value> {
    let client = link.client().await?;
    request.answer(&client, &client).await
}

#[tauri::command]
pub async fn listen(link: State<'_, Link>, channel: Channel<News>) -> Result<()> {
    link.listen(channel).await;
    Ok(())
}

/// The engine may have been started where there is no screen, so the shell names its own.
#[tauri::command]
pub async fn login(link: State<'_, Link>, url: String, profile: Option<String>) -> Result<()> {
    link.client()
        .await?
        .login(Login::on_this_screen(url, profile))
        .await
}

/// Raw bytes, which the web view takes far faster than base64 in JSON. There are none if nothing changed.
#[tauri::command]
pub async fn frame(link: State<'_, Link>, wanted: NextFrame) -> Result<Response> {
    let frame = link.client().await?.next_frame(wanted).await?;
    Ok(Response::new(
        frame.map(pack).transpose()?.unwrap_or_default(),
    ))
}

/// The header's length in four big-endian bytes, the header as JSON, and the JPEG.
fn pack(
    Frame {
        sequence,
        jpeg,
        width,
        height,
        control,
    }: Frame,
) -> Result<Vec<u8>> {
    let header =
        json!({ "sequence": sequence, "width": width, "height": height, "control": control })
            .to_string();
    let mut bytes = [&(header.len() as u32).to_be_bytes(), header.as_bytes()].concat();
    BASE64_STANDARD
        .decode_vec(jpeg, &mut bytes)
        .map_err(|error| ApiError::internal(error.to_string()))?;
    Ok(bytes)
}
