//! Chooses options of a `<select>`, a listbox or a combobox.

use super::{Action, Click, Needs, Outcome, Subject};
use crate::tab::document::Element;
use crate::view::escape::quoted;
use crate::{Code, Error, Page, Result, Target};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tabwire_cdp::calls::InsertText;

#[derive(Clone, Serialize)]
pub struct Choice {
    /// Each a value, or else a visible text.
    pub values: Vec<String>,
    /// Counted from 0.
    pub index: Option<usize>,
}

#[derive(Deserialize)]
struct Found {
    id: u32,
    label: String,
    /// Whether a click would unselect it.
    chosen: bool,
    /// Whether a click with the command key adds it to what is chosen.
    adds: bool,
}

const LIST: Needs = Needs { subject: "list", ..Needs::FIELD };

impl Page {
    /// The result is the texts of the chosen options.
    pub async fn select(&self, target: &Target, choice: &Choice) -> Result<Outcome<Vec<String>>> {
        self.act(async |action| action.select(target, choice).await).await
    }
}

impl Action<'_> {
    pub(super) async fn select(&self, target: &Target, choice: &Choice) -> Result<Vec<String>> {
        let subject = self.ready(target, &LIST).await?;
        let state: String = self.ask(&subject, "listState", vec![]).await?;
        if state == "native" {
            return self.select_native(target, &subject, choice).await;
        }
        let each = choice.values.iter().map(|value| Choice { values: vec![value.clone()], index: None });
        let mut picked: Vec<Found> = Vec::new();
        let mut list = subject;
        for one in each.chain(choice.index.map(|_| choice.clone())) {
            let option;
            (list, option) = self.select_by_pointer(target, &one, !picked.is_empty()).await?;
            picked.push(option);
        }
        for option in &picked[..picked.len().saturating_sub(1)] {
            if !self.shows_choice(&list, option).await? {
                let message = format!("{} dropped {} for a later option", list.label, quoted(&option.label, 100));
                return Err(Error::new(Code::NotHeld, message).hint("it may take only one"));
            }
        }
        // A list that takes several choices stays open, and would cover the next field.
        if state == "closed" {
            self.leave_list(&list).await;
        }
        Ok(picked.into_iter().map(|option| option.label).collect())
    }

    async fn leave_list(&self, list: &Subject) {
        if self.ask(list, "leaveList", vec![]).await.unwrap_or(false) {
            self.begin();
        }
    }

    /// A list that has gone can no longer say otherwise.
    async fn shows_choice(&self, list: &Subject, option: &Found) -> Result<bool> {
        match self.ask(list, "showsChoice", vec![option.label.clone().into(), option.id.into()]).await {
            Err(error) if error.code == Code::StaleRef => Ok(true),
            shows => shows,
        }
    }

    async fn select_native(&self, target: &Target, subject: &Subject, choice: &Choice) -> Result<Vec<String>> {
        self.ask::<()>(subject, "checkChoice", vec![json!(choice)]).await?;
        self.begin();
        let wanted: Vec<String> = self.ask(subject, "selectNative", vec![json!(choice)]).await?;
        self.settle().await?;
        if self.page.is_navigating() {
            return Ok(wanted);
        }
        let held: Option<Vec<String>> = match self.ask(subject, "chosenLabels", vec![json!(wanted)]).await {
            Err(error) if error.code == Code::StaleRef => match self.successor(target, &LIST).await {
                Some(successor) => self.ask(&successor, "chosenLabels", vec![json!(wanted)]).await?,
                None => None,
            },
            Err(error) if error.code == Code::Navigated => None,
            held => held?,
        };
        match held.filter(|held| *held != wanted) {
            Some(held) => Err(Error::new(
                Code::NotHeld,
                format!("{} went back to {}", subject.label, quoted(&held.join(", "), 200)),
            )),
            None => Ok(wanted),
        }
    }

    /// Opens the list, searches it if it can be searched, and clicks the option, as a person would.
    async fn select_by_pointer(&self, target: &Target, choice: &Choice, further: bool) -> Result<(Subject, Found)> {
        let mut list = self.ready(target, &LIST).await?;
        let was_closed = self.ask::<String>(&list, "listState", vec![]).await? == "closed";
        if was_closed {
            list = self
                .click(
                    async || self.ready(target, &Needs { subject: "list", ..Needs::POINTER }).await,
                    Click::default(),
                )
                .await?;
        }
        let find = async || self.ask::<Found>(&list, "findOption", vec![json!(choice)]).await;
        let mut found = find().await;
        let is_missing = found.as_ref().is_err_and(|error| error.code == Code::NoOption);
        if let Some(text) = choice.values.first().filter(|_| is_missing)
            && self.ask::<bool>(&list, "enterSearch", vec![]).await?
        {
            let search = async |text: &str| {
                self.begin();
                self.page.race(list.link.call(InsertText { text: text.into() })).await?;
                self.settle().await
            };
            self.expect.borrow_mut().debounce = std::time::Duration::from_millis(600);
            search(text).await?;
            self.expect.borrow_mut().debounce = std::time::Duration::ZERO;
            match find().await {
                Err(_) if self.ask::<bool>(&list, "enterSearch", vec![]).await? => drop(search("").await?),
                searched => found = searched,
            }
        }
        if found.is_err() && was_closed {
            // Escape could close a dialog around the list.
            if self.ask::<bool>(&list, "isInDialog", vec![]).await? {
                self.leave_list(&list).await;
            } else {
                self.press(&"Escape".parse()?).await?;
            }
            self.settle().await?;
        }
        let option = found?;
        if !option.chosen {
            let element = Element { document: list.element.document.clone(), id: option.id };
            let modifiers = if further && option.adds { super::modifiers("mod")? } else { 0 };
            let click = Click { modifiers, ..Click::default() };
            self.click(async || self.ready_element(&element, &Needs::POINTER).await, click).await?;
        }
        self.subject.replace(list.label.clone());
        if self.shows_choice(&list, &option).await? {
            return Ok((list, option));
        }
        Err(Error::new(
            Code::NotHeld,
            format!("{} was clicked, but {} does not show it as chosen", quoted(&option.label, 100), list.label),
        ))
    }
}
