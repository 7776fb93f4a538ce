//! Pictures of the viewport, the whole page or one element.

use crate::{Code, Error, Page, Result, Target};
use serde::Deserialize;
use serde_json::json;
use tabwire_cdp::calls::CaptureScreenshot;

/// The most pixels in one picture.
const LARGEST: f64 = 100e6;
/// The most tiles in one reply.
const MOST_TILES: usize = 12;

pub enum Region {
    Viewport,
    Page,
    Element(Target),
}

pub struct Shot {
    /// Pictures in base64, from the top.
    pub tiles: Vec<String>,
    /// How many pixels at the bottom the tiles do not reach.
    pub left: u32,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Rect {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Geometry {
    x: f64,
    y: f64,
    scale_x: f64,
    scale_y: f64,
}

#[derive(Deserialize)]
struct Screen {
    #[serde(flatten)]
    view: Rect,
    density: f64,
}

impl Page {
    /// With `longest_side`, a picture is scaled down to that width and cut into tiles of that height.
    pub async fn screenshot(&self, region: &Region, jpeg: bool, longest_side: Option<u32>) -> Result<Shot> {
        let capture = |clip: Option<serde_json::Value>, capture_beyond_viewport| async move {
            let call = CaptureScreenshot {
                format: if jpeg { "jpeg" } else { "png" },
                optimize_for_speed: true,
                capture_beyond_viewport,
                clip,
            };
            Ok::<_, Error>(self.race(self.tab.link.call(call)).await?.data)
        };
        let area = match region {
            Region::Viewport if longest_side.is_none() || self.browser.identity.is_some() => {
                return Ok(Shot { tiles: vec![capture(None, false).await?], left: 0 });
            }
            Region::Viewport => None,
            Region::Page => self.facts().await.map(|facts| {
                Some(Rect { x: 0.0, y: 0.0, width: facts.size.width.into(), height: facts.size.height.into() })
            })?,
            Region::Element(target) => Some(self.area_of(target).await?),
        };
        let Screen { view, density } = self.ask(&*self.main_document().await?, "screen", json!([])).await?;
        let area = area.unwrap_or(view);
        let beyond = area.x < view.x
            || area.y < view.y
            || area.x + area.width > view.x + view.width
            || area.y + area.height > view.y + view.height;
        let side = longest_side.map_or(f64::INFINITY, f64::from);
        let scale = (side / (area.width * density)).min(1.0);
        let step = (side / (scale * density)).floor().min(area.height);
        if area.width * step * (scale * density).powi(2) > LARGEST || jpeg && step * scale * density > 65_000.0 {
            let message = format!(
                "a picture of {}×{} pixels is over the limit of {} million, or of 65,000 on a side of a JPEG",
                area.width,
                area.height,
                LARGEST / 1e6
            );
            return Err(Error::new(Code::Limit, message).hint("take a part of it with `screenshot --of TARGET`"));
        }
        let (mut tiles, mut done) = (Vec::new(), 0.0);
        while done < area.height && tiles.len() < MOST_TILES {
            let height = step.min(area.height - done);
            tiles.push(
                capture(
                    Some(
                        json!({"x": area.x, "y": area.y + done, "width": area.width, "height": height, "scale": scale}),
                    ),
                    beyond,
                )
                .await?,
            );
            done += height;
        }
        Ok(Shot { tiles, left: (area.height - done) as u32 })
    }

    /// An element's box in the main document, in whole pixels.
    async fn area_of(&self, target: &Target) -> Result<Rect> {
        let element = self.locate_now(target).await?;
        let reveal = self.ask::<Rect>(&element.document, "reveal", json!([element.id]));
        let mut rect = reveal.await.map_err(|error| error.about(&crate::view::escape::prose(&target.to_string())))?;
        let mut document = element.document;
        while let Some(owner) = document.parent.clone() {
            self.ask::<Rect>(&owner.document, "reveal", json!([owner.id])).await?;
            let frame: Geometry = self.ask(&owner.document, "frameGeometry", json!([owner.id])).await?;
            let (x, y) = (frame.x + rect.x * frame.scale_x, frame.y + rect.y * frame.scale_y);
            rect = Rect { x, y, width: rect.width * frame.scale_x, height: rect.height * frame.scale_y };
            document = owner.document;
        }
        let Screen { view, .. } = self.ask(&document, "screen", json!([])).await?;
        Ok(Rect {
            x: (rect.x + view.x).round(),
            y: (rect.y + view.y).round(),
            width: rect.width.round().max(1.0),
            height: rect.height.round().max(1.0),
        })
    }
}
