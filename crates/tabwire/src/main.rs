//! The binary: a thin client, the daemon that it starts, and the MCP server.

// Rust's own start-up reads the process's memory map, only to name a stack overflow. That is a twentieth of a short call.
#![no_main]

mod cli;
mod client;
mod daemon;
mod live;
mod mcp;
mod spelling;
mod wire;

use std::ffi::{c_char, c_int};

#[unsafe(no_mangle)]
unsafe extern "C" fn main(count: c_int, words: *const *const c_char) -> c_int {
    // SAFETY: these are the arguments that the system gives to `main`.
    cli::main(unsafe { tabwire_engine::platform::begin_process(count, words) }).into()
}
