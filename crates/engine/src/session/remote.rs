//! A person's view of a session, and their hand on it.

use crate::act::Chord;
use crate::{Code, Error, Page, Result, Session};
use serde::Deserialize;
use tabwire_cdp::calls::{CaptureScreenshot, DispatchMouseEvent, DispatchWheelEvent, InsertText};

/// What a person does in the live view. Points are in the viewport.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Gesture {
    Move { x: f64, y: f64, held: bool },
    Down { x: f64, y: f64, count: u8 },
    Up { x: f64, y: f64, count: u8 },
    Wheel { x: f64, y: f64, right: f64, down: f64 },
    Key { chord: String },
    Paste { text: String },
    Dialog { accept: bool },
    Tab { index: i64 },
}

/// A request for a person's help.
#[derive(Clone)]
pub struct Handoff {
    pub message: String,
    pub done: bool,
}

impl Session {
    pub fn handoff(&self) -> Option<Handoff> {
        self.handoff.borrow().clone()
    }

    pub fn set_handoff(&self, handoff: Option<Handoff>) {
        self.handoff.replace(handoff);
        self.changed.notify_waiters();
    }

    /// Resolves when no person is being waited for.
    pub async fn handed_back(&self) {
        while self.handoff().is_some_and(|handoff| !handoff.done) && !self.has_ended() {
            self.changed.notified().await;
        }
    }
}

impl Page {
    /// The viewport as a JPEG in base64, and its width in the page's pixels.
    pub async fn frame(&self) -> Result<(String, u32)> {
        let picture =
            self.tab.link.call(CaptureScreenshot { format: "jpeg", optimize_for_speed: true, ..Default::default() });
        Ok((self.race(picture).await?.data, self.facts().await?.viewport.width))
    }

    /// Sends the input as it is: a person sees for themselves what comes of it.
    pub async fn relay(&self, gesture: Gesture) -> Result<()> {
        let link = &self.tab.link;
        let mouse = |kind, x, y, held: bool, click_count| {
            let button = if held || click_count > 0 { "left" } else { "none" };
            link.send(DispatchMouseEvent {
                r#type: kind,
                x,
                y,
                button,
                buttons: held.into(),
                click_count,
                modifiers: 0,
            });
        };
        self.browser.last_actor.replace(std::rc::Rc::downgrade(&self.session));
        match gesture {
            Gesture::Move { x, y, held } => mouse("mouseMoved", x, y, held, 0),
            Gesture::Down { x, y, count } => mouse("mousePressed", x, y, true, count.max(1)),
            Gesture::Up { x, y, count } => mouse("mouseReleased", x, y, false, count.max(1)),
            Gesture::Wheel { x, y, right, down } => {
                link.send(DispatchWheelEvent { r#type: "mouseWheel", x, y, delta_x: right, delta_y: down })
            }
            Gesture::Key { chord } => chord.parse::<Chord>()?.events().into_iter().for_each(|event| link.send(event)),
            Gesture::Paste { text } => link.send(InsertText { text }),
            Gesture::Dialog { accept } => {
                self.tab.dialog.borrow().as_ref().ok_or_else(|| Error::new(Code::NoDialog, "no dialog is open"))?;
                link.send(tabwire_cdp::calls::HandleDialog { accept, prompt_text: None });
            }
            Gesture::Tab { index } => self.session.activate(&self.session.tab(index)?),
        }
        Ok(())
    }
}
