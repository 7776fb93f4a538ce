use crate::prelude::*;
use crate::present::counted;
use std::path::Path;
use tabwire_engine::{Cookie, Folders};

/// List, set or clear this site's cookies; save or load all logins as a file
///
/// The file has cookies and local storage, in Playwright's storageState format, and is for its owner only.
#[derive(Args)]
pub struct Cookies {
    /// list [NAME], set NAME VALUE, clear [NAME], save FILE or load FILE; list by default
    #[arg(value_enum, ignore_case = true)]
    action: Option<Action>,
    /// The cookie, or the file
    name: Option<String>,
    /// For set
    value: Option<String>,
    /// List or clear those of every site
    #[arg(long)]
    all: bool,
    /// The site, if not the page's; with a leading dot, the hosts below it too
    #[arg(long, value_name = "HOST")]
    domain: Option<String>,
    /// For set: how long it lasts, if longer than the session
    #[arg(long, value_name = "SECONDS")]
    max_age: Option<u32>,
    /// For set: hide it from scripts
    #[arg(long)]
    http_only: bool,
    /// One page of many
    #[arg(long, value_name = "N")]
    page: Option<usize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Action {
    List,
    Set,
    Clear,
    Save,
    Load,
}

fn line(cookie: &Cookie) -> String {
    let flags = [(cookie.http_only, " httponly"), (cookie.secure, " secure"), (cookie.expires < 0.0, " session")];
    let flags: String = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
    format!(
        "[cookie {} ={} {}{}{flags}]\n",
        quoted(&cookie.name, 200),
        quoted(&cookie.value, 4096),
        inner(&cookie.domain),
        inner(&cookie.path)
    )
}

impl Command for Cookies {
    const EXAMPLE: &str = "cookies save logins.json";
    const POLICY: Policy = Policy::READ;

    fn check(&self) -> Result<()> {
        match (self.action, &self.name, &self.value) {
            (Some(Action::Set), _, None) => Err(Error::new(Code::Usage, "set needs a NAME and a VALUE")),
            (Some(Action::Save | Action::Load), None, _) => Err(Error::new(Code::Usage, "the FILE is missing")),
            (Some(Action::Set), ..) | (.., None) => Ok(()),
            _ => Err(Error::new(Code::Usage, "only set takes a VALUE")),
        }
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let page = call.page().await?;
        let name = self.name.clone().unwrap_or_default();
        let site = || match &self.domain {
            Some(domain) => tabwire_engine::parse_address(domain.trim_start_matches('.')),
            None => page.address().ok_or_else(|| {
                Error::new(Code::BadUrl, "the tab shows no site").hint("`nav URL` first, or give --domain or --all")
            }),
        };
        let chosen = async || {
            let site = if self.all { None } else { Some(site()?) };
            let is_meant = |cookie: &Cookie| {
                site.as_ref().is_none_or(|site| cookie.is_for(site))
                    && self.name.as_ref().is_none_or(|name| cookie.name == *name)
            };
            Ok::<Vec<_>, Error>(page.cookies().await?.into_iter().filter(is_meant).collect())
        };
        match self.action.unwrap_or(Action::List) {
            Action::List => {
                let cookies = chosen().await?;
                Ok(call
                    .listing("cookie", cookies.iter().map(line).collect(), "", self.page)?
                    .with(json!({"cookies": cookies})))
            }
            Action::Clear => {
                let cookies = chosen().await?;
                page.delete_cookies(&cookies).await?;
                Ok(Reply::said(format!("cleared {}", counted(cookies.len(), "cookie")))
                    .with(json!({"cleared": cookies.len()})))
            }
            Action::Set => {
                let site = site()?;
                let dot = if self.domain.as_ref().is_some_and(|domain| domain.starts_with('.')) { "." } else { "" };
                let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
                let cookie = Cookie {
                    name,
                    value: self.value.clone().unwrap_or_default(),
                    domain: format!("{dot}{}", site.host_str().unwrap_or_default()),
                    path: "/".into(),
                    expires: self.max_age.map_or(-1.0, |age| now + f64::from(age)),
                    http_only: self.http_only,
                    secure: self.domain.is_none() && site.scheme() == "https",
                    same_site: "Lax".into(),
                    partition_key: json!(null),
                };
                page.set_cookies(std::slice::from_ref(&cookie)).await?;
                Ok(Reply::said(format!("set {} for {}", quoted(&cookie.name, 200), inner(&cookie.domain))))
            }
            Action::Save => {
                let (path, state) = (call.path(Path::new(&name))?, page.storage_state().await?);
                Folders::write_private(&path, format!("{:#}\n", json!(state)).as_bytes())?;
                let what = format!(
                    "{} and the storage of {}",
                    counted(state.cookies.len(), "cookie"),
                    counted(state.origins.len(), "origin")
                );
                Ok(Reply::said(format!("saved {what} to {}", inner(&path.to_string_lossy())))
                    .with(json!({"path": path.to_string_lossy()})))
            }
            Action::Load => {
                let text = call.read(Path::new(&name))?;
                let unreadable = |error: serde_json::Error| {
                    let message = format!(
                        "{} is not in the storageState format, at line {}; nothing was loaded",
                        inner(&name),
                        error.line()
                    );
                    Error::new(Code::BadValue, message)
                        .hint("`cookies save FILE` writes that format, and so does Playwright")
                };
                let mut state: tabwire_engine::StorageState =
                    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(unreadable)?;
                state.cookies.retain(|cookie| !cookie.has_expired());
                let done = format!(
                    "loaded {} and the storage of {}",
                    counted(state.cookies.len(), "cookie"),
                    counted(state.origins.len(), "origin")
                );
                page.load_storage_state(state).await.map(|()| Reply::said(done))
            }
        }
    }
}
