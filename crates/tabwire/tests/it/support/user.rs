//! Runs the binary in a home folder of its own, and sees to it that no process outlives the test.

use super::{eventually, page};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

pub struct User {
    home: tempfile::TempDir,
    pub variables: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Reply {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().unwrap_or(-1),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// The ref of the first control in `text` that has `name` in it.
#[track_caller]
pub fn ref_of(text: &str, name: &str) -> String {
    let control = regex_lite::Regex::new(r"\[(r\d+) ((?:\\.|[^\]\\])*)\]").unwrap();
    let found = control.captures_iter(text).find(|parts| parts[2].contains(name));
    found.unwrap_or_else(|| panic!("no ref for {name:?} in:\n{text}"))[1].into()
}

/// Asserts that a text has some parts, and lacks those after `not`.
#[macro_export]
macro_rules! assert_has {
    ($text:expr $(, $part:expr)* $(; not $($absent:expr),+)?) => {{
        let text = $text.to_string();
        $(assert!(text.contains(&$part[..]), "{:?} is not in:\n{text}", $part);)*
        $($(assert!(!text.contains(&$absent[..]), "{:?} is in:\n{text}", $absent);)+)?
    }};
}

impl User {
    pub fn new() -> Self {
        let chrome = env::var("CHROMIUM_PATH").ok().map(|path| ("CHROMIUM_PATH", path));
        Self { home: tempfile::tempdir().unwrap(), variables: chrome.into_iter().collect() }
    }

    /// A user who is looking at this page.
    pub fn on(html: &str) -> Self {
        let user = Self::new();
        user.open(html);
        user
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn file(&self, name: &str, content: &str) -> PathBuf {
        let path = self.home().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap())
            .env("HOME", self.home())
            .envs(self.variables.clone());
        command.current_dir(self.home()).stdin(Stdio::null());
        command
    }

    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_tabwire"));
        command.args(words);
        command
    }

    pub fn run(&self, words: &[&str]) -> Reply {
        self.command(words).output().unwrap().into()
    }

    #[track_caller]
    pub fn ok(&self, words: &[&str]) -> String {
        let reply = self.run(words);
        assert_eq!(reply.status, 0, "{words:?} failed:\n{}{}", reply.out, reply.err);
        reply.out
    }

    /// What a command that must fail printed on standard error.
    #[track_caller]
    pub fn fails(&self, words: &[&str]) -> String {
        let reply = self.run(words);
        assert_eq!(reply.status, 1, "{words:?} gave:\n{}{}", reply.out, reply.err);
        reply.err
    }

    #[track_caller]
    pub fn json(&self, words: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[&["--json"], words].concat()).out).unwrap()
    }

    #[track_caller]
    pub fn open(&self, html: &str) -> String {
        self.ok(&["nav", &page(html)])
    }

    #[track_caller]
    pub fn js(&self, script: &str) -> Value {
        let mut reply = self.json(&["eval", script]);
        assert_eq!(reply["ok"], true, "{reply}");
        reply["result"].take()
    }

    #[track_caller]
    pub fn ref_of(&self, name: &str) -> String {
        ref_of(&self.ok(&["snapshot", "--all"]), name)
    }

    /// Runs a command on the control that has `name` in it.
    #[track_caller]
    pub fn act(&self, verb: &str, name: &str, more: &[&str]) -> String {
        self.ok(&[&[verb, &self.ref_of(name)], more].concat())
    }

    #[track_caller]
    pub fn expect(&self, script: &str, wanted: Value) {
        let limit = std::time::Instant::now() + std::time::Duration::from_secs(5);
        while self.js(script) != wanted && std::time::Instant::now() < limit {}
        assert_eq!(self.js(script), wanted, "{script}");
    }

    /// The id and the command line of each live process that this user started.
    pub fn processes(&self) -> Vec<(u32, String)> {
        let home = self.home().to_str().unwrap();
        let describe = |pid: u32| {
            let read = |name| {
                fs::read(format!("/proc/{pid}/{name}"))
                    .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
                    .unwrap_or_default()
            };
            let line = read("cmdline").replace('\0', " ");
            (line.contains(home) || read("environ").contains(&format!("HOME={home}"))).then_some((pid, line))
        };
        fs::read_dir("/proc")
            .into_iter()
            .flatten()
            .filter_map(|entry| describe(entry.ok()?.file_name().to_str()?.parse().ok()?))
            .collect()
    }

    /// Kills those of this user's processes that have `part` in their command line, and waits until they are gone.
    #[track_caller]
    pub fn kill(&self, part: &str) {
        let victims: Vec<_> =
            self.processes().into_iter().filter(|(_, line)| line.contains(part)).map(|(pid, _)| pid).collect();
        assert!(!victims.is_empty(), "no process has {part:?}");
        Command::new("kill")
            .arg("-KILL")
            .args(victims.iter().map(u32::to_string))
            .stderr(Stdio::null())
            .status()
            .unwrap();
        eventually("the processes end", || self.processes().iter().all(|(pid, _)| !victims.contains(pid)));
    }
}

impl Drop for User {
    fn drop(&mut self) {
        self.variables.retain(|(name, _)| ["HOME", "XDG_DATA_HOME"].contains(name));
        let home = self
            .variables
            .iter()
            .find(|(name, _)| *name == "HOME")
            .map_or(self.home().into(), |(_, home)| PathBuf::from(home));
        for profile in fs::read_dir(home.join(".local/share/tabwire/profiles")).into_iter().flatten().flatten() {
            self.run(&["stop", "--all", "--profile", profile.file_name().to_str().unwrap()]);
        }
        if !std::thread::panicking() {
            eventually("every process ends", || self.processes().is_empty());
        }
    }
}
