//! Switches off what makes a heavy page heavy, in every frame and tab of a session.

use crate::tab::Tab;
use crate::{Page, Result};
use serde::Serialize;
use std::rc::Rc;
use tabwire_cdp::Link;
use tabwire_cdp::calls::{AddScript, Evaluate, RemoveScript};
use tokio::task::JoinHandle;

const SET_SHADERS: &str = include_str!(concat!(env!("OUT_DIR"), "/shaders.js"));

/// What is switched off.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct Shaders {
    pub webgl: bool,
    pub raf: bool,
    pub animations: bool,
}

impl Shaders {
    fn script(self) -> String {
        format!("{SET_SHADERS}({})", serde_json::json!(self))
    }

    /// Runs the script in the frames of `link` now, and in each later document of theirs. A crash can leave an
    /// earlier script in place, so one that switches nothing off stays too: it runs last, and undoes the others.
    pub(crate) fn install(self, tab: &Rc<Tab>, link: &Link) -> JoinHandle<()> {
        let mut scripts = tab.shader_scripts.borrow_mut();
        for (_, identifier) in scripts.extract_if(.., |(owner, _)| owner.session() == link.session()) {
            link.send(RemoveScript { identifier });
        }
        let added = link.call(AddScript { source: self.script(), run_immediately: true });
        let (tab, link) = (tab.clone(), link.clone());
        tokio::task::spawn_local(async move {
            if let Ok(script) = added.await {
                tab.shader_scripts.borrow_mut().push((link, script.identifier));
            }
        })
    }

    pub(crate) fn install_in_worker(self, link: &Link) {
        if self != Self::default() {
            link.send(Evaluate { expression: self.script(), ..Default::default() });
        }
    }
}

impl Page {
    pub async fn set_shaders(&self, off: Shaders) -> Result<()> {
        if self.session.shaders.get().unwrap_or_default() == off {
            return Ok(());
        }
        self.session.shaders.set(Some(off));
        let tabs = self.session.tabs.borrow().clone();
        let mut own = Vec::new();
        for tab in &tabs {
            // Another tab may hang, and must not hold this one up.
            let adding = tab.links().into_iter().map(|link| off.install(tab, &link));
            own.extend(adding.filter(|_| tab.id == self.tab.id));
        }
        self.race(async { Ok::<_, crate::Error>(futures_util::future::join_all(own).await) }).await.map(drop)
    }
}
