//! A list of hosts, as `--allow` and a secret's sites give it.

use crate::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, fmt, str::FromStr};
use url::{Host, Url};

/// `example.com` is that host alone, and `*.example.com` is it and all below it. Ports do not count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hosts(BTreeSet<String>);

impl FromStr for Hosts {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = |word: &str| {
            Error::new(Code::Usage, format!("{word:?} is not a host")).hint("list hosts as example.com,*.example.org")
        };
        let mut hosts = BTreeSet::new();
        for word in text.split([',', ' ']).map(str::trim).filter(|word| !word.is_empty()) {
            let bare = word.split_once("://").map_or(word, |(_, rest)| rest);
            let url = Url::parse(&format!("http://{}", bare.trim_start_matches("*."))).map_err(|_| invalid(word))?;
            let is_plain = |name: &str| name.chars().all(|char| char.is_ascii_alphanumeric() || "-._".contains(char));
            let host = url
                .host()
                .filter(|host| !matches!(host, Host::Domain(name) if !is_plain(name)))
                .ok_or_else(|| invalid(word))?;
            hosts.extend(bare.starts_with("*.").then(|| format!("*.{host}")));
            hosts.insert(host.to_string());
        }
        if hosts.is_empty() { Err(invalid(text)) } else { Ok(Self(hosts)) }
    }
}

impl fmt::Display for Hosts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.iter().map(String::as_str).collect::<Vec<_>>().join(","))
    }
}

impl Hosts {
    /// An address with no host, such as `about:blank`, leads nowhere, and is allowed.
    pub fn allows(&self, url: &Url) -> bool {
        url.host_str().is_none_or(|host| {
            self.0.iter().any(|own| own == host || own.strip_prefix('*').is_some_and(|ending| host.ends_with(ending)))
        })
    }

    /// Flags under which Chrome can reach no other host, by any route: every connection begins with
    /// resolving a name or an address, unless it goes through a proxy or is WebRTC's own UDP.
    pub(crate) fn chrome_flags(&self) -> Vec<String> {
        let excluded: String =
            self.0.iter().map(|host| format!(", EXCLUDE {}", host.trim_matches(['[', ']']))).collect();
        let rest = [
            "--no-proxy-server",
            "--webrtc-ip-handling-policy=disable_non_proxied_udp",
            "--force-webrtc-ip-handling-policy",
        ];
        rest.into_iter().map(String::from).chain([format!("--host-resolver-rules=MAP * ~NOTFOUND{excluded}")]).collect()
    }
}
