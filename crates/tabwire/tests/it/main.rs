//! Tests of the built binary, against real Chromium and pages served on loopback.

mod actions;
mod attach;
mod command_line;
mod daemon;
mod debugging;
mod docs;
mod emulation;
mod endurance;
mod frames;
mod grid;
mod installing;
mod live;
mod logins;
mod mcp;
mod oracle;
mod protocol;
mod reading;
mod refs;
mod refusals;
mod replies;
mod safety;
mod scripts;
mod sessions;
mod sight;
mod support;
mod widgets;
