//! The part of the Chrome DevTools Protocol that tabwire speaks, over a pipe or a WebSocket.
//!
//! A call is sent when it is made, not when it is awaited, so calls pipeline by default.
//! Events reach their handler in wire order, before any later reply is delivered.

#[macro_use]
mod declare;
pub mod calls;
mod connection;
pub mod events;
mod transport;
pub mod types;

pub use connection::{Connection, Error, Link};
pub use declare::{Call, Shape};
