//! Pictures of the viewport, the whole page or one element.

use crate::{Code, Error, Page, Result, Target};
use crate::{see::look::Focus, view::View};
use base64::prelude::{BASE64_STANDARD, Engine};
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

/// Where a frame's content starts in its parent, and its scale.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Geometry {
    x: f64,
    y: f64,
    scale_x: f64,
    scale_y: f64,
}

impl Geometry {
    pub fn outward(&self, [x, y, width, height]: [f64; 4]) -> [f64; 4] {
        [self.x + x * self.scale_x, self.y + y * self.scale_y, width * self.scale_x, height * self.scale_y]
    }
}

#[derive(Clone, Copy, Default)]
pub struct Picture {
    pub jpeg: bool,
    /// Whether each control's ref is drawn on it.
    pub refs: bool,
    /// With this, it is scaled down to that width and cut into tiles of that height.
    pub longest_side: Option<u32>,
}

#[derive(Deserialize)]
struct Screen {
    #[serde(flatten)]
    view: Rect,
    density: f64,
}

impl Page {
    pub async fn screenshot(&self, region: &Region, Picture { jpeg, refs, longest_side }: Picture) -> Result<Shot> {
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
            Region::Viewport
                if !refs
                    && (longest_side.is_none()
                        || self.browser.identity.is_some() && self.emulation() == Default::default()) =>
            {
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
        let labelled =
            if refs { Some(self.look(&Focus { details: true, ..Focus::default() }).await?.view) } else { None };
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
            if let Some((page, tile)) = labelled.as_ref().zip(tiles.last_mut()) {
                let seen = Rect { x: area.x - view.x, y: area.y + done - view.y, width: area.width, height };
                *tile = self
                    .label(tile, page, seen, jpeg)
                    .map_err(|error| Error::new(Code::Protocol, format!("cannot draw the refs: {error}")))?;
            }
            done += height;
        }
        Ok(Shot { tiles, left: (area.height - done) as u32 })
    }

    /// `seen` is the part of the viewport's plane that the tile shows.
    fn label(&self, tile: &str, view: &View, seen: Rect, jpeg: bool) -> image::ImageResult<String> {
        let mut picture = image::load_from_memory(&BASE64_STANDARD.decode(tile).unwrap_or_default())?.into_rgb8();
        let scale = f64::from(picture.width()) / seen.width;
        for (_, item, control) in view.controls().filter(|(_, item, _)| !item.blocked) {
            let [x, y, width, height] = control.extra.bbox.map(f64::from);
            let (x, y) = (x - seen.x, y - seen.y);
            if width > 0.0 && x + width > 0.0 && y + height > 0.0 && x < seen.width && y < seen.height {
                let number = self.numbering(|numbers| numbers(control, &item.text)).unwrap_or_default();
                crate::see::labels::draw(
                    &mut picture,
                    number,
                    [x, y, width, height].map(|length| (length * scale) as i64),
                    (2.0 * scale).max(2.0) as i64,
                );
            }
        }
        let mut bytes = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut bytes, if jpeg { image::ImageFormat::Jpeg } else { image::ImageFormat::Png })?;
        Ok(BASE64_STANDARD.encode(bytes.into_inner()))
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
            let [x, y, width, height] = frame.outward([rect.x, rect.y, rect.width, rect.height]);
            rect = Rect { x, y, width, height };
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
