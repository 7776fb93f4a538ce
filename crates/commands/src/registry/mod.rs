//! The list of commands, from which parsing, help, the reference and `run` all come.

use crate::{Group, Spec};

/// `Group folder { kind file::Struct "name", … }`. The kind names a constructor of [`Spec`].
macro_rules! registry {
    ($($group:ident $folder:ident { $($kind:ident $file:ident::$type:ident $name:literal,)* })*) => {
        $(pub mod $folder { $(pub mod $file;)* })*
        pub static COMMANDS: &[Spec] = &[$($(Spec::$kind::<$folder::$file::$type>($name, Group::$group),)*)*];
    };
}

registry! {
    Browser browser {
        daemon start::Start "start",
        daemon stop::Stop "stop",
        daemon status::Status "status",
        daemon sessions::Sessions "sessions",
        local profiles::Profiles "profiles",
        local doctor::Doctor "doctor",
    }
    Go go {
        daemon nav::Nav "nav",
        daemon back::Back "back",
        daemon forward::Forward "forward",
        daemon reload::Reload "reload",
        daemon state::State "state",
        daemon wait::Wait "wait",
    }
    See see {
        daemon snapshot::Snapshot "snapshot",
        daemon find::Find "find",
        daemon read::Read "read",
        daemon content::Content "content",
        daemon screenshot::Screenshot "screenshot",
        daemon pdf::Pdf "pdf",
        daemon save::Save "save",
        daemon console::Console "console",
        daemon network::Network "network",
    }
    Act act {
        daemon click::Click "click",
        daemon fill::Fill "fill",
        daemon typing::Type "type",
        daemon press::Press "press",
        daemon select::Select "select",
        daemon check::Check "check",
        daemon uncheck::Uncheck "uncheck",
        daemon hover::Hover "hover",
        daemon scroll::Scroll "scroll",
        daemon drag::Drag "drag",
        daemon upload::Upload "upload",
        daemon dialog::Dialog "dialog",
        daemon eval::Eval "eval",
    }
    Tabs tabs {
        daemon list::Tabs "tabs",
        daemon new_tab::NewTab "new-tab",
        daemon switch_tab::SwitchTab "switch-tab",
        daemon close_tab::CloseTab "close-tab",
        daemon cleanup::Cleanup "cleanup",
    }
    Setting setting {
        daemon emulate::Emulate "emulate",
        daemon route::Route "route",
        daemon cookies::Cookies "cookies",
        daemon storage::Storage "storage",
        daemon shaders::Shaders "shaders",
    }
    Flows flows {
        daemon run::Run "run",
        daemon history::History "history",
        daemon watch::Watch "watch",
        daemon handoff::Handoff "handoff",
    }
    Setup setup {
        server mcp::Mcp "mcp",
        local skill::Skill "skill",
        local install::Install "install",
        local completions::Completions "completions",
        local man::Man "man",
    }
}
