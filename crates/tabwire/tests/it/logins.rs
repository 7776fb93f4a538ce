use crate::assert_has;
use crate::support::{Helper, Reply, User, eventually, page, repository, site};
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{collections::BTreeMap, fs};

const SHOW: &str = "<script>document.write(`${document.cookie} ${localStorage.token}`)</script>";

#[test]
fn cookies_and_storage_are_listed_set_and_cleared() {
    let user = User::on("<script>localStorage.a = 1; sessionStorage.b = 2</script>");
    user.ok(&["cookies", "set", "mine", "[x]", "--http-only", "--max-age", "60"]);
    user.ok(&["cookies", "set", "other", "2", "--domain", ".shop.example"]);
    assert_has!(user.ok(&["cookies"]), "[cookie \"mine\" =\"\\[x\\]\" 127.0.0.1/ httponly]"; not "other");
    assert_has!(user.fails(&["cookies", "set", "bad", "a;b"]), "refused the cookie \"bad\"");
    assert_eq!(user.json(&["cookies", "clear"])["cleared"], 1);
    assert_has!(user.ok(&["cookies", "--all"]), "1 cookie", ".shop.example");
    user.ok(&["storage", "set", "c", "'three'"]);
    user.ok(&["storage", "clear", "a"]);
    assert_eq!(user.json(&["storage"])["entries"], json!([{"name": "c", "value": "'three'"}]));
    assert_eq!(user.ok(&["storage", "list", "b", "--tab"]), "2\n");
}

#[test]
fn saved_logins_go_to_playwright_and_come_back() {
    let user = User::on("<script>document.cookie = 'who=ada; path=/'; localStorage.token = 'ours'</script>");
    user.ok(&["nav", "about:blank"]);
    user.ok(&["cookies", "save", "ours.json"]);
    assert_eq!(fs::metadata(user.home().join("ours.json")).unwrap().permissions().mode() & 0o777, 0o600);
    let (url, chrome) = (page(SHOW), tabwire_engine::chrome::find_chrome(None).unwrap());
    let mut playwright = user.program("node");
    let reply: Reply = playwright
        .arg(repository().join("crates/tabwire/tests/playwright.mjs"))
        .arg(chrome)
        .arg(&url)
        .output()
        .unwrap()
        .into();
    assert_eq!(reply.out.trim(), "who=ada ours", "{reply:?}");
    user.ok(&["cookies", "load", "theirs.json", "--session", "fresh"]);
    assert_has!(user.ok(&["nav", &url, "--session", "fresh"]), "who=bo theirs");
    assert_eq!(user.json(&["tabs", "--session", "fresh"])["tabs_open"], 1);
    user.file("old.json", r#"{"cookies": [{"name": "who", "value": "old", "domain": "127.0.0.1", "expires": 5}]}"#);
    user.ok(&["cookies", "load", "old.json"]);
    assert_has!(user.ok(&["cookies", "--all"]), "ada");
    user.file("odd.json", "{\"cookies\": 3}");
    assert_has!(user.fails(&["cookies", "load", "odd.json"]), "not in the storageState format");
}

#[test]
fn a_profile_is_deleted_only_when_asked_twice_and_not_in_use() {
    let user = User::new();
    user.ok(&["start", "--profile", "Work"]);
    assert_has!(user.ok(&["profiles"]), "[work: ", "running");
    assert_eq!(user.run(&["profiles", "delete", "work"]).status, 2);
    assert_has!(user.fails(&["profiles", "delete", "work", "--yes"]), "in use");
    assert_eq!(user.run(&["profiles", "delete", "..", "--yes"]).status, 2);
    user.ok(&["stop", "--profile", "work"]);
    eventually("it is deleted", || user.run(&["profiles", "delete", "work", "--yes"]).status == 0);
    assert_has!(user.ok(&["profiles"]), "no profiles");
}

/// The user's own Chrome on its own folder, having logged in.
fn own_chrome(user: &User, cookie: &str, flags: &[&str]) -> Helper {
    let mut chrome = user.program(tabwire_engine::chrome::find_chrome(None).unwrap());
    chrome.args([
        "--headless",
        "--no-sandbox",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    chrome.arg(format!("--user-data-dir={}", user.home().join(".config/google-chrome").display())).args(flags);
    chrome.arg(format!("{}/say?body=in&cookie={cookie};Max-Age=3600", site().url));
    Helper(chrome.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() { contents(&path) } else { [(path.clone(), fs::read(path).unwrap_or_default())].into() }
        })
        .collect()
}

#[test]
fn a_keyring_profile_works_through_a_copy_and_is_never_touched() {
    let mut user = User::new();
    let cookies = format!("{}/cookies", site().url);
    assert_has!(user.fails(&["start", "--user-profile"]), "does not exist");
    let mut bus = Helper(
        user.program("dbus-daemon")
            .args(["--session", "--print-address"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("dbus-daemon"),
    );
    let address = BufReader::new(bus.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    user.variables.push(("DBUS_SESSION_BUS_ADDRESS", address));
    let mut keyring = user.program("gnome-keyring-daemon");
    keyring
        .args(["--foreground", "--unlock", "--components=secrets"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut keyring = Helper(keyring.spawn().expect("gnome-keyring-daemon"));
    keyring.0.stdin.take().unwrap().write_all(b"password").unwrap();
    let question = [
        "--session",
        "--print-reply",
        "--dest=org.freedesktop.DBus",
        "/",
        "org.freedesktop.DBus.GetNameOwner",
        "string:org.freedesktop.secrets",
    ];
    eventually("the keyring is up", || user.program("dbus-send").args(question).output().unwrap().status.success());
    own_chrome(&user, "own=1", &["--password-store=gnome-libsecret", "--dump-dom"]).0.wait().unwrap();

    let own = user.home().join(".config/google-chrome");
    let before = contents(&own);
    assert!(before[&own.join("Default/Cookies")].windows(3).any(|mark| mark == b"v11"), "the keyring was not used");
    for options in
        [&["--user-profile"][..], &["--user-data-dir", ".config/google-chrome", "--profile-directory", "Default"]]
    {
        assert_has!(user.ok(&[options, &["nav", &cookies]].concat()), "own=1");
        user.ok(&["stop"]);
    }
    assert!(contents(&own) == before);

    // Used in place without its keyring, the folder would lose its cookies.
    let moved = user.home().join("moved");
    fs::rename(&own, &moved).unwrap();
    let (before, with_bus) = (contents(&moved), user.variables.pop().unwrap());
    user.variables.push((with_bus.0, "unix:path=/absent".into()));
    assert_has!(user.fails(&["start", "--user-data-dir", "moved"]), "keyring");
    assert!(contents(&moved) == before);
    eventually("the daemon leaves", || user.processes().iter().all(|(_, line)| !line.contains("--daemon default")));
    user.variables.push(with_bus);
    assert_has!(user.ok(&["nav", &cookies, "--user-data-dir", "moved"]), "own=1");
    user.ok(&["stop"]);
}

#[test]
fn the_users_running_chrome_is_attached_to_and_left_running() {
    let user = User::new();
    let mut chrome = own_chrome(&user, "own=1", &["--password-store=basic", "--remote-debugging-port=0"]);
    eventually("it is ready", || {
        ["DevToolsActivePort", "Local State", "Default"]
            .iter()
            .all(|name| user.home().join(".config/google-chrome").join(name).exists())
    });
    eventually("its login is used", || {
        user.ok(&["nav", &format!("{}/cookies", site().url), "--user-profile"]).contains("own=1")
    });
    assert_eq!(user.json(&["status"])["browser_pid"], json!(null));
    user.ok(&["stop"]);
    assert!(chrome.0.try_wait().unwrap().is_none());
}

#[test]
fn a_login_made_in_the_copy_outlasts_changes_in_the_users_chrome() {
    let user = User::new();
    let browse = |cookie| own_chrome(&user, cookie, &["--password-store=basic", "--dump-dom"]).0.wait().unwrap();
    browse("own=1");
    for cookie in ["own=copy", "made=here"] {
        user.ok(&["nav", &format!("{}/say?body=in&cookie={cookie}", site().url), "--user-profile"]);
    }
    for newer in ["own=2", "own=3"] {
        user.ok(&["stop"]);
        browse(newer);
        assert_has!(user.ok(&["nav", &format!("{}/cookies", site().url), "--user-profile"]), newer, "made=here");
    }
}
