//! Pictures of a tab.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use waymark_route::Rect;

use crate::{BrowserError, Element, Point, Result, Window};

impl Window {
    /// An element's box in the tab's viewport.
    pub async fn bounds_of(&self, element: &Element) -> Result<Rect> {
        let (mut bounds, mut document) = (element.bounds().await?, element.document.clone());
        while let Some(holder) = self.holder_of(&document).await? {
            let origin: Point = holder.ask("frameOrigin", Value::Null).await?;
            (bounds.x, bounds.y, document) =
                (bounds.x + origin.x, bounds.y + origin.y, holder.document);
        }
        Ok(bounds)
    }

    /// The boxes, in the tab's viewport, of the fields and texts that show one of these.
    pub async fn boxes_showing(&self, texts: &[String]) -> Result<Vec<Rect>> {
        let mut boxes = Vec::new();
        for document in [self.top().await?]
            .into_iter()
            .chain(self.frames())
            .filter(|_| !texts.is_empty())
        {
            for handle in document.ask::<Vec<u32>>("showing", json!([texts])).await? {
                boxes.push(self.bounds_of(&document.element(handle)).await?);
            }
        }
        Ok(boxes)
    }

    /// The whole page, as it would be printed.
    pub async fn pdf(&self) -> Result<Vec<u8>> {
        self.bytes_of(
            "Page.printToPDF",
            json!({"printBackground": true, "preferCSSPageSize": true}),
        )
        .await
    }

    /// The viewport as a JPEG.
    pub async fn screenshot(&self) -> Result<Vec<u8>> {
        self.bytes_of(
            "Page.captureScreenshot",
            json!({"format": "jpeg", "quality": 85, "optimizeForSpeed": true}),
        )
        .await
    }

    async fn bytes_of(&self, method: &'static str, params: Value) -> Result<Vec<u8>> {
        let shot: Value = self.session()?.call(method, params).await?;
        BASE64_STANDARD
            .decode(shot["data"].as_str().unwrap_or_default())
            .map_err(|error| BrowserError::Script(error.to_string()))
    }
}
