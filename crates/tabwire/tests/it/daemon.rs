use crate::assert_has;
use crate::support::{Helper, User, eventually, page, ref_of, site};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::{fs, thread};

fn log_in(user: &User, words: &[&str], cookie: &str) {
    user.ok(&[words, &["nav", &format!("{}/say?body=in&cookie={cookie}", site().url)]].concat());
}

fn cookies(user: &User, words: &[&str]) -> String {
    user.ok(&[words, &["nav", &format!("{}/cookies", site().url)]].concat())
}

#[test]
fn five_cold_starts_share_one_chrome() {
    let (user, url) = (User::new(), page("<p>Hello"));
    thread::scope(|scope| (0..5).for_each(|_| drop(scope.spawn(|| user.ok(&["nav", &url])))));
    let browsers = user
        .processes()
        .into_iter()
        .filter(|(_, line)| line.contains("--remote-debugging-pipe") && !line.contains("--type="));
    assert_eq!(browsers.count(), 1);
}

#[test]
fn a_start_that_cannot_work_says_why() {
    let mut user = User::new();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    assert_has!(user.fails(&["start", "--debug-port", &taken.local_addr().unwrap().port().to_string()]), "in use");
    assert_has!(user.fails(&["start", "--user-data-dir", "absent"]), "does not exist");
    assert_has!(user.fails(&["start", "--headed"]), "DISPLAY");
    assert_has!(user.fails(&["start", "--cdp", "1"]), "cannot attach to http://127.0.0.1:1");
    let broken = user.file("broken", "#!/bin/sh\necho 'FATAL: No usable sandbox!' >&2\nexit 1\n");
    fs::set_permissions(&broken, fs::Permissions::from_mode(0o755)).unwrap();
    for (path, cause) in [(broken.to_str().unwrap(), "--no-sandbox"), ("/absent/chrome", "CHROMIUM_PATH")] {
        user.variables = vec![("CHROMIUM_PATH", path.into())];
        assert_has!(user.fails(&["start"]), cause);
    }
}

#[test]
fn an_option_that_contradicts_the_daemon_is_an_error() {
    let user = User::new();
    assert_eq!(user.json(&["start"])["port"], json!(null));
    assert_has!(user.fails(&["--headed", "state"]), "already running in headless mode");
    assert_has!(user.fails(&["state", "--user-data-dir", "."]), "already running with the skill profile");
    assert_has!(user.fails(&["state", "--debug-port", "9"]), "no debugging port");
    user.ok(&["--headless", "--skill-profile", "state"]);
}

#[test]
fn headed_mode_works_under_a_display() {
    let mut display = Helper(
        Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb"),
    );
    let number = BufReader::new(display.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut user = User::new();
    user.variables.extend([("DISPLAY", format!(":{number}")), ("NODRIVER_SKILL_MODE", "Headed".into())]);
    user.open("<input aria-label=Name><button onclick='textContent=`Sent`'>Send</button>");
    assert_eq!(user.json(&["status"])["mode"], "headed");
    user.act("type", "Name", &["Ada"]);
    assert_has!(user.act("click", "Send", &[]), "Sent");
    user.ok(&["screenshot"]);
    assert_eq!(user.js("navigator.webdriver"), false);
}

#[test]
fn a_window_that_the_user_closed_is_opened_again() {
    let chrome = crate::support::Chrome::new();
    ureq::get(format!("{}/json/close/{}", chrome.url, chrome.pages()[0]["id"].as_str().unwrap())).call().unwrap();
    eventually("it closes", || chrome.pages().is_empty());
    assert_has!(chrome.owner.open("<p>Again"), "tab 0 closed", "Again");
}

#[test]
fn logins_survive_stop_in_the_profile_and_in_a_given_folder() {
    let user = User::new();
    user.file("data/.keep", "");
    for options in [&[][..], &["--user-data-dir", "data"]] {
        assert_has!(cookies(&user, options); not "visit");
        log_in(&user, options, "visit=1;HttpOnly");
        user.js("localStorage.kept = 'yes'");
        user.ok(&["stop"]);
        assert_has!(cookies(&user, options), "visit=1");
        assert_eq!((user.js("localStorage.kept"), user.json(&["tabs"])["tabs_open"].take()), (json!("yes"), json!(1)));
        user.ok(&["stop"]);
    }
}

#[test]
fn logins_and_pages_survive_each_kind_of_crash() {
    let user = User::new();
    let copy = user.home().join(".local/share/tabwire/profiles/default/unsaved-cookies.json");
    let mut last_ref = 0;
    for (round, victim) in ["--type=renderer", "--remote-debugging-pipe", "--daemon", " "].into_iter().enumerate() {
        let cookie = format!("round={round}");
        log_in(&user, &[], &cookie);
        let number: u32 = ref_of(&user.open("<button>Pay</button>"), "Pay")[1..].parse().unwrap();
        assert!(number > std::mem::replace(&mut last_ref, number), "a ref was given twice");
        eventually("the cookie is copied", || {
            fs::read_to_string(&copy).is_ok_and(|copy| copy.contains(&format!("\"value\":\"{round}\"")))
        });
        user.kill(victim);
        if round < 2 {
            let mut seen = String::new();
            eventually("the page is back", || {
                let reply = user.run(&["snapshot"]);
                seen += &(reply.out + &reply.err);
                seen.contains("Pay")
            });
            assert_has!(seen, "crashed");
        }
        user.fails(&["click", &format!("r{number}")]);
        assert_has!(cookies(&user, &[]), cookie);
    }
}

#[test]
fn a_caller_that_leaves_frees_the_session() {
    let user = User::on("<p>Hello");
    let mut waiting =
        user.command(&["eval", "fetch('/say?leaving'); new Promise(() => {})", "--timeout", "600"]).spawn().unwrap();
    eventually("the script runs", || site().count("/say?leaving") == 1);
    waiting.kill().unwrap();
    waiting.wait().unwrap();
    assert_has!(user.ok(&["snapshot"]), "Hello");
}

#[test]
fn a_long_home_works_and_is_private() {
    let mut user = User::new();
    let home = user.home().join("long ".repeat(30).trim());
    fs::create_dir(&home).unwrap();
    user.variables.extend([("HOME", home.to_str().unwrap().into()), ("TMPDIR", home.to_str().unwrap().into())]);
    user.open("<p>Hello");
    assert_eq!(user.json(&["screenshot", "here.png"])["path"], user.home().join("here.png").to_str().unwrap());
    for name in ["", "daemon.sock"] {
        let mode =
            fs::metadata(home.join(".local/share/tabwire/profiles/default").join(name)).unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0);
    }
}

#[test]
fn pages_and_their_workers_see_an_ordinary_chrome() {
    let user = User::on("<p>Hello");
    let told = user.js(
        "const ask = kind => new Promise(done => {
           const code = 'const tell = async port => port.postMessage(navigator.userAgent + await (await fetch(origin + `/agent`)).text());'
             + (kind == Worker ? 'tell(self)' : 'onconnect = event => tell(event.ports[0])');
           const worker = new kind(URL.createObjectURL(new Blob([code], {type: 'text/javascript'})));
           (worker.port ?? worker).onmessage = event => done(event.data);
         });
         [navigator.webdriver, navigator.userAgent, navigator.userAgentData.brands, await (await fetch('/agent')).text(), await ask(Worker), await ask(SharedWorker)]",
    );
    assert_has!(told.to_string(), "[false,", "Chromium"; not "Headless");
    let popup = format!("{}/agent", site().url);
    user.open(&format!("<a href={popup} target=_blank>Open</a>"));
    user.ok(&["click", "a"]);
    assert_has!(user.ok(&["switch-tab", "1"]), "Chrome/"; not "Headless");
}
