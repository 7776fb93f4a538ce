//! The MCP server. A tool call becomes a command line for the daemon, so no command's logic is here.

mod arguments;
mod http;
mod line;
mod server;
mod sessions;
mod tools;

use clap::{ArgMatches, FromArgMatches};
use rmcp::ServiceExt;
use server::Server;
use sessions::Sessions;
use std::{env, path::Path, sync::Arc, time::Duration};
use tabwire_commands::{Caller, Globals, Mcp};
use tabwire_engine::{Code, Error, Files, Result};

/// How long calls may go on once the client has closed its end.
const LAST_REPLIES: Duration = Duration::from_secs(1);

pub fn serve(matches: &ArgMatches, globals: Globals) -> Result<()> {
    let options = Mcp::from_arg_matches(matches).map_err(|error| Error::new(Code::Usage, error.to_string()))?;
    if globals.session.is_some() && env::var_os("TABWIRE_SESSION").is_none() {
        return Err(Error::new(Code::Usage, "each MCP client has a session of its own")
            .hint("leave out --session; --isolated keeps it from the profile's logins"));
    }
    let files = allowed_files(&options)?;
    let folder = if let Files::Under(folder) = &files { folder.clone() } else { "/".into() };
    let globals = Globals { share_logins: !options.http && !options.isolated, ..globals };
    let idle = options.http.then(|| Duration::from_secs(options.idle.into()));
    let server = Server { sessions: Arc::new(Sessions::new(Caller::new(globals, folder, files)?, idle)?) };

    let failed = |error: &dyn std::fmt::Display| {
        Error::new(Code::Protocol, format!("the MCP server stopped: {error}")).hint("`help mcp` says how to run it")
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| failed(&error))?;
    let served = runtime.block_on(async {
        if options.http {
            return http::serve(server, options.port).await;
        }
        let (requests, mut feed) = tokio::io::duplex(1 << 16);
        let serving = async {
            let running = server.serve((requests, tokio::io::stdout())).await.map_err(|error| failed(&error))?;
            running.waiting().await.map(drop).map_err(|error| failed(&error))
        };
        let client_gone = async {
            let _ = tokio::io::copy(&mut tokio::io::stdin(), &mut feed).await;
            let _ = tokio::io::AsyncWriteExt::shutdown(&mut feed).await;
            tokio::time::sleep(LAST_REPLIES).await;
        };
        tokio::select! { served = serving => served, () = client_gone => Ok(()) }
    });
    // Calls that are still waiting end with the process, and so do the sessions.
    runtime.shutdown_background();
    served
}

fn allowed_files(options: &Mcp) -> Result<Files> {
    let real = |folder: &Path| folder.canonicalize().map_err(|error| Error::file("use", folder, &error));
    if let Some(folder) = &options.files {
        return real(folder).map(Files::Under);
    }
    // A folder that holds the home folder would give away all that the home folder would.
    let home = env::home_dir().and_then(|home| real(&home).ok());
    let working = real(Path::new("."))
        .ok()
        .filter(|folder| folder.parent().is_some() && !home.is_some_and(|home| home.starts_with(folder)));
    Ok(working.filter(|_| !options.http).map_or(Files::None, Files::Under))
}
