//! Each command's arguments, policy and reply, once. A command is one file and one line of [`registry`].
//!
//! Words become an [`Invocation`], which runs against the engine as a [`Call`] and gives a [`Reply`].

pub mod aliases;
mod call;
mod files;
mod globals;
pub mod help;
mod history;
mod invocation;
mod policy;
mod present;
pub mod registry;
mod reply;
mod script;
mod spec;
mod traffic;
mod words;

pub use call::{Call, Caller, LiveView, Viewer};
pub use globals::Globals;
pub use invocation::Invocation;
pub use policy::{Group, Policy};
pub use registry::setup::mcp::Mcp;
pub use reply::{Answer, Format, Reply, Speller};
pub use spec::{Body, Spec};
pub use words::matches;

/// What a command's file needs.
mod prelude {
    pub(crate) use crate::spec::{Command, LocalCommand};
    pub(crate) use crate::{Call, Policy, Reply};
    pub(crate) use clap::Args;
    pub(crate) use serde_json::json;
    pub(crate) use tabwire_engine::view::escape::{inner, quoted};
    pub(crate) use tabwire_engine::{Code, Error, Result, Target};
}
