//! Clicking, hovering, checking and unchecking.

use super::{Action, Needs, Outcome, Point, Subject};
use crate::go::settle::EFFECT_LIMIT;
use crate::view::escape::prose;
use crate::{Code, Error, Page, Result, Target};
use std::time::Duration;
use tabwire_cdp::calls::DispatchMouseEvent;

const ATTEMPTS: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct Click {
    pub right: bool,
    pub double: bool,
    pub modifiers: u8,
    /// From the target's top left corner; without a target, from the viewport's.
    pub at: Option<[f64; 2]>,
}

pub(super) fn mouse(kind: &'static str, Point { x, y, .. }: Point, held: bool) -> DispatchMouseEvent {
    let button = if kind == "mouseMoved" && !held { "none" } else { "left" };
    DispatchMouseEvent {
        r#type: kind,
        x,
        y,
        button,
        buttons: held.into(),
        click_count: (kind != "mouseMoved").into(),
        modifiers: 0,
    }
}

impl Page {
    pub async fn click(&self, target: Option<&Target>, click: Click) -> Result<Outcome<()>> {
        self.act(async |action| {
            action.expect.borrow_mut().effect = EFFECT_LIMIT;
            let Some(target) = target else {
                let point = action.ready_point(click.at.unwrap_or_default()).await?;
                return action.press_buttons(&self.tab.link, point, click).await;
            };
            let subject = action
                .click(async || action.ready(target, &Needs { at: click.at, ..Needs::POINTER }).await, click)
                .await?;
            // Taking the focus is all that is expected of a field.
            if matches!(&*subject.role, "textbox" | "searchbox" | "password" | "spinbutton") {
                action.expect.borrow_mut().effect = Duration::ZERO;
            }
            Ok(())
        })
        .await
    }

    pub async fn hover(&self, target: &Target) -> Result<Outcome<()>> {
        self.act(async |action| {
            let subject = action.ready(target, &Needs { enabled: false, guard: false, ..Needs::POINTER }).await?;
            action.begin();
            // Menus and tooltips wait to see that the pointer stays.
            action.expect.borrow_mut().effect = EFFECT_LIMIT;
            self.race(subject.link.call(mouse("mouseMoved", subject.point, false))).await.map(drop)
        })
        .await
    }

    /// The result is whether it had to be changed.
    pub async fn set_checked(&self, target: &Target, wanted: bool) -> Result<Outcome<bool>> {
        self.act(async |action| action.set_checked(target, wanted).await).await
    }
}

impl Action<'_> {
    /// Readies a bare point of the viewport.
    pub(super) async fn ready_point(&self, [x, y]: [f64; 2]) -> Result<Point> {
        self.subject.replace(format!("{x},{y}"));
        let document = self.page.main_document().await?;
        let there: String = self.page.ask(&document, "prepareAt", serde_json::json!([x, y])).await?;
        self.subject.replace(format!("{} at {x},{y}", prose(&there)));
        self.expect.borrow_mut().document = Some(document);
        Ok(Point { x, y, scrolled: false })
    }

    /// Sent together, the events take a millisecond or two; in turn, the move alone waits for a frame.
    async fn press_buttons(&self, link: &tabwire_cdp::Link, point: Point, click: Click) -> Result<()> {
        self.begin();
        let (button, mask) = if click.right { ("right", 2) } else { ("left", 1) };
        let modifiers = click.modifiers;
        let mut events = vec![DispatchMouseEvent { modifiers, ..mouse("mouseMoved", point, false) }];
        for click_count in 1..=1 + u8::from(click.double) {
            events.push(DispatchMouseEvent {
                button,
                buttons: mask,
                click_count,
                modifiers,
                ..mouse("mousePressed", point, true)
            });
            events.push(DispatchMouseEvent { button, click_count, modifiers, ..mouse("mouseReleased", point, false) });
        }
        let sent = futures_util::future::try_join_all(events.into_iter().map(|event| link.call(event)));
        self.page.race(sent).await.map(drop)
    }

    /// Clicks what `ready` gives, and settles. A click that the guard held back is aimed again.
    pub(super) async fn click(&self, ready: impl AsyncFn() -> Result<Subject>, click: Click) -> Result<Subject> {
        let sent_before = self.sent.get();
        let mut cover = String::new();
        for _ in 0..ATTEMPTS {
            let subject = ready().await?;
            self.press_buttons(&subject.link, subject.point, click).await?;
            let Some(landing) = self.settle().await?.landing else { return Ok(subject) };
            if let Some(how) = landing.diverted {
                let message =
                    format!("{} was pressed, but the page then {}, so it got no click", subject.label, prose(&how));
                // A control that is drawn anew at the press has mostly acted on it.
                if how.starts_with("covered") {
                    return Err(Error::new(Code::NotDelivered, message));
                }
                self.page.session.notify(message);
            }
            match landing.cover {
                Some(taker) => cover = taker,
                None if landing.pressed => return Ok(subject),
                None => {
                    return Err(Error::new(Code::NotDelivered, format!("the click did not reach {}", subject.label)));
                }
            }
            self.sent.set(sent_before || landing.pressed);
        }
        Err(Error::new(Code::Covered, format!("is covered by {} when the pointer comes", prose(&cover))))
    }

    pub(super) async fn set_checked(&self, target: &Target, wanted: bool) -> Result<bool> {
        let needs = Needs { subject: "toggle", ..Needs::POINTER };
        let idle = Needs { pointed: false, ..needs.clone() };
        let is_wanted = async |subject: &Subject| {
            Ok::<_, Error>(self.ask::<String>(subject, "checkedState", vec![]).await? == wanted.to_string())
        };
        let subject = self.ready(target, &idle).await?;
        if is_wanted(&subject).await? {
            return Ok(false);
        }
        if !wanted && subject.role.ends_with("radio") {
            return Err(
                Error::new(Code::WrongElement, "cannot be unchecked").hint("`check` another button of its group")
            );
        }
        // From the mixed state, one click may lead to the wrong one of the other two.
        let mixed = self.ask::<String>(&subject, "checkedState", vec![]).await? == "mixed";
        for _ in 0..=u8::from(mixed) {
            let subject = self.click(async || self.ready(target, &needs).await, Click::default()).await?;
            let limit = tokio::time::Instant::now() + EFFECT_LIMIT;
            loop {
                let reached = match is_wanted(&subject).await {
                    // It was drawn anew, or has left the page, as a finished task leaves its list.
                    Err(error) if error.code == Code::StaleRef => match self.successor(target, &idle).await {
                        Some(successor) => is_wanted(&successor).await?,
                        None => true,
                    },
                    reached => reached?,
                };
                // In a list that reuses its elements, this one may be another row's by now.
                if reached || matches!(target, Target::Ref(_)) && self.successor(target, &idle).await.is_none() {
                    return Ok(true);
                }
                if mixed || tokio::time::Instant::now() >= limit {
                    break;
                }
                self.page.next_change(limit).await?;
            }
        }
        let state = if wanted { "unchecked" } else { "checked" };
        Err(Error::new(Code::NotHeld, format!("{} was clicked, but is still {state}", subject.label))
            .hint("the page refuses the change; `snapshot` may show why"))
    }

    /// What the target means now that the page has changed, if anything.
    pub(super) async fn successor(&self, target: &Target, needs: &Needs) -> Option<Subject> {
        self.page.look(&Default::default()).await.ok()?;
        if matches!(target, Target::Ref(number) if !self.page.is_listed(*number)) {
            return None;
        }
        let element = self.page.locate(target, tokio::time::Instant::now()).await.ok()?;
        self.prepare(target, element, &Needs { pointed: false, ..needs.clone() }).await.ok()?
    }
}
