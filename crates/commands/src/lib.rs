//! Each command's arguments, policy and reply, once. A command is one file and one line of [`registry`].
//!
//! Words become an [`Invocation`], which runs against the engine as a [`Call`] and gives a [`Reply`].

mod call;
mod globals;
pub mod help;
mod history;
mod invocation;
mod present;
pub mod registry;
mod reply;
mod script;
mod traffic;

pub use call::{Call, Caller, LiveView, Viewer};
pub use globals::Globals;
pub use invocation::{Invocation, matches};
pub use registry::{Body, Group, Spec, setup::mcp::Mcp};
pub use reply::{Answer, Format, Reply, Speller};

/// What a command's file needs.
mod prelude {
    pub(crate) use crate::registry::{Command, LocalCommand, Policy};
    pub(crate) use crate::{Call, Reply};
    pub(crate) use clap::Args;
    pub(crate) use serde_json::json;
    pub(crate) use tabwire_engine::view::escape::{inner, quoted};
    pub(crate) use tabwire_engine::{Code, Error, Result, Target};
}
