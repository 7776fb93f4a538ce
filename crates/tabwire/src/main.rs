//! The binary: a thin client, the daemon that it starts, and the MCP server.

mod cli;
mod client;
mod daemon;
mod live;
mod mcp;
mod spelling;
mod wire;

fn main() -> std::process::ExitCode {
    cli::main()
}
