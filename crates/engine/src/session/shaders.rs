//! Switches off what makes a heavy page heavy, in every frame and tab of a session.

use crate::tab::Tab;
use crate::{Page, Result};
use serde::Serialize;
use std::rc::Rc;
use tabwire_cdp::Link;
use tabwire_cdp::calls::{AddScript, Evaluate, RemoveScript};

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

    /// Runs the script in the frames of `link` now, and in each later document of theirs.
    fn add(self, tab: &Rc<Tab>, link: &Link) -> impl Future<Output = ()> + use<> {
        let added = link.call(AddScript { source: self.script(), run_immediately: true });
        let (tab, link) = (tab.clone(), link.clone());
        async move {
            match added.await {
                Ok(script) if self == Self::default() => link.send(RemoveScript { identifier: script.identifier }),
                Ok(script) => tab.shader_scripts.borrow_mut().push((link, script.identifier)),
                Err(_) => {}
            }
        }
    }

    pub(crate) fn install(self, tab: &Rc<Tab>, link: &Link) {
        if self != Self::default() {
            tokio::task::spawn_local(self.add(tab, link));
        }
    }

    pub(crate) fn install_in_worker(self, link: &Link) {
        if self != Self::default() {
            link.send(Evaluate { expression: self.script(), ..Default::default() });
        }
    }
}

impl Page {
    pub async fn set_shaders(&self, off: Shaders) -> Result<()> {
        let before = self.session.shaders.replace(off);
        let tabs = self.session.tabs.borrow().clone();
        let mut own = Vec::new();
        for tab in tabs.iter().filter(|_| before != off) {
            tab.shader_scripts.take().into_iter().for_each(|(link, identifier)| link.send(RemoveScript { identifier }));
            // Another tab may hang, and must not hold this one up.
            let adding = tab.links().into_iter().map(|link| tokio::task::spawn_local(off.add(tab, &link)));
            own.extend(adding.filter(|_| tab.id == self.tab.id));
        }
        self.race(async { Ok::<_, crate::Error>(futures_util::future::join_all(own).await) }).await.map(drop)
    }
}
