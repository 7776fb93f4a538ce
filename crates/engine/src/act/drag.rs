//! Dragging: HTML drag-and-drop, and pages that follow the pointer themselves.

use super::pointer::mouse;
use super::{Action, Needs, Outcome, Point};
use crate::go::settle::{EFFECT_LIMIT, Expect};
use crate::view::escape::prose;
use crate::{Code, Error, Page, Result, Target};
use std::time::Duration;
use tabwire_cdp::calls::{DispatchDragEvent, SetInterceptDrags};
use tokio::time::Instant;

const STEPS: u32 = 8;

pub enum Place {
    Target(Target),
    /// In the viewport.
    Point([f64; 2]),
}

/// The pressed button. It is let go even if the drag fails or its caller leaves.
struct Hand<'a> {
    page: &'a Page,
    at: Point,
    pressed: bool,
    /// What is being dragged, once the page has begun a drag-and-drop.
    carrying: Option<serde_json::Value>,
}

impl Hand<'_> {
    async fn drag_event(&self, kind: &'static str) -> Result<()> {
        let event = DispatchDragEvent {
            r#type: kind,
            x: self.at.x,
            y: self.at.y,
            data: self.carrying.clone().unwrap_or_default(),
        };
        self.page.race(self.page.tab.link.call(event)).await.map(drop)
    }

    async fn move_to(&mut self, to: Point, action: &Action<'_>) -> Result<()> {
        self.at = to;
        if self.carrying.is_some() {
            self.drag_event("dragOver").await?;
        } else {
            self.page.race(self.page.tab.link.call(mouse("mouseMoved", to, true))).await?;
        }
        // Lists make room for the dragged item in timers and frames, which must get their turn.
        let pause = Expect { quiet: Duration::from_millis(20), frames: 1, ..action.expect.borrow().clone() };
        self.page.settle_document(&pause, Instant::now() + Duration::from_millis(300)).await?;
        if let Some(data) = self.page.tab.dragged.take() {
            self.carrying = Some(data);
            self.drag_event("dragEnter").await?;
        }
        Ok(())
    }

    async fn release(&mut self) -> Result<()> {
        self.pressed = false;
        match self.carrying {
            Some(_) => self.drag_event("drop").await,
            None => self.page.race(self.page.tab.link.call(mouse("mouseReleased", self.at, false))).await.map(drop),
        }
    }
}

impl Drop for Hand<'_> {
    fn drop(&mut self) {
        let link = &self.page.tab.link;
        match self.carrying.take() {
            Some(data) if self.pressed => {
                link.send(DispatchDragEvent { r#type: "dragCancel", x: self.at.x, y: self.at.y, data })
            }
            None if self.pressed => link.send(mouse("mouseReleased", self.at, false)),
            _ => {}
        }
        link.send(SetInterceptDrags { enabled: false });
    }
}

impl Page {
    /// The result describes where it was dropped.
    pub async fn drag(&self, from: &Place, to: &Place) -> Result<Outcome<String>> {
        self.act(async |action| {
            let ready = async |place: &Place, needs: &Needs| match place {
                Place::Target(target) => action.ready(target, needs).await.map(|subject| subject.on_screen),
                Place::Point(point) => action.ready_point(*point).await,
            };
            let resting = Needs { enabled: false, guard: false, ..Needs::POINTER };
            let mut end = ready(to, &resting).await?;
            let destination = action.subject.take();
            let start = ready(from, &Needs::POINTER).await?;
            let source = action.subject.borrow().clone();

            action.begin();
            self.tab.dragged.take();
            let link = &self.tab.link;
            link.send(SetInterceptDrags { enabled: true });
            link.send(mouse("mouseMoved", start, false));
            let mut hand = Hand { page: self, at: start, pressed: true, carrying: None };
            self.race(link.call(mouse("mousePressed", start, true))).await?;
            let pause = action.expect.borrow().clone();
            if let Some(cover) = self
                .settle_document(&pause, Instant::now() + Duration::from_millis(300))
                .await?
                .landing
                .and_then(|landing| landing.cover)
            {
                return Err(Error::new(Code::Covered, format!("is covered by {}", prose(&cover))));
            }
            let toward = |from: Point, to: Point, share: f64| Point {
                x: from.x + (to.x - from.x) * share,
                y: from.y + (to.y - from.y) * share,
                scrolled: false,
            };
            let mut begin = start;
            if start.scrolled && matches!(to, Place::Target(_)) {
                // Reaching the source moved the destination, so it is found again with the item in hand.
                begin = Point { x: start.x + 6.0, y: start.y + 6.0, scrolled: false };
                hand.move_to(begin, action).await?;
                end = ready(to, &resting).await?;
            }
            for step in (1..=STEPS).chain([STEPS]) {
                hand.move_to(toward(begin, end, f64::from(step) / f64::from(STEPS)), action).await?;
            }
            hand.release().await?;
            action.subject.replace(source);
            action.expect.borrow_mut().effect = EFFECT_LIMIT;
            Ok(destination)
        })
        .await
    }
}
