//! The names by which other tools know tabwire's commands.

/// The nodriver skill's scripts that are not named as their commands, and those that are.
const RENAMED: [(&str, &str); 3] = [("start_daemon", "start"), ("stop_daemon", "stop"), ("close_tab", "close-tab")];
const SAME: &str = "status nav state back forward reload snapshot click type hover press select scroll upload wait \
    eval tabs cleanup screenshot";

/// Each command line of ours, and the commands of agent-browser and Playwright that it stands for.
const FOREIGN: [(&str, &str); 16] = [
    ("nav", "open goto navigate"),
    ("stop", "close quit"),
    ("eval", "evaluate"),
    ("tabs", "tab tab-list"),
    ("new-tab", "tab-new"),
    ("switch-tab", "tab-select"),
    ("close-tab", "tab-close"),
    ("back", "go-back"),
    ("forward", "go-forward"),
    ("click --double", "dblclick"),
    ("content or state", "get"),
    ("emulate", "set resize"),
    ("press", "key keyboard"),
    ("run", "batch"),
    ("dialog", "dialog-accept dialog-dismiss"),
    ("network", "requests"),
];

/// The skill's scripts, and the commands that they are.
pub fn scripts() -> impl Iterator<Item = (&'static str, &'static str)> {
    RENAMED.into_iter().chain(SAME.split(' ').map(|name| (name, name)))
}

pub(crate) fn ours_for(foreign: &str) -> Option<&'static str> {
    FOREIGN.iter().find(|(_, names)| names.split(' ').any(|name| name == foreign)).map(|(ours, _)| *ours)
}
