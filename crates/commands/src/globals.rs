//! The options that may stand before or after any command.
//!
//! They are read by hand, from one table, because the client must find them without building a parser.

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use tabwire_engine::chrome::Options;
use tabwire_engine::{Code, Error, Folders, Result};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Globals {
    pub json: bool,
    pub help: bool,
    pub session: Option<String>,
    pub share_logins: bool,
    pub profile: Option<String>,
    /// In seconds.
    pub timeout: Option<f64>,
    pub browser: Options,
    pub secrets_file: Option<PathBuf>,
    /// Each `NAME` or `NAME@HOSTS`.
    pub secret_variables: Vec<String>,
}

pub struct Global {
    pub name: &'static str,
    /// The name of its value, if it takes one.
    pub value: &'static str,
    /// The environment variable that stands for it.
    pub variable: &'static str,
    pub about: &'static str,
    set: fn(&mut Globals, &str) -> Result<()>,
}

const fn global(
    name: &'static str,
    value: &'static str,
    variable: &'static str,
    about: &'static str,
    set: fn(&mut Globals, &str) -> Result<()>,
) -> Global {
    Global { name, value, variable, about, set }
}

fn put<T>(field: &mut T, value: T) -> Result<()> {
    *field = value;
    Ok(())
}

fn usage(message: String) -> Error {
    Error::new(Code::Usage, message)
}

fn seconds(text: &str) -> Result<f64> {
    let seconds = text.trim().trim_end_matches('s').parse().ok().filter(|seconds| (0.0..=86_400.0).contains(seconds));
    seconds.ok_or_else(|| usage(format!("--timeout takes 0 to 86400 seconds, not {text:?}")))
}

fn port(text: &str) -> Result<u16> {
    text.trim()
        .parse()
        .ok()
        .filter(|port| *port > 0)
        .ok_or_else(|| usage(format!("--debug-port takes a port number, not {text:?}")))
}

/// A port alone is on this machine, and an address needs no scheme.
fn endpoint(text: &str) -> String {
    match text.trim().trim_end_matches('/') {
        port if port.chars().all(|char| char.is_ascii_digit()) => format!("http://127.0.0.1:{port}"),
        url if url.contains("://") => url.into(),
        host => format!("http://{host}"),
    }
}

pub const GLOBALS: &[Global] = &[
    global("--json", "", "TABWIRE_JSON=1", "Print one JSON object", |all, _| put(&mut all.json, true)),
    global("--timeout", "SECONDS", "", "How long to wait: 10 for an action's target, 30 otherwise", |all, text| {
        put(&mut all.timeout, Some(seconds(text)?))
    }),
    global(
        "--session",
        "NAME",
        "TABWIRE_SESSION",
        "Work in a throwaway session with its own tabs and cookies",
        |all, name| put(&mut all.session, Some(Folders::checked_name("session", name)?)),
    ),
    global("--share-logins", "", "", "Give that session the profile's logins", |all, _| {
        put(&mut all.share_logins, true)
    }),
    global("--profile", "NAME", "TABWIRE_PROFILE", "Use another folder of logins, with its own Chrome", |all, name| {
        put(&mut all.profile, Some(Folders::checked_name("profile", name)?))
    }),
    global("--headless", "", "NODRIVER_SKILL_MODE=headless", "Show no window (the default)", |all, _| {
        put(&mut all.browser.headed, Some(false))
    }),
    global("--headed", "", "NODRIVER_SKILL_MODE=headed", "Show Chrome's window", |all, _| {
        put(&mut all.browser.headed, Some(true))
    }),
    global(
        "--skill-profile",
        "",
        "NODRIVER_SKILL_PROFILE=skill",
        "Use tabwire's own profile (the default)",
        |all, _| {
            all.browser = Options {
                user_profile: Some(false),
                user_data_dir: None,
                profile_directory: None,
                ..all.browser.clone()
            };
            Ok(())
        },
    ),
    global("--user-profile", "", "NODRIVER_SKILL_PROFILE=user", "Use the logins of your own Chrome", |all, _| {
        put(&mut all.browser.user_profile, Some(true))
    }),
    global(
        "--user-data-dir",
        "PATH",
        "NODRIVER_CHROME_USER_DATA_DIR",
        "Use this Chrome data folder; implies --user-profile",
        |all, path| {
            all.browser.user_profile = Some(true);
            put(
                &mut all.browser.user_data_dir,
                Some(std::path::absolute(path).map_err(|error| Error::file("use", Path::new(path), &error))?),
            )
        },
    ),
    global(
        "--profile-directory",
        "NAME",
        "NODRIVER_CHROME_PROFILE_DIRECTORY",
        "A profile in that folder, as \"Profile 1\"; implies --user-profile",
        |all, name| {
            all.browser.user_profile = Some(true);
            put(&mut all.browser.profile_directory, Some(name.into()))
        },
    ),
    global(
        "--no-sandbox",
        "",
        "NODRIVER_CHROME_NO_SANDBOX=1",
        "Turn Chrome's sandbox off, where it cannot start",
        |all, _| put(&mut all.browser.no_sandbox, Some(true)),
    ),
    global(
        "--debug-port",
        "N",
        "NODRIVER_SKILL_PORT",
        "Open Chrome's debugging port, which any local user can reach",
        |all, text| put(&mut all.browser.debug_port, Some(port(text)?)),
    ),
    global("--cdp", "URL", "CDP_URL", "Attach to a running Chrome, by its http:// or ws:// address", |all, url| {
        put(&mut all.browser.cdp, Some(endpoint(url)))
    }),
    global("--grid", "URL", "TABWIRE_GRID", "Borrow a Chrome from a Selenium Grid, until stop", |all, url| {
        put(&mut all.browser.grid, Some(endpoint(url)))
    }),
    global(
        "--proxy",
        "URL",
        "TABWIRE_PROXY",
        "An http or socks5 proxy, as http://user:password@host:port",
        |all, url| {
            url::Url::parse(&endpoint(url))
                .ok()
                .filter(url::Url::has_host)
                .ok_or_else(|| usage("--proxy takes an address, as http://host:3128".into()))?;
            put(&mut all.browser.proxy, Some(endpoint(url)))
        },
    ),
    global("--trust-cert", "FILE", "", "Trust the certificates in a PEM file, as a local server's", |all, file| {
        put(
            &mut all.browser.trusted,
            Some(std::path::absolute(file).map_err(|error| Error::file("use", Path::new(file), &error))?),
        )
    }),
    global(
        "--allow",
        "HOSTS",
        "TABWIRE_ALLOW",
        "Let Chrome reach only these hosts, as example.com,*.example.org",
        |all, hosts| put(&mut all.browser.allow, Some(hosts.parse()?)),
    ),
    global(
        "--secrets",
        "FILE",
        "TABWIRE_SECRETS",
        "NAME=value lines. An agent fills one in as secret:NAME, and never sees it",
        |all, file| put(&mut all.secrets_file, Some(file.into())),
    ),
    global(
        "--secret",
        "NAME[@HOSTS]",
        "",
        "The same for an environment variable, on these hosts only",
        |all, label| {
            all.secret_variables.push(label.into());
            Ok(())
        },
    ),
    global("--help", "", "", "Explain the command", |all, _| put(&mut all.help, true)),
];

impl Globals {
    /// What the environment asks for.
    pub fn from_environment(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let variable = |name: &str| variable(name).filter(|value| !value.trim().is_empty());
        let mut globals = Self::default();
        for option in GLOBALS.iter().filter(|option| !option.variable.is_empty()) {
            let name = option.variable.split('=').next().unwrap_or_default();
            let Some(value) = variable(name) else { continue };
            let word = match value.trim().to_lowercase().as_str() {
                "true" | "yes" | "on" => "1".into(),
                "false" | "no" | "off" => "0".into(),
                word => word.to_owned(),
            };
            let setting = format!("{name}={word}");
            let known = |setting: &str| GLOBALS.iter().any(|option| option.variable == setting);
            if option.variable == name || option.variable == setting {
                (option.set)(&mut globals, &value).map_err(|error| usage(format!("{name}: {error}")))?;
            } else if !(known(&setting) || word == "0" && known(&format!("{name}=1"))) {
                return Err(usage(format!("{name} cannot be {value:?}")).hint("`help` lists its values"));
            }
        }
        let chosen = variable("CHROMIUM_PATH").or_else(|| variable("CHROME_PATH")).map(PathBuf::from);
        globals.browser.executable = chosen
            .map(|path| if path.components().count() > 1 { std::path::absolute(&path).unwrap_or(path) } else { path });
        Ok(globals)
    }

    /// Takes the global options out of `words`, and returns the rest.
    pub fn extract(&mut self, words: impl IntoIterator<Item = String>) -> Result<Vec<String>> {
        let (mut words, mut rest) = (words.into_iter(), Vec::new());
        while let Some(word) = words.next() {
            let (name, attached) =
                word.split_once('=').map_or((&*word, None), |(name, value)| (name, Some(value.to_owned())));
            match GLOBALS.iter().find(|option| option.name == name) {
                Some(option) if option.value.is_empty() && attached.is_some() => {
                    return Err(usage(format!("{name} takes no value")));
                }
                Some(option) if option.value.is_empty() => (option.set)(self, "")?,
                Some(option) => {
                    let value = attached
                        .or_else(|| words.next())
                        .ok_or_else(|| usage(format!("{name} needs its {}", option.value)))?;
                    (option.set)(self, &value)?;
                }
                None if word == "-h" && rest.len() < 2 => self.help = true,
                None if word == "--" => rest.extend([word].into_iter().chain(words.by_ref())),
                None => rest.push(word),
            }
        }
        Ok(rest)
    }

    pub fn session_name(&self) -> &str {
        self.session.as_deref().unwrap_or("default")
    }

    pub fn folders(&self) -> Result<Folders> {
        Folders::of(self.profile.as_deref().unwrap_or("default"))
    }
}
