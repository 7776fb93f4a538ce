//! Pressing keys and typing.

use super::fill::{Entered, FieldKind, Filled};
use super::{Action, Chord, Click, Needs, Outcome};
use crate::go::settle::{EFFECT_LIMIT, Expect};
use crate::{Code, Error, Page, Result, Target};
use serde::Deserialize;
use serde_json::json;
use std::time::Duration;
use tokio::time::Instant;

#[derive(Clone, Copy, Default)]
pub struct Typing {
    pub append: bool,
    /// Whether the field is clicked first, and not just focused.
    pub click: bool,
    pub delay: Duration,
}

#[derive(Deserialize)]
struct Focused {
    id: u32,
    frame: bool,
}

impl Page {
    /// Presses a key on `target`, or on whatever has the focus.
    pub async fn press(&self, target: Option<&Target>, chord: &Chord) -> Result<Outcome<()>> {
        self.act(async |action| {
            match target {
                Some(target) => {
                    let subject = action.ready(target, &Needs { subject: "itself", ..Needs::FIELD }).await?;
                    action.ask::<()>(&subject, "focus", vec![]).await?;
                }
                None => action.follow_focus().await?,
            }
            if chord.to_string().ends_with("Enter") {
                action.expect.borrow_mut().effect = EFFECT_LIMIT;
            }
            action.press(chord).await
        })
        .await
    }

    pub async fn type_text(&self, target: &Target, text: &str, typing: Typing) -> Result<Outcome<Filled>> {
        self.act(async |action| {
            action.unfinished.set(!text.is_empty());
            let subject = match typing.click {
                true => {
                    action
                        .click(
                            async || action.ready(target, &Needs { subject: "field", ..Needs::POINTER }).await,
                            Click::default(),
                        )
                        .await?
                }
                false => action.ready(target, &Needs::FIELD).await?,
            };
            let text = action.text_for(&subject, text).await?;
            let entered: Entered = action.ask(&subject, "enterField", vec![typing.append.into()]).await?;
            match entered.kind {
                FieldKind::Picked if text.contains(['-', ':', '#']) || entered.r#type == "range" => {
                    return action.fill(target, &text, true).await;
                }
                _ if !entered.focused => return Err(entered.kind.refusal()),
                FieldKind::Code if typing.append => action.press(&"mod+End".parse()?).await?,
                FieldKind::Code => action.clear_by_keyboard().await?,
                FieldKind::Rich if !typing.append && !entered.held.value.is_empty() => {
                    action.clear_by_keyboard().await?
                }
                FieldKind::Text if !typing.append && !entered.held.value.is_empty() => {
                    action.press(&"Backspace".parse()?).await?
                }
                _ => {}
            }
            for (at, char) in text.char_indices() {
                if at > 0 && !typing.delay.is_zero() {
                    self.until(Instant::now() + typing.delay, || false).await?;
                }
                // Boxes for one character each pass the focus on, some only after a frame or a timer.
                if at > 0 && entered.narrow && entered.kind == FieldKind::Text {
                    let brief = Expect { quiet: Duration::from_millis(30), ..action.expect.borrow().clone() };
                    self.settle_document(&brief, Instant::now() + Duration::from_millis(200)).await?;
                }
                action.unfinished.set(at + char.len_utf8() < text.len());
                action.press(&Chord::of_char(char)).await?;
            }
            let commits = self.tab.commits.get();
            let held =
                action.commit(&subject, &entered, target, true).await?.filter(|_| commits == self.tab.commits.get());
            let mut held = held.ok_or_else(Error::navigated)?;
            if entered.kind == FieldKind::Proxy {
                held.value.clone_from(&text);
            }
            let plain = !text.is_empty() && text.chars().all(char::is_alphanumeric);
            let unchanged = held.value.is_empty() || held.value == entered.held.value && !held.value.contains(&text);
            if plain && unchanged && entered.kind == FieldKind::Text && !entered.narrow {
                return Err(Error::new(Code::NotHeld, format!("{} took none of the keys", subject.label)));
            }
            let cleared = !typing.append
                && match entered.kind {
                    FieldKind::Text | FieldKind::Rich => !entered.held.value.is_empty(),
                    kind => kind == FieldKind::Code,
                };
            Ok(Filled { cleared, ..held.into_filled(&subject, &text) })
        })
        .await
    }
}

impl Action<'_> {
    pub(super) async fn press(&self, chord: &Chord) -> Result<()> {
        self.begin();
        let sent = chord.events().into_iter().map(|event| self.page.tab.link.call(event));
        self.page.race(futures_util::future::try_join_all(sent)).await.map(drop)
    }

    pub(super) async fn clear_by_keyboard(&self) -> Result<()> {
        self.press(&"mod+a".parse()?).await?;
        self.press(&"Backspace".parse()?).await
    }

    /// Finds the document that has the focus, and marks the action's beginning there.
    pub(super) async fn follow_focus(&self) -> Result<()> {
        let page = self.page;
        page.persist(async || {
            let mut document = page.main_document().await?;
            while let Some(Focused { id, frame }) = page.ask(&document, "prepareFocused", json!([])).await? {
                let element = crate::tab::document::Element { document: document.clone(), id };
                if !frame {
                    page.tab.sight.borrow_mut().acted.push(element.key());
                    break;
                }
                document = page.document_in(element).await?;
            }
            self.expect.borrow_mut().document = Some(document);
            Ok(())
        })
        .await
    }
}
