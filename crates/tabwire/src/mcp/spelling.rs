//! Writes a command line as the tool call that does the same, for hints.

pub fn speller() -> tabwire_commands::Speller {
    std::rc::Rc::new(spell)
}

fn spell(call: &str) -> String {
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
        ["screenshot", "--of", _] => "browser_screenshot selector=…".into(),
        [name @ ("start" | "click" | "type" | "select" | "upload" | "close-tab"), ..] => {
            format!("browser_{}", name.replace('-', "_"))
        }
        ["nav", ..] => "browser_navigate".into(),
        ["eval", ..] => "browser_evaluate".into(),
        ["tabs"] => "browser_list_tabs".into(),
        // These are the user's to run.
        ["stop" | "sessions", ..] => crate::cli::speller(&Default::default())(call),
        _ => format!("browser_run \"{call}\""),
    }
}
