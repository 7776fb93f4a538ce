use crate::prelude::*;
use crate::registry::tabs::list::listing;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tabwire_engine::Running;

/// Say whether the browser is running, and list the session's tabs
#[derive(Args)]
pub struct Status {}

fn not_running() -> Reply {
    Reply::said("not running").with(json!({"alive": false, "pid": null, "process": null, "tabs": []}))
}

fn resident_kilobytes(pids: impl Iterator<Item = u32>) -> Option<u64> {
    let (mut system, pids) = (System::new().ok()?, pids.map(Pid::from_u32).collect::<Vec<_>>());
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&pids), false, memory);
    Some(system.processes().values().map(|process| process.memory() / 1024).sum())
}

pub fn summary(call: &Call, running: &Running) -> String {
    let options = &running.options;
    let whose = options
        .cdp
        .clone()
        .or(options.grid.as_deref().map(crate::history::without_login))
        .or(options.user_data_dir.as_ref().map(|folder| folder.display().to_string()));
    format!(
        "{}, {}, pid {}",
        options.mode(),
        inner(&whose.unwrap_or_else(|| format!("profile {}", call.engine.folders.name))),
        std::process::id()
    )
}

pub fn fields(call: &Call, running: &Running) -> serde_json::Value {
    let options = &running.options;
    json!({
        "pid": std::process::id(), "browser_pid": running.pid, "port": options.debug_port, "mode": options.mode(),
        "profile": options.profile_kind(), "profile_name": call.engine.folders.name,
        "no_sandbox": options.no_sandbox == Some(true), "cdp": options.cdp,
    })
}

impl Command for Status {
    const EXAMPLE: &str = "status";
    const POLICY: Policy = Policy { offline: Some(not_running), ..Policy::ASIDE };

    async fn run(self, call: &Call) -> Result<Reply> {
        let Some(running) = call.engine.running() else { return Ok(not_running()) };
        let tabs = match call.session() {
            Ok(session) => session.list_tabs().await,
            Err(_) => Vec::new(),
        };
        let uptime = running.uptime.as_secs();
        let health = if running.alive {
            format!("running for {uptime} s")
        } else {
            "Chrome has ended, and the next command starts it again".into()
        };
        let rss = resident_kilobytes(running.pid.into_iter().chain([std::process::id()]));
        let reply = Reply { lead: format!("[{health}: {}]\n", summary(call, &running)), ..listing(&tabs) };
        Ok(reply
            .with(json!({"alive": running.alive, "process": {"uptime_s": uptime, "rss_kb": rss}}))
            .with(fields(call, &running)))
    }
}
