//! A copy of a context's cookies. Chrome saves its own only every 30 seconds, and a crash loses the rest.

use crate::{Folders, Result};
use serde_json::Value;
use std::{cell::RefCell, fs, path::PathBuf};
use tabwire_cdp::Link;
use tabwire_cdp::calls::{ClearCookies, GetCookies, SetCookies};

#[derive(Default)]
pub struct Jar {
    /// As JSON.
    cookies: RefCell<Option<Vec<u8>>>,
    /// Where the copy also outlives the daemon.
    file: Option<PathBuf>,
}

impl Jar {
    pub fn kept_in(file: PathBuf) -> Self {
        Self { cookies: RefCell::new(fs::read(&file).ok()), file: Some(file) }
    }

    pub(crate) async fn copy(&self, browser: &Link, context: Option<String>) -> Result<()> {
        let cookies = browser.call(GetCookies { browser_context_id: context }).await?.cookies;
        let json = Value::from(cookies).to_string().into_bytes();
        if self.cookies.borrow().as_ref() != Some(&json) {
            let written = self.file.iter().try_for_each(|file| Folders::write_private(file, &json));
            self.cookies.replace(Some(json));
            written?;
        }
        Ok(())
    }

    /// Makes the browser's cookies those of the copy, so that a logout is kept as well as a login.
    pub(crate) async fn restore(&self, browser: &Link, context: Option<String>) -> Result<()> {
        let copy = self.cookies.borrow().as_ref().and_then(|json| serde_json::from_slice::<Vec<Value>>(json).ok());
        let Some(cookies) = copy else { return Ok(()) };
        browser.call(ClearCookies { browser_context_id: context.clone() }).await?;
        set_each(browser, cookies, context).await;
        Ok(())
    }

    /// Drops the copy, once Chrome has saved its own.
    pub(crate) fn discard(&self) {
        self.cookies.take();
        if let Some(file) = &self.file {
            let _ = fs::remove_file(file);
        }
    }
}

/// Sets them one at a time, since Chrome refuses a whole batch for a single cookie that it dislikes.
pub(super) async fn set_each(browser: &Link, cookies: impl IntoIterator<Item = Value>, context: Option<String>) {
    let set =
        |cookie| browser.call(SetCookies { cookies: vec![settable(cookie)], browser_context_id: context.clone() });
    futures_util::future::join_all(cookies.into_iter().map(set)).await;
}

fn settable(mut cookie: Value) -> Value {
    if cookie["session"] == true
        && let Some(fields) = cookie.as_object_mut()
    {
        fields.remove("expires");
    }
    cookie
}
