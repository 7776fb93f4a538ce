//! Scrolling.

use super::{Needs, Outcome};
use crate::tab::document::Element;
use crate::{Page, Result, Target};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Clone, Copy, Serialize)]
pub struct Scroll {
    pub sideways: bool,
    /// 1 for down or right, -1 for up or left.
    pub sign: i8,
    /// `None` for most of a screen.
    pub pixels: Option<u32>,
}

/// Offsets along the axis that was scrolled.
#[derive(Deserialize)]
pub struct Scrolled {
    pub from: i64,
    pub to: i64,
    pub range: i64,
    /// The vertical offset, whichever the axis.
    pub top: i64,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Scroller {
    Here(Scrolled),
    /// What is to scroll is in this frame.
    Frame {
        frame: u32,
    },
}

impl Page {
    pub async fn scroll(&self, within: Option<&Target>, scroll: Scroll) -> Result<Outcome<Scrolled>> {
        self.act(async |action| {
            let (mut document, mut id) = match within {
                Some(target) => {
                    let element = action
                        .ready(target, &Needs { subject: "itself", pointed: false, ..Needs::FIELD })
                        .await?
                        .element;
                    (element.document, Some(element.id))
                }
                None => (self.persist(async || self.main_document().await).await?, None),
            };
            action.begin();
            let scrolled = loop {
                match self
                    .ask(&document, "scroll", json!([id.take(), scroll]))
                    .await
                    .inspect_err(|_| action.sent.set(false))?
                {
                    Scroller::Here(scrolled) => break scrolled,
                    Scroller::Frame { frame } => document = self.document_in(Element { document, id: frame }).await?,
                }
            };
            // Scroll listeners run in the next frame, and intersection observers after it.
            let mut expect = action.expect.borrow_mut();
            (expect.document, expect.frames) = (Some(document), 2);
            Ok(scrolled)
        })
        .await
    }
}
