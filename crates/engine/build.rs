//! Joins the in-page modules into the expressions that the engine sends to a page.

use std::{collections::HashSet, env, fs, path::Path};

/// Each look-up of a global goes through the window, which is slow, and a walk makes thousands.
const GLOBALS: &str = "Element, Text, HTMLFormElement, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement, \
    HTMLButtonElement, getComputedStyle";

/// Appends a module after those that it imports, without its comments and module syntax.
fn append(module: &str, seen: &mut HashSet<String>, script: &mut String) {
    if !seen.insert(module.to_owned()) {
        return;
    }
    let source = fs::read_to_string(Path::new("page").join(module)).expect("a module under page/");
    let mut body = String::new();
    let mut importing = false;
    for line in source.lines().map(str::trim) {
        importing |= line.starts_with("import ");
        let is_comment = line.starts_with("//") || line.starts_with("* ") || ["/**", "*/", "*"].contains(&line);
        if importing {
            if let Some((_, path)) = line.split_once(" from \"./") {
                append(path.trim_end_matches("\";"), seen, script);
                importing = false;
            }
        } else if !(is_comment || line.is_empty() || line.starts_with("/**") && line.ends_with("*/")) {
            body.extend([line.trim_start_matches("export "), "\n"]);
        }
    }
    script.push_str(&body);
}

fn main() {
    println!("cargo::rerun-if-changed=page");
    let out = env::var("OUT_DIR").expect("set by cargo");
    for (module, export) in [("agent.js", "agent"), ("shaders.js", "setShaders"), ("result.js", "finishResult")] {
        let mut script = String::new();
        append(module, &mut HashSet::new(), &mut script);
        let expression =
            format!("(() => {{\n\"use strict\";\nconst {{ {GLOBALS} }} = globalThis;\n{script}return {export};\n}})()");
        fs::write(Path::new(&out).join(module), expression).expect("a writable build folder");
    }
}
