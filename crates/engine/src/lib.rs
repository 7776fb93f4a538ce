//! Chrome's life, its tabs and frames, refs, snapshots, input and settling.
//!
//! Everything here runs on one thread, inside a tokio `LocalSet`. [`Engine`] owns the browser and its
//! [`Session`]s, and hands a command a [`Page`]: one tab, and the deadline that every wait races.

mod access;
pub mod act;
pub mod chrome;
mod engine;
mod error;
mod folders;
mod go;
mod page;
pub mod platform;
mod see;
mod session;
mod tab;
pub mod view;

pub use access::address::{is_loopback, parse_address};
pub use access::files::Files;
pub use access::secrets::{Secret, Secrets};
pub use engine::{Engine, Running};
pub use error::{Code, Error, Result};
pub use folders::Folders;
pub use go::wait::{Condition, Presence};
pub use page::{Limits, Page};
pub use see::find::Findings;
pub use see::look::Facts;
pub use see::report::{Body, Report};
pub use see::screenshot::{Picture, Region, Shot};
pub use see::snapshot::{Entry, Snapshot, SnapshotOptions};
pub use see::target::Target;
pub use session::console::Message;
pub use session::emulation::{DEVICES, Emulation};
pub use session::history::History;
pub use session::intercept::{Mock, Route, Rules, is_like};
pub use session::logins::{Cookie, StorageState, Stored};
pub use session::logs::{Listed, Span};
pub use session::network::Exchange;
pub use session::notices::Notice;
pub use session::remote::{Gesture, Handoff};
pub use session::shaders::Shaders;
pub use session::tabs::TabInfo;
pub use session::{Kind, Logins, Session};
pub use tab::Dialog;
