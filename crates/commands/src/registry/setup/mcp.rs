use clap::Args;
use std::path::PathBuf;

/// Serve the Model Context Protocol, on stdio or over HTTP
#[derive(Args, Clone)]
pub struct Mcp {
    /// Serve Streamable HTTP on loopback. The bearer token is TABWIRE_MCP_TOKEN, or else made up and printed
    #[arg(long)]
    pub http: bool,
    /// The port for that; 0 for any free one
    #[arg(long, value_name = "N", default_value_t = 8931, requires = "http")]
    pub port: u16,
    /// End an HTTP session that has been idle this long
    #[arg(long, value_name = "SECONDS", default_value_t = 1800, requires = "http", value_parser = clap::value_parser!(u32).range(1..))]
    pub idle: u32,
    /// Keep the client from the profile's logins, as HTTP always does
    #[arg(long)]
    pub isolated: bool,
    /// The only folder whose files a client may reach. On stdio the working folder, unless that is home or root
    #[arg(long, value_name = "DIR")]
    pub files: Option<PathBuf>,
}
