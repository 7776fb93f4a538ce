//! How the browser is to be started. What a caller leaves out contradicts nothing.

use crate::access::hosts::Hosts;
use crate::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub headed: Option<bool>,
    /// The user's own Chrome profile, and not tabwire's.
    pub user_profile: Option<bool>,
    pub user_data_dir: Option<PathBuf>,
    pub profile_directory: Option<String>,
    pub no_sandbox: Option<bool>,
    pub debug_port: Option<u16>,
    /// The address of a running Chrome to attach to.
    pub cdp: Option<String>,
    /// The only hosts that Chrome may reach.
    pub allow: Option<Hosts>,
    /// The address of a Selenium Grid to borrow a browser from.
    pub grid: Option<String>,
    pub proxy: Option<String>,
    /// A PEM file whose certificates are trusted.
    pub trusted: Option<PathBuf>,
    pub executable: Option<PathBuf>,
}

impl Options {
    pub fn mode(&self) -> &'static str {
        match (self.cdp.as_ref().or(self.grid.as_ref()), self.headed) {
            (Some(_), _) => "attached",
            (_, Some(true)) => "headed",
            _ => "headless",
        }
    }

    pub fn profile_kind(&self) -> &'static str {
        if self.user_profile == Some(true) { "user" } else { "skill" }
    }

    pub(crate) fn profile_name(&self) -> &str {
        self.profile_directory.as_deref().unwrap_or("Default")
    }

    /// Fails for options that cannot hold together.
    pub(crate) fn check(&self) -> Result<()> {
        let restricts = self.allow.is_some() || self.proxy.is_some() || self.trusted.is_some();
        let why = match (self.cdp.is_some(), self.grid.is_some()) {
            (true, true) => "--cdp and --grid each name the browser",
            (true, _) | (_, true) if restricts => {
                "--allow, --proxy and --trust-cert cannot be set on a browser that is attached"
            }
            _ if self.allow.is_some() && self.proxy.is_some() => "--allow cannot hold back what goes through a --proxy",
            _ => return Ok(()),
        };
        Err(Error::new(Code::Usage, why).hint("leave one of them out"))
    }

    pub(crate) fn proxy_login(&self) -> Option<[String; 2]> {
        let proxy = url::Url::parse(self.proxy.as_ref()?).ok().filter(|proxy| !proxy.username().is_empty())?;
        let decoded = |part: &str| {
            url::form_urlencoded::parse(format!("={}", part.replace('+', "%2B").replace('&', "%26")).as_bytes())
                .map(|(_, text)| text)
                .collect()
        };
        Some([decoded(proxy.username()), decoded(proxy.password().unwrap_or_default())])
    }

    /// Carries on where a killed daemon left off: a command that leaves an option out must not find
    /// itself on other logins, or free of the hosts that it was kept to.
    pub(crate) fn inherit(&mut self, killed: Self) {
        if self.cdp.is_none() && self.grid.is_none() && self.allow.is_none() && self.proxy.is_none() {
            (self.allow, self.proxy) = (killed.allow, killed.proxy);
        }
        if (Self { executable: None, no_sandbox: None, ..self.clone() }) == Self::default() {
            (self.cdp, self.grid) = (killed.cdp, killed.grid);
        }
        if self.user_profile.is_none() {
            (self.user_profile, self.user_data_dir, self.profile_directory) =
                (killed.user_profile, killed.user_data_dir, killed.profile_directory);
        }
    }

    /// Fails if `asked` contradicts these, the options of the running browser.
    pub fn admit(&self, asked: &Self) -> Result<()> {
        fn differs<T: PartialEq>(asked: &Option<T>, running: &Option<T>) -> bool {
            asked.is_some() && asked != running
        }
        if differs(&asked.executable, &self.executable) && self.cdp.is_none() {
            super::find_chrome(asked.executable.as_deref())?;
        }
        let flips = |asked: Option<bool>, running: Option<bool>| differs(&asked, &running.or(Some(false)));
        let how = if differs(&asked.cdp, &self.cdp) {
            self.cdp.as_ref().map_or("with a Chrome of its own".into(), |url| format!("attached to {url}"))
        } else if differs(&asked.grid, &self.grid)
            || differs(&asked.proxy, &self.proxy)
            || differs(&asked.trusted, &self.trusted)
        {
            "with another --grid, --proxy or --trust-cert, or with none".into()
        } else if differs(&asked.allow, &self.allow) {
            self.allow.as_ref().map_or("with every host allowed".into(), |hosts| format!("with --allow {hosts}"))
        } else if self.cdp.is_some() {
            return Ok(());
        } else if flips(asked.headed, self.headed) {
            format!("in {} mode", self.mode())
        } else if flips(asked.user_profile, self.user_profile)
            || differs(&asked.user_data_dir, &self.user_data_dir)
            || differs(&asked.profile_directory, &self.profile_directory)
        {
            let folder = self.user_data_dir.iter().map(|folder| format!(" in {}", folder.display()));
            let directory = self.profile_directory.iter().map(|name| format!(" ({name})"));
            format!("with the {} profile{}", self.profile_kind(), folder.chain(directory).collect::<String>())
        } else if flips(asked.no_sandbox, self.no_sandbox) {
            format!("with Chrome sandbox {}", if self.no_sandbox == Some(true) { "disabled" } else { "enabled" })
        } else if differs(&asked.debug_port, &self.debug_port) {
            self.debug_port.map_or("with no debugging port".into(), |port| format!("with debugging port {port}"))
        } else {
            return Ok(());
        };
        Err(Error::new(Code::Conflict, format!("daemon is already running {how}")))
    }
}
