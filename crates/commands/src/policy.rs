//! What each command may do, as data.

use crate::Reply;

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Browser,
    Go,
    See,
    Act,
    Tabs,
    Setting,
    Flows,
    Setup,
}

impl Group {
    pub fn title(self) -> &'static str {
        ["Browser", "Go", "See", "Act", "Tabs", "Setting", "Flows", "Set-up"][self as usize]
    }

    /// Whether its commands keep to one session, so that a script or an MCP client may use them.
    pub fn is_scriptable(self) -> bool {
        !matches!(self, Self::Browser | Self::Setup)
    }
}

/// What a command may do. [`crate::Invocation`] enforces it.
#[derive(Clone, Copy)]
pub struct Policy {
    /// It waits for the session's earlier commands. One that does not answers while a page hangs.
    pub takes_turn: bool,
    /// It leaves the page, so a crashed one is not loaded again first.
    pub leaves: bool,
    /// `--timeout` is how long it waits for something, and not how long it may take.
    pub waits: bool,
    /// Its reply carries all pending notices. A read passes on only the urgent ones.
    pub tells: bool,
    /// It is a step of a flow, and goes into the history.
    pub recorded: bool,
    /// An argument of `-` stands for standard input.
    pub reads_stdin: bool,
    /// Its reply when no daemon runs. A command that has one never starts a daemon or a session.
    pub offline: Option<fn() -> Reply>,
}

impl Policy {
    pub const READ: Self = Self {
        takes_turn: true,
        leaves: false,
        waits: false,
        tells: false,
        recorded: false,
        reads_stdin: false,
        offline: None,
    };
    pub const TELL: Self = Self { tells: true, ..Self::READ };
    pub const GO: Self = Self { recorded: true, ..Self::TELL };
    pub const ACT: Self = Self { waits: true, ..Self::GO };
    pub const ASIDE: Self = Self { takes_turn: false, ..Self::READ };
}
