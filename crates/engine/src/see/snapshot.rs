//! The page, or a part of it, as the caller asks to see it.

use super::look::{Facts, Focus};
use crate::view::Control;
use crate::view::excerpt::{Excerpt, Window};
use crate::view::render::Style;
use crate::{Page, Result, Target};
use tokio::time::Instant;

#[derive(Default)]
pub struct SnapshotOptions {
    pub all: bool,
    pub page: Option<usize>,
    pub within: Option<Target>,
    pub interactive: bool,
    pub urls: bool,
    /// Whether to list the controls as `entries` too.
    pub entries: bool,
}

pub struct Snapshot {
    pub facts: Facts,
    pub excerpt: Excerpt,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub number: u64,
    pub name: String,
    pub blocked: bool,
    pub control: Control,
}

impl Page {
    pub async fn snapshot(&self, options: &SnapshotOptions) -> Result<Snapshot> {
        let scope = match &options.within {
            Some(target) => Some(self.locate_sole(target).await?.key()),
            None => None,
        };
        let look = self.look(&Focus { scope, pinned: Vec::new(), details: options.urls || options.entries }).await?;
        let window = match (options.page, self.limits.budget) {
            _ if options.all => Window::All,
            (Some(number), Some(budget)) => Window::Page { budget, number },
            _ => self.window(),
        };
        let style = Style { interactive: options.interactive, urls: options.urls, scoped: scope.is_some() };
        let excerpt = self.excerpt(&look.view, window, style)?;
        // A part of the page does not use up the changes in the rest.
        let partial = options.interactive || scope.is_some() || options.page.is_some();
        if !partial || self.tab.sight.borrow().baseline(&look.view).is_none() {
            self.mark_seen(&look, Some(&excerpt));
        }
        let listed = look.view.controls().filter(|(_, item, _)| options.entries && style.keeps(item));
        let entries = self.numbering(|numbers| {
            let entry = |(_, item, control): (_, &crate::view::Item, &Control)| {
                Some(Entry {
                    number: numbers(control, &item.text)?,
                    name: item.text.clone(),
                    blocked: item.blocked,
                    control: control.clone(),
                })
            };
            listed.filter_map(entry).collect()
        });
        self.mention_file(&look.facts);
        self.post_standing_notices().await;
        Ok(Snapshot { facts: look.facts, excerpt, entries })
    }

    async fn locate_sole(&self, target: &Target) -> Result<crate::tab::document::Element> {
        match target {
            Target::Ref(_) => self.locate_now(target).await,
            _ => self.locate(target, Instant::now()).await,
        }
    }
}
