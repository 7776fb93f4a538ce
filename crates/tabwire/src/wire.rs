//! What passes over the daemon's socket: one line of JSON each way, on a connection for each command.
//!
//! A caller that hangs up cancels its command.

use serde::{Deserialize, Serialize};
use tabwire_commands::{Answer, Caller, Format};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const LONGEST_REQUEST: usize = 32 << 20;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub version: String,
    /// The command and its own arguments.
    pub words: Vec<String>,
    pub caller: Caller,
    pub format: Format,
    /// The connection stays open after the reply, and the session ends when it closes. If the session
    /// is stopped first, the daemon sends a blank line.
    pub lease: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Response {
    Answer(Answer),
    /// The daemon is leaving, and has not run the command.
    Again,
}

impl Request {
    pub fn new(words: Vec<String>, caller: Caller, format: Format) -> Self {
        Self { version: VERSION.into(), words, caller, format, lease: false }
    }
}

pub fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).unwrap_or_default();
    line.push(b'\n');
    line
}
