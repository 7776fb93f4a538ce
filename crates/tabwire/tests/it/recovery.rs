//! A tab that hangs or crashes, and one that is only slow.

use crate::assert_has;
use crate::support::{User, page, site};
use serde_json::json;
use std::os::unix::fs::PermissionsExt;
use std::{env, fs, path::PathBuf};

#[test]
fn a_page_that_hangs_blocks_nothing_and_can_be_left() {
    let user = User::on("<title>Spin</title><button onclick='setInterval(() => { for (;;); })'>Spin</button>");
    assert_has!(user.fails(&["click", "button", "--timeout", "0"]), "not responding", "Input was sent");
    assert_has!(user.ok(&["tabs"]) + &user.ok(&["status"]) + &user.ok(&["dialog"]), "Spin", "running", "no dialog");
    assert_has!(user.open("<p>Free"), "Free");
    assert_has!(user.fails(&["nav", &format!("{}/say?delay=60000", site().url), "--timeout", "1"]), "no answer yet");
    assert_has!(user.ok(&["snapshot"]), "Free");
}

#[test]
fn a_navigation_just_after_a_crash_goes_through() {
    let user = User::on("<p>Before</p>");
    for _ in 0..5 {
        user.kill("--type=renderer");
        assert_has!(user.open("<p>After</p>"), "After");
    }
}

#[test]
fn a_tab_that_is_slow_to_start_is_not_taken_for_stuck() {
    let mut user = User::new();
    let chrome = tabwire_engine::chrome::find_chrome(env::var_os("CHROMIUM_PATH").map(PathBuf::from).as_deref());
    let script = |name, body: &str| {
        let path = user.file(name, &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path.display().to_string()
    };
    let slowly = script("slowly", r#"sleep 3; exec "$@""#);
    let launch = format!(r#"exec '{}' --no-sandbox --renderer-cmd-prefix={slowly} "$@""#, chrome.unwrap().display());
    user.variables = vec![("CHROMIUM_PATH", script("chrome", &launch))];
    assert_has!(user.open("<p>Arrived"), "Arrived"; not "stuck", "crashed");
}

#[test]
fn a_tab_that_had_crashed_gets_the_settings_that_it_missed() {
    let user = User::on("<p>First");
    user.ok(&["new-tab", &page("<p>Second")]);
    let probe = "[!!new OffscreenCanvas(1, 1).getContext('webgl'), matchMedia('(prefers-color-scheme: dark)').matches]";
    for (shaders, emulation, wanted) in [("off", "--scheme=dark", [false, true]), ("on", "--reset", [true, false])] {
        user.ok(&["switch-tab", "1"]);
        user.kill("--type=renderer");
        user.open("<p>Second");
        user.ok(&["shaders", shaders]);
        user.ok(&["emulate", emulation]);
        assert_has!(user.ok(&["switch-tab", "0"]), "First", "had crashed");
        assert_eq!(user.js(probe), json!(wanted), "shaders {shaders}");
        user.ok(&["reload"]);
        assert_eq!(user.js(probe), json!(wanted), "shaders {shaders}, in the next document");
    }
}
