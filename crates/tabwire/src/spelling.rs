//! Writes the calls in hints as the caller's own interface takes them.

use std::rc::Rc;
use tabwire_commands::{Format, Globals, Speller};

pub fn speller(format: Format, globals: &Globals) -> Speller {
    if format == Format::Tool { Rc::new(as_tool_call) } else { for_command_line(globals) }
}

/// Prints what did not run in a session.
pub fn answer(result: tabwire_engine::Result<tabwire_commands::Reply>, format: Format) -> tabwire_commands::Answer {
    tabwire_commands::Answer::local(result, format, &speller(format, &Globals::default()))
}

/// A hint that is followed as it stands must reach the same session.
fn for_command_line(globals: &Globals) -> Speller {
    let options = [("--profile", &globals.profile), ("--session", &globals.session)];
    let options: String =
        options.iter().filter_map(|(option, name)| Some(format!("{option} {} ", name.as_ref()?))).collect();
    Rc::new(move |call| format!("`tabwire {options}{call}`"))
}

fn as_tool_call(call: &str) -> String {
    let words: Vec<_> = call.split(' ').collect();
    match words[..] {
        ["snapshot", ..] if !call.contains("--urls") => {
            let options = [
                (" -i", " interactive=true"),
                (" --in TARGET", " selector=…"),
                (" --page ", " page="),
                (" --all", " all=true"),
            ];
            options.iter().fold(format!("browser_{call}"), |call, (option, parameter)| call.replace(option, parameter))
        }
        ["dialog", action] => format!("browser_dialog action={action}"),
        ["dialog", action, _] => format!("browser_dialog action={action} text=…"),
        ["switch-tab", index] => format!("browser_switch_tab index={index}"),
        ["screenshot"] => "browser_screenshot".into(),
        ["screenshot", "--of", _] => "browser_screenshot selector=…".into(),
        [name @ ("start" | "click" | "type" | "select" | "upload" | "close-tab"), ..] => {
            format!("browser_{}", name.replace('-', "_"))
        }
        ["nav", ..] => "browser_navigate".into(),
        ["eval", ..] => "browser_evaluate".into(),
        ["tabs"] => "browser_list_tabs".into(),
        // These are the user's to run.
        ["stop" | "sessions" | "install" | "doctor", ..] => for_command_line(&Globals::default())(call),
        _ => format!("browser_run \"{call}\""),
    }
}
