//! Replaces the values of fields and editors, and reads each one back.

use super::held::{Verdict, judge, split_off};
use super::{Action, Choice, Needs, Outcome, Subject};
use crate::go::settle::EFFECT_LIMIT;
use crate::tab::document::Element;
use crate::view::escape::quoted;
use crate::{Code, Error, Page, Result, Target};
use serde::Deserialize;
use serde_json::json;
use std::time::Duration;
use tabwire_cdp::calls::InsertText;
use tokio::time::Instant;

/// How long a field that offers suggestions, and has set a timer, is given to show them.
const SUGGESTION_DELAY: Duration = Duration::from_millis(600);
/// How long a field that is not the last is given to revert or reformat its value.
const BETWEEN_FIELDS: Duration = Duration::from_millis(300);

/// A field after input.
pub struct Filled {
    pub label: String,
    /// `None` for a password.
    pub value: Option<String>,
    /// Whether it holds just what it was given.
    pub exact: bool,
    /// Whether text was erased by keys first.
    pub cleared: bool,
    /// The field, and what it held when it was read back.
    pub(super) read: Option<(Element, String)>,
}

/// How a value gets into a field.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum FieldKind {
    Text,
    /// A date, time, colour or range.
    Picked,
    /// A slider or a spin button that is no `<input>`, and takes arrow keys.
    Stepped,
    Rich,
    Code,
    /// A field that passes its input on and keeps none, as a terminal's does.
    Proxy,
    Select,
    Toggle,
    File,
    Other,
}

#[derive(Deserialize)]
pub(super) struct Entered {
    pub kind: FieldKind,
    pub r#type: String,
    #[serde(default)]
    pub focused: bool,
    pub narrow: bool,
    suggests: bool,
    #[serde(flatten)]
    pub held: Held,
}

#[derive(Deserialize)]
pub(super) struct Held {
    pub value: String,
    secret: bool,
}

#[derive(Deserialize)]
struct Clipboard {
    handled: bool,
    text: String,
}

impl FieldKind {
    pub fn refusal(self) -> Error {
        let error = Error::new(Code::WrongElement, "is not an input field");
        match self {
            Self::Select => error.hint("use `select TARGET OPTION`"),
            Self::Toggle => error.hint("use `check TARGET` or `uncheck TARGET`"),
            Self::File => error.hint("use `upload TARGET FILE`"),
            _ => error,
        }
    }
}

impl Held {
    pub fn into_filled(self, subject: &Subject, wanted: &str) -> Filled {
        Filled {
            label: subject.label.clone(),
            exact: self.value == wanted,
            cleared: false,
            value: (!self.secret).then(|| self.value.clone()),
            read: Some((subject.element.clone(), self.value)),
        }
    }

    fn shown(&self) -> String {
        if self.secret { format!("{} characters", self.value.chars().count()) } else { quoted(&self.value, 200) }
    }
}

impl Page {
    pub async fn fill(&self, pairs: &[(Target, String)], submit: bool) -> Result<Outcome<Vec<Filled>>> {
        let mut done = Vec::new();
        let outcome = self.act(async |action| {
            action.unfinished.set(true);
            for (at, (target, value)) in pairs.iter().enumerate() {
                let filled =
                    action.fill(target, value, at + 1 == pairs.len() && !submit).await.map_err(|error| match at {
                        0 => error,
                        _ => Error { message: format!("{}; the {at} before it stay filled", error.message), ..error },
                    });
                done.push(filled?);
            }
            for (at, filled) in done.iter_mut().enumerate().take(pairs.len() - 1) {
                action.recheck(filled, &pairs[at + 1..], &pairs[at].0).await?;
            }
            if submit {
                action.follow_focus().await?;
                action.unfinished.set(false);
                action.expect.borrow_mut().effect = EFFECT_LIMIT;
                action.press(&"Enter".parse()?).await?;
                action.undo_line_break(done.last()).await?;
            }
            Ok(())
        });
        let Outcome { subject, report, .. } = outcome.await?;
        Ok(Outcome { result: Some(done), subject, report })
    }
}

impl Action<'_> {
    /// `last` waits for all that follows from the value, and not only for the value to be final.
    pub(super) async fn fill(&self, target: &Target, value: &str, last: bool) -> Result<Filled> {
        let mut subject = self.ready(target, &Needs { enter: true, ..Needs::FIELD }).await?;
        let revealed = self.text_for(&subject, value).await?;
        // A field that takes a secret is read anew, now that it counts as a password field.
        let entered = match subject.entered.take().filter(|_| revealed == value) {
            Some(entered) => entered,
            None => self.ask(&subject, "enterField", vec![false.into()]).await?,
        };
        let value = &revealed;
        let given = |value: String| Filled {
            label: subject.label.clone(),
            value: Some(value),
            exact: true,
            cleared: false,
            read: None,
        };
        let mut value = value.clone();
        self.unfinished.set(!last);
        match (entered.kind, value.trim().to_lowercase().as_str()) {
            (FieldKind::Select, _) => {
                return Ok(given(self.select(target, &Choice { values: vec![value], index: None }).await?.join(", ")));
            }
            (FieldKind::Toggle, word @ ("true" | "false" | "on" | "off" | "yes" | "no" | "1" | "0")) => {
                let wanted = matches!(word, "true" | "on" | "yes" | "1");
                return self.set_checked(target, wanted).await.map(|_| given(wanted.to_string()));
            }
            (FieldKind::Toggle | FieldKind::File | FieldKind::Other, _) => return Err(entered.kind.refusal()),
            (FieldKind::Picked, _) => {
                let picking = self.pick(&subject, &value);
                let sent = self.sent.get();
                self.begin();
                value =
                    picking.await.inspect_err(|error: &Error| self.sent.set(sent || error.code != Code::BadValue))?;
            }
            (FieldKind::Stepped, number) => {
                let held = self.step_to(&subject, &entered.held, number).await?;
                return Ok(held.into_filled(&subject, &value));
            }
            (_, number) if entered.r#type == "number" && !number.is_empty() && number.parse::<f64>().is_err() => {
                return Err(Error::new(Code::BadValue, "takes a number, as 12 or -3.5"));
            }
            _ => self.put(&subject, &entered, &value).await?,
        }
        let Some(held) =
            self.commit(&subject, &entered, target, last).await?.filter(|_| entered.kind != FieldKind::Proxy)
        else {
            return Ok(Filled {
                read: None,
                ..Held { value: value.clone(), ..entered.held }.into_filled(&subject, &value)
            });
        };
        let what = match judge(&value, &entered.held.value, &held.value) {
            Verdict::Held if entered.kind == FieldKind::Code => {
                return Ok(Filled { read: None, ..held.into_filled(&subject, &value) });
            }
            Verdict::Held => return Ok(held.into_filled(&subject, &value)),
            Verdict::Cut => format!("kept only {}", held.shown()),
            Verdict::Reverted => format!("went back to {}", held.shown()),
            Verdict::Refused => "did not take the value".into(),
            Verdict::Altered => format!("changed the value to {}", held.shown()),
        };
        let parts = split_off(&value, &held.value);
        if !parts.is_empty() && self.page.ask(&subject.element.document, "showsParts", json!([parts])).await? {
            return Ok(held.into_filled(&subject, &value));
        }
        let restored = match held.value == entered.held.value {
            true => "",
            false if self.put_back(target, &entered).await.unwrap_or(false) => "; its old value was put back",
            false => "; its old value could not be put back",
        };
        Err(Error::new(Code::NotHeld, format!("{} {what}{restored}", subject.label)))
    }

    /// What a filled field holds by now, if it is still there, and what it held before.
    async fn reread<'f>(&self, filled: &'f Filled) -> Option<(Held, &'f str)> {
        let (element, before) = filled.read.as_ref().filter(|_| !self.page.is_navigating())?;
        Some((self.page.ask(&element.document, "readField", json!([element.id])).await.ok()?, before))
    }

    /// Leaving a field, or filling another, can change it.
    async fn recheck(&self, filled: &mut Filled, later: &[(Target, String)], target: &Target) -> Result<()> {
        let Some((held, before)) = self.reread(filled).await.filter(|(held, before)| held.value != *before) else {
            return Ok(());
        };
        let kept = judge(before, "", &held.value) == Verdict::Held
            && held
                .value
                .chars()
                .any(|char| char.is_alphanumeric() && before.to_lowercase().contains(char.to_ascii_lowercase()));
        if !kept && later.iter().all(|(other, _)| other != target) {
            return Err(Error::new(
                Code::NotHeld,
                format!("{} was filled, but now holds {}; the other fields stay filled", filled.label, held.shown()),
            ));
        }
        (filled.exact, filled.value) = (false, (!held.secret).then_some(held.value));
        Ok(())
    }

    /// In a field of several lines, Enter may submit nothing and only add a line.
    async fn undo_line_break(&self, last: Option<&Filled>) -> Result<()> {
        let Some(last) = last else { return Ok(()) };
        if self.reread(last).await.is_some_and(|(held, before)| held.value.strip_suffix('\n') == Some(before)) {
            self.press(&"Backspace".parse()?).await?;
            let message = format!("the fields are filled, but Enter in {} submits nothing", last.label);
            return Err(Error::new(Code::NotDelivered, message).hint("`click TARGET` on the button that submits"));
        }
        Ok(())
    }

    /// The text that is to go into a field: what was given, or the secret that it names.
    pub(super) async fn text_for(&self, subject: &Subject, given: &str) -> Result<String> {
        match self.page.session.secrets.named(given)? {
            Some(secret) => secret.reveal(&self.ask::<String>(subject, "concealField", vec![]).await?),
            None => Ok(given.replace("\r\n", "\n").replace('\r', "\n")),
        }
    }

    /// Returns the value in the field's own form.
    async fn pick(&self, subject: &Subject, value: &str) -> Result<String> {
        let (value, key): (String, Option<String>) = self.ask(subject, "pickValue", vec![value.into()]).await?;
        if let Some(key) = key {
            self.page.ask::<()>(&subject.element.document, "nextFrame", json!([])).await?;
            self.press(&key.parse()?).await?;
        }
        Ok(value)
    }

    /// Puts text in place of a focused field's selected content.
    async fn put(&self, subject: &Subject, entered: &Entered, text: &str) -> Result<()> {
        let page = self.page;
        self.begin();
        if matches!(entered.kind, FieldKind::Code | FieldKind::Rich) {
            // An editor keeps its own selection, and re-indents or reformats text that is not pasted.
            self.press(&"mod+a".parse()?).await?;
            if text.is_empty() {
                return self.press(&"Backspace".parse()?).await;
            }
            page.ask::<()>(&subject.element.document, "nextFrame", json!([])).await?;
            if page.ask::<Clipboard>(&subject.element.document, "clipboardEvent", json!(["paste", text])).await?.handled
            {
                return Ok(());
            }
        }
        page.race(subject.link.call(InsertText { text: text.into() })).await.map(drop)
    }

    async fn put_back(&self, target: &Target, before: &Entered) -> Result<bool> {
        let Some(subject) = self.successor(target, &Needs::FIELD).await else { return Ok(false) };
        let entered: Entered = self.ask(&subject, "enterField", vec![false.into()]).await?;
        match entered.kind {
            FieldKind::Picked => self.pick(&subject, &before.held.value).await.map(drop)?,
            _ => self.put(&subject, &entered, &before.held.value).await?,
        }
        Ok(self.commit(&subject, &entered, target, false).await?.is_some_and(|held| held.value == before.held.value))
    }

    /// Fires `change`, lets the page answer, and reads the field. `None` if the field is no more.
    pub(super) async fn commit(
        &self,
        subject: &Subject,
        entered: &Entered,
        target: &Target,
        last: bool,
    ) -> Result<Option<Held>> {
        self.expect.borrow_mut().commit = (entered.kind == FieldKind::Text).then_some(subject.element.id);
        if last {
            if entered.suggests {
                self.expect.borrow_mut().debounce = SUGGESTION_DELAY;
            }
            let field = self.settle().await?.field;
            if let Some(held) = serde_json::from_value(field).ok().filter(|_| !self.page.is_navigating()) {
                return Ok(Some(held));
            }
        } else {
            let expect = self.expect.borrow().clone();
            self.expect.borrow_mut().commit = None;
            self.page.settle_document(&expect, Instant::now() + BETWEEN_FIELDS).await?;
        }
        if self.page.is_navigating() {
            return Err(Error::navigated());
        }
        if entered.kind == FieldKind::Code {
            return self.read_code(subject).await.map(Some);
        }
        match self.ask(subject, "readField", vec![]).await {
            Err(error) if error.code == Code::StaleRef => match self.successor(target, &Needs::FIELD).await {
                Some(successor) => self.ask(&successor, "readField", vec![]).await,
                None => Ok(None),
            },
            held => held,
        }
    }

    /// A code editor's DOM holds only the lines in view, but it copies all that is selected.
    pub(super) async fn read_code(&self, subject: &Subject) -> Result<Held> {
        let settled = self.settled.get();
        self.press(&"mod+a".parse()?).await?;
        let copied: Clipboard = self.page.ask(&subject.element.document, "clipboardEvent", json!(["copy", ""])).await?;
        self.press(&"ArrowRight".parse()?).await?;
        self.settled.set(settled);
        Ok(Held { value: copied.text.replace("\r\n", "\n"), secret: false })
    }
}
