use crate::Globals;
use crate::prelude::*;
use tabwire_engine::chrome::{Options, find_chrome};
use tabwire_engine::{Engine, Folders, Kind, platform};

/// Check Chrome, the sandbox, the display, the folders and the daemon, and say how to mend each
#[derive(Args)]
pub struct Doctor {}

/// Starts Chrome for real, on a throwaway profile.
fn try_chrome(asked: &Options) -> Result<String> {
    let failed = |error| Error::file("create a folder in", &std::env::temp_dir(), &error);
    let scratch = tempfile::tempdir().map_err(failed)?;
    let engine = Engine::new(Folders { name: "doctor".into(), root: scratch.path().into() });
    let options = Options { executable: asked.executable.clone(), no_sandbox: asked.no_sandbox, ..Options::default() };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    tokio::task::LocalSet::new().block_on(&runtime, async {
        let opened =
            async { engine.open_tabs(&engine.session("doctor", &Kind::default(), &options).await?).await }.await;
        let running = engine.running();
        engine.end_all().await;
        opened?;
        Ok(running.map_or(String::new(), |running| match running.options.no_sandbox {
            Some(true) => format!(
                "{} starts, with the sandbox off{}",
                running.product,
                if platform::is_root() { ", as root must" } else { "" }
            ),
            _ => format!("{} starts, with the sandbox on", running.product),
        }))
    })
}

fn check_display(globals: &Globals) -> Result<String> {
    match (platform::has_display(), globals.browser.headed) {
        (true, _) => Ok("there is one, for --headed".into()),
        (false, Some(true)) => {
            Err(Error::new(Code::LaunchFailed, "there is none").hint("leave out --headed, or run under Xvfb"))
        }
        (false, _) => Ok("there is none, which only --headed needs".into()),
    }
}

fn check_folder(folders: &Folders) -> Result<String> {
    let existing = folders.root.ancestors().find(|folder| folder.exists()).unwrap_or(&folders.root);
    let probe =
        tempfile::tempfile_in(existing).and_then(|mut file| std::io::Write::write_all(&mut file, &vec![0; 4 << 20]));
    probe.map_err(|error| Error::file("write in", existing, &error))?;
    Ok(format!("{} can be written", folders.root.display()))
}

fn check_daemon(folders: &Folders) -> Result<String> {
    if !folders.root.is_dir() || folders.try_lock()?.is_some() {
        return Ok("not running; the first page command starts it".into());
    }
    let silent = |error| {
        Error::new(Code::Daemon, format!("it holds the lock, but has no socket: {error}"))
            .hint(format!("end the process whose command line is: tabwire --daemon {}", folders.name))
    };
    platform::connect(&folders.root).map(|_| "running".into()).map_err(silent)
}

impl LocalCommand for Doctor {
    const EXAMPLE: &str = "doctor";

    fn run(self, globals: &Globals) -> Result<Reply> {
        let folders = globals.folders()?;
        let found = find_chrome(globals.browser.executable.as_deref());
        let mut checks = vec![("chrome", found.clone().map(|path| path.display().to_string()))];
        checks.extend(found.is_ok().then(|| ("sandbox", try_chrome(&globals.browser))));
        checks.extend([
            ("display", check_display(globals)),
            ("folders", check_folder(&folders)),
            ("daemon", check_daemon(&folders)),
        ]);
        let line = |(name, result): &(&str, Result<String>)| match result {
            Ok(finding) => format!("ok    {name}: {finding}\n"),
            Err(error) => format!("FAIL  {name}: {error}\n      {}\n", error.hint),
        };
        let object = |(name, result): &(&str, Result<String>)| match result {
            Ok(finding) => json!({"name": name, "ok": true, "finding": finding}),
            Err(error) => json!({"name": name, "ok": false, "finding": error.message, "hint": error.hint}),
        };
        let failure = checks.iter().find_map(|(_, result)| result.clone().err());
        Ok(Reply { failure, ..Reply::lines(checks.iter().map(line).collect()) }
            .with(json!({"checks": checks.iter().map(object).collect::<Vec<_>>()})))
    }
}
