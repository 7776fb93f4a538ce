//! Gives files to a file input, or to the chooser that a button opens.

use super::{Click, Needs, Outcome};
use crate::go::settle::EFFECT_LIMIT;
use crate::{Code, Error, Page, Result, Target};
use std::{path::PathBuf, time::Duration};
use tabwire_cdp::calls::{InterceptFileChooser, SetFileInputFiles};
use tokio::time::Instant;

const CHOOSER_LIMIT: Duration = Duration::from_secs(2);

/// While this lives, a chooser comes to us and not to the screen.
struct Intercepting<'a>(&'a Page);

impl Intercepting<'_> {
    fn set(&self, enabled: bool) {
        // A headless browser has no screen, and intercepts always.
        let enabled = enabled || self.0.browser.identity.is_some();
        self.0.tab.links().iter().for_each(|link| link.send(InterceptFileChooser { enabled }));
    }
}

impl Drop for Intercepting<'_> {
    fn drop(&mut self) {
        self.set(false);
    }
}

impl Page {
    /// The paths are absolute, and exist.
    pub async fn upload(&self, target: &Target, files: &[PathBuf]) -> Result<Outcome<()>> {
        self.act(async |action| {
            if self.browser.is_remote() {
                return Err(Error::new(
                    Code::File,
                    "the attached browser is on another machine, and cannot read files from this one",
                )
                .hint("upload from a browser on this machine"));
            }
            let needs = Needs { subject: "file", ..Needs::POINTER };
            let subject = action.ready(target, &needs).await?;
            let document = &subject.element.document;
            let (backend_node_id, many) = if subject.role == "file" {
                (
                    self.race(document.describe(subject.element.id)).await?.backend_node_id,
                    action.ask(&subject, "takesManyFiles", vec![]).await?,
                )
            } else {
                let intercepting = Intercepting(self);
                intercepting.set(true);
                action.click(async || action.ready(target, &needs).await, Click::default()).await?;
                self.until(Instant::now() + CHOOSER_LIMIT, || self.tab.chooser.borrow().is_some()).await?;
                let chooser = self
                    .tab
                    .chooser
                    .take()
                    .ok_or_else(|| Error::new(Code::WrongElement, "was clicked, but opened no file chooser"))?;
                (chooser.backend_node_id, chooser.mode == "selectMultiple")
            };
            if files.len() > 1 && !many {
                return Err(Error::new(Code::BadValue, "takes only one file"));
            }
            action.begin();
            let files = files.iter().map(|path| path.to_string_lossy().into_owned()).collect();
            self.race(document.link.call(SetFileInputFiles { files, backend_node_id })).await?;
            // A page reads a file before it shows it.
            action.expect.borrow_mut().frames = 1;
            action.expect.borrow_mut().effect = EFFECT_LIMIT;
            Ok(())
        })
        .await
    }
}
