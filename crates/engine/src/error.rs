//! Failures, each with a stable code and a hint.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Usage,
    BadTarget,
    BadValue,
    BadUrl,
    UnknownRef,
    StaleRef,
    NotFound,
    Ambiguous,
    NotVisible,
    Disabled,
    ReadOnly,
    Unstable,
    Covered,
    NotFocused,
    WrongElement,
    NoOption,
    NotHeld,
    NotDelivered,
    NavigationFailed,
    /// The document went away under a call. Callers look again.
    Navigated,
    ScriptError,
    Timeout,
    DialogOpen,
    NoDialog,
    NoSuchTab,
    NoSession,
    TabClosed,
    Crashed,
    File,
    Forbidden,
    Limit,
    NoBrowser,
    LaunchFailed,
    Conflict,
    Daemon,
    Protocol,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    /// Page text in it is already escaped.
    pub message: String,
    /// What to try. Calls stand in backticks, for each interface to spell; no page text goes in.
    pub hint: Cow<'static, str>,
    /// Whether any input reached the page; `None` for what is not an action.
    pub sent: Option<bool>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: code.hint().into(), sent: None }
    }

    pub fn hint(self, hint: impl Into<Cow<'static, str>>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// Puts the element's description before a message that begins with a verb.
    pub(crate) fn about(self, subject: &str) -> Self {
        use Code::*;
        let of_element = [
            BadTarget,
            BadValue,
            NotVisible,
            Disabled,
            ReadOnly,
            Unstable,
            Covered,
            NotFocused,
            WrongElement,
            NoOption,
        ];
        if of_element.contains(&self.code) {
            Self { message: format!("{subject} {}", self.message), ..self }
        } else {
            self
        }
    }

    pub fn file(doing: &str, path: &std::path::Path, error: &std::io::Error) -> Self {
        let failure = Self::new(Code::File, format!("cannot {doing} {}: {error}", path.display()));
        match error.kind() {
            std::io::ErrorKind::StorageFull => failure.hint("free some disk space, then try again"),
            std::io::ErrorKind::InvalidData => failure.hint("save it as UTF-8"),
            _ => failure,
        }
    }
}

impl Code {
    fn hint(self) -> &'static str {
        match self {
            Self::Usage => "`help` lists the commands",
            Self::BadTarget => "a target is a ref (r1), a CSS selector, or role \"name\"",
            Self::BadValue => "give a value that the control takes",
            Self::BadUrl => "give an address such as example.com/page",
            Self::UnknownRef | Self::StaleRef => "`snapshot` gives the current refs",
            Self::NotFound | Self::WrongElement => "`snapshot` or `find TEXT` shows what the page has",
            Self::Ambiguous => "use one of these refs, or role \"name\" in \"row text\"",
            Self::NotVisible => "open or hover over what hides it; `snapshot` shows what is visible",
            Self::Disabled | Self::ReadOnly => "the page may need something else done first; see `snapshot`",
            Self::Unstable => "try again when it has come to rest",
            Self::Covered => "deal with the cover first; `snapshot` shows its controls",
            Self::NotFocused => "`click TARGET` on it first, or close what holds the focus",
            Self::NoOption => "choose one of its options",
            Self::NotHeld => "check what the control accepts; some take only `type TARGET TEXT` or `click TARGET`",
            Self::NotDelivered | Self::Navigated | Self::Crashed | Self::Protocol => {
                "see the page with `snapshot` before trying again"
            }
            Self::NavigationFailed => "check the address, and that its server is running",
            Self::ScriptError => "fix the script",
            Self::Timeout => "try again, or free a page that hangs with `reload` or `nav URL`",
            Self::DialogOpen => "answer it with `dialog accept` or `dialog dismiss`",
            Self::NoDialog => "a dialog drawn in the page is used like the rest of it; see `snapshot`",
            Self::NoSuchTab | Self::TabClosed => "`tabs` lists the open tabs",
            Self::NoSession => "`start` begins a new session",
            Self::File => "check the path and its permissions",
            Self::Forbidden => "ask the user to allow it",
            Self::Limit => "ask for less at a time",
            Self::NoBrowser => {
                "`install` fetches one; or install Chromium (apt install chromium), or set CHROMIUM_PATH to its executable"
            }
            Self::LaunchFailed | Self::Daemon => "`doctor` checks what is needed",
            Self::Conflict => "`stop --all`, then run it again; or use another --profile",
        }
    }
}

impl From<tabwire_cdp::Error> for Error {
    fn from(error: tabwire_cdp::Error) -> Self {
        const GONE: [&str; 7] = [
            "context",
            "navigated or closed",
            "find object",
            "No frame",
            "Session with given id",
            "Not attached",
            "collected",
        ];
        match &error {
            tabwire_cdp::Error::Refused(why) if !GONE.iter().any(|sign| why.contains(sign)) => {
                Self::new(Code::Protocol, format!("Chrome refused: {why}"))
            }
            tabwire_cdp::Error::Refused(_) | tabwire_cdp::Error::Closed => Self::navigated(),
            _ => Self::new(Code::Protocol, error.to_string()),
        }
    }
}

impl Error {
    pub(crate) fn navigated() -> Self {
        Self::new(Code::Navigated, "the page navigated away meanwhile")
    }
}
