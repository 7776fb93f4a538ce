//! Cookies and web storage, and both together in Playwright's `storageState` form.

use crate::{Code, Error, Page, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use tabwire_cdp::calls::*;
use url::Url;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// With a leading dot, it is for the hosts below too.
    pub domain: String,
    #[serde(default = "root")]
    pub path: String,
    /// In seconds since 1970; -1 for a session cookie.
    #[serde(default = "for_the_session")]
    pub expires: f64,
    #[serde(default)]
    pub http_only: bool,
    #[serde(default)]
    pub secure: bool,
    #[serde(default = "lax")]
    pub same_site: String,
    /// The top-level site: a text in a file, and an object from Chrome.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub partition_key: Value,
}

fn root() -> String {
    "/".into()
}

fn for_the_session() -> f64 {
    -1.0
}

fn lax() -> String {
    "Lax".into()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stored {
    pub name: String,
    pub value: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Origin {
    pub origin: String,
    #[serde(default)]
    pub local_storage: Vec<Stored>,
}

#[derive(Serialize, Deserialize)]
pub struct StorageState {
    pub cookies: Vec<Cookie>,
    #[serde(default)]
    pub origins: Vec<Origin>,
}

impl Cookie {
    pub fn is_for(&self, url: &Url) -> bool {
        url.host_str().is_some_and(|host| {
            host == self.domain.trim_start_matches('.') || self.domain.starts_with('.') && host.ends_with(&self.domain)
        })
    }

    /// Setting such a one deletes its namesake.
    pub fn has_expired(&self) -> bool {
        (0.0..std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()).contains(&self.expires)
    }

    fn for_chrome(&self) -> Value {
        let mut cookie = json!(self);
        if self.partition_key.is_string() {
            cookie["partitionKey"] = json!({"topLevelSite": self.partition_key, "hasCrossSiteAncestor": true});
        }
        if let Some(fields) = cookie.as_object_mut().filter(|_| self.expires < 0.0) {
            fields.remove("expires");
        }
        cookie
    }
}

impl Page {
    /// The address of the active tab, known without asking its page.
    pub fn address(&self) -> Option<Url> {
        Url::parse(&self.tab.url.borrow()).ok().filter(Url::has_host)
    }

    pub async fn cookies(&self) -> Result<Vec<Cookie>> {
        let cookies =
            self.race(self.browser.link.call(GetCookies { browser_context_id: self.session.context() })).await?.cookies;
        Ok(cookies.into_iter().filter_map(|cookie| serde_json::from_value(cookie).ok()).collect())
    }

    /// Fails, naming them, if Chrome does not keep some that have not expired. The others are set.
    pub async fn set_cookies(&self, cookies: &[Cookie]) -> Result<()> {
        let set = |cookie: &Cookie| {
            self.browser
                .link
                .call(SetCookies { cookies: vec![cookie.for_chrome()], browser_context_id: self.session.context() })
        };
        self.race(async { Ok::<_, Error>(futures_util::future::join_all(cookies.iter().map(set)).await) }).await?;
        let identity = |cookie: &Cookie| {
            (cookie.name.clone(), cookie.value.clone(), cookie.domain.trim_start_matches('.').to_lowercase())
        };
        let kept: BTreeSet<_> = self.cookies().await?.iter().map(identity).collect();
        let refused = cookies.iter().filter(|cookie| !cookie.has_expired() && !kept.contains(&identity(cookie)));
        let names: Vec<_> = refused.map(|cookie| crate::view::escape::quoted(&cookie.name, 40)).collect();
        let hint = "a name or a value may not have ; or control characters, and SameSite=None needs secure";
        if names.is_empty() {
            Ok(())
        } else {
            Err(Error::new(Code::BadValue, format!("Chrome refused the cookie {}", names.join(", "))).hint(hint))
        }
    }

    pub async fn delete_cookies(&self, cookies: &[Cookie]) -> Result<()> {
        self.set_cookies(&cookies.iter().map(|cookie| Cookie { expires: 1.0, ..cookie.clone() }).collect::<Vec<_>>())
            .await
    }

    /// Sets some keys of the page's local or session storage and removes others; then lists it.
    pub async fn storage(&self, for_session: bool, set: &[Stored], remove: &[String]) -> Result<Vec<Stored>> {
        self.persist(async || {
            self.ask(&*self.main_document().await?, "storage", json!([for_session, set, remove])).await
        })
        .await
    }

    /// The local storage is that of each origin that the session has been to, or has a cookie for.
    pub async fn storage_state(&self) -> Result<StorageState> {
        let mut cookies = self.cookies().await?;
        cookies.iter_mut().for_each(|cookie| {
            cookie.partition_key = cookie.partition_key.get("topLevelSite").unwrap_or(&cookie.partition_key).clone()
        });
        let mut origins = self.session.origins.borrow().clone();
        origins.extend(
            cookies
                .iter()
                .filter(|cookie| cookie.secure)
                .map(|cookie| format!("https://{}", cookie.domain.trim_start_matches('.')))
                .take(200),
        );
        let empty = origins.into_iter().map(|origin| Origin { origin, local_storage: Vec::new() }).collect();
        let origins =
            self.exchange_storage(empty).await?.into_iter().filter(|origin| !origin.local_storage.is_empty()).collect();
        Ok(StorageState { cookies, origins })
    }

    /// Adds to what the session has.
    pub async fn load_storage_state(&self, state: StorageState) -> Result<()> {
        let is_web =
            |origin: &&Origin| Url::parse(&origin.origin).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
        if let Some(odd) = state.origins.iter().find(|origin| !is_web(origin)) {
            return Err(Error::new(
                Code::BadValue,
                format!("{:?} is not an http or https origin; nothing was loaded", odd.origin),
            ));
        }
        self.exchange_storage(state.origins).await?;
        self.set_cookies(&state.cookies).await
    }

    /// Writes each origin's entries and reads all that it has, in a tab whose requests never leave the browser.
    async fn exchange_storage(&self, mut origins: Vec<Origin>) -> Result<Vec<Origin>> {
        if origins.is_empty() {
            return Ok(origins);
        }
        let helper = Helper(Self { tab: self.session.open_tab(&self.browser).await?, ..self.clone() });
        let page = &helper.0;
        page.tab.offline.set(true);
        page.tab.link.send(BypassServiceWorker { bypass: true });
        page.race(
            page.tab.link.call(EnableFetch { patterns: json!([{"urlPattern": "*"}]), handle_auth_requests: false }),
        )
        .await?;
        page.ping().await?;
        for origin in &mut origins {
            page.load(origin.origin.clone()).await?;
            origin.local_storage = page.storage(false, &origin.local_storage, &[]).await?;
        }
        Ok(origins)
    }
}

/// A tab that the caller never sees.
struct Helper(Page);

impl Drop for Helper {
    fn drop(&mut self) {
        self.0.session.forget(&self.0.tab);
        self.0.browser.link.send(CloseTarget { target_id: self.0.tab.id.clone() });
    }
}
