//! Chrome's life, its tabs and frames, refs, snapshots, input and settling.
//!
//! Everything here runs on one thread, inside a tokio `LocalSet`. [`Engine`] owns the browser and its
//! [`Session`]s, and hands a command a [`Page`]: one tab, and the deadline that every wait races.

pub mod act;
mod address;
pub mod chrome;
mod document;
mod emulation;
mod engine;
mod error;
mod eval;
mod events;
mod files;
mod find;
mod folders;
mod history;
mod hosts;
mod intercept;
mod labels;
mod locate;
mod logins;
mod logs;
mod look;
mod navigate;
mod notices;
mod page;
pub mod platform;
mod reading;
mod refs;
mod remote;
mod report;
mod requests;
mod screenshot;
mod secrets;
mod session;
mod settle;
mod shaders;
mod sight;
mod tab;
mod target;
pub mod view;
mod wait;

pub use address::{is_loopback, parse_address};
pub use emulation::{DEVICES, Emulation};
pub use engine::{Engine, Running};
pub use error::{Code, Error, Result};
pub use files::Files;
pub use find::Findings;
pub use folders::Folders;
pub use history::History;
pub use intercept::{Mock, Route, Rules, is_like};
pub use logins::{Cookie, StorageState, Stored};
pub use logs::{Exchange, Message};
pub use look::Facts;
pub use notices::Notice;
pub use page::{Limits, Page};
pub use remote::{Gesture, Handoff};
pub use report::{Body, Entry, Report, Snapshot, SnapshotOptions};
pub use screenshot::{Picture, Region, Shot};
pub use secrets::{Secret, Secrets};
pub use session::{Kind, Logins, Session, TabInfo};
pub use shaders::Shaders;
pub use tab::Dialog;
pub use target::Target;
pub use wait::{Condition, Presence};
