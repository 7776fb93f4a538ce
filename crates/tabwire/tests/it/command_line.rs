use crate::assert_has;
use crate::support::{Reply, User, page, png_size, ref_of};
use serde_json::{Value, json};
use std::fs;

const LOGIN: &str = "<title>Log in</title><form onsubmit='log.push(m.value);return false'><input id=m aria-label=Mail>
    <button>Enter</button></form><p style=height:3000px>";

#[test]
fn the_skills_own_sequences_run_through_its_script_names() {
    let user = User::new();
    user.ok(&["skill", "install", "--scripts"]);
    assert_has!(
        fs::read_to_string(user.home().join(".claude/skills/tabwire/SKILL.md")).unwrap(),
        "name: tabwire",
        "fill TARGET VALUE"
    );
    let script = |name: &str, words: &[&str]| -> Value {
        let path = user.home().join(format!(".agents/skills/tabwire/scripts/{name}.py"));
        let reply: Reply = user.program(path).args(words).output().unwrap().into();
        assert_eq!(reply.status, 0, "{reply:?}");
        serde_json::from_str(&reply.out).unwrap()
    };
    let url = page(LOGIN);
    assert_eq!(script("stop_daemon", &[])["stopped"], false);
    assert_eq!(script("nav", &["--headless", &url])["url"], url);
    assert_eq!(script("state", &[])["url"], url);
    let snapshot = script("snapshot", &[]);
    assert_eq!(
        (&snapshot["refs"][1]["ref"], &snapshot["refs"][1]["tag"], &snapshot["tabs_open"]),
        (&json!("r2"), &json!("button"), &json!(1))
    );
    script("type", &["r1", "a@b.example"]);
    script("click", &["r2"]);
    assert_eq!(script("eval", &["log"])["result"], json!(["a@b.example"]));
    script("screenshot", &["shot.png"]);
    assert_eq!(png_size(&fs::read(user.home().join("shot.png")).unwrap()), (1280, 720));
    let status = script("status", &[]);
    assert!(
        status["alive"] == true
            && status["tabs"][0]["title"] == "Log in"
            && status["process"]["rss_kb"].as_u64() > Some(0),
        "{status}"
    );
    assert_eq!(script("stop_daemon", &[])["stopped"], true);
}

#[test]
fn wrong_usage_exits_with_2_and_starts_nothing() {
    let mut user = User::new();
    for (words, cause) in [
        (&["clik", "r1"][..], "did you mean click"),
        (&["click"], "TARGET"),
        (&["click", "r1", "--rigth"], "--rigth"),
        (&["fill", "r1", "a", "r2"], "no VALUE"),
        (&["press", "ctrl+nope"], "not a key"),
        (&["scroll", "sideways"], "up, down"),
        (&["nav", "a.example", "--timeout", "soon"], "--timeout"),
        (&["--session", "../up", "state"], "not a session name"),
    ] {
        let reply = user.run(words);
        assert_eq!(reply.status, 2, "{words:?}");
        assert_has!(reply.err, cause);
    }
    assert_eq!(user.json(&["click"])["code"], "usage");
    assert_has!(user.ok(&["fill", "--help"]), "Example: tabwire fill");
    user.variables.push(("NODRIVER_SKILL_MODE", "sideways".into()));
    assert_has!(user.run(&["state"]).err, "NODRIVER_SKILL_MODE");
    assert!(user.processes().is_empty());
}

#[test]
fn arguments_are_taken_as_people_type_them() {
    let user = User::on(LOGIN);
    for (words, value) in [
        (&["fill", "#m", "-5"][..], "-5"),
        (&["fill", "#m", "--", "--json"], "--json"),
        (&["fill", "#m", "-h"], "-h"),
        (&["FILL", "textbox", "mail", "split by a shell"], "split by a shell"),
        (&["fill", "[r1 textbox \"Mail\"]", "'\"</script>${x}\\"], "'\"</script>${x}\\"),
    ] {
        user.ok(words);
        assert_eq!(user.js("m.value"), value);
    }
    user.ok(&["click", "button", "Enter"]);
    assert_eq!(user.js("log.length"), 1);
}

#[test]
fn eval_takes_each_form_of_script() {
    let user = User::on("<p id=p>Text</p><script>own = 4</script>");
    for (script, result) in [
        ("own", json!(4)),
        ("const a = 1; a + 1", json!(2)),
        ("const a = 2; return a", json!(2)),
        ("{a: 1}", json!({"a": 1})),
        ("function () { return own }", json!(4)),
        ("async () => [await 1]", json!([1])),
        ("[new Date(0), new Set([1]), p, 2n]", json!(["1970-01-01T00:00:00.000Z", [1], "<p id=\"p\">Text</p>", "2"])),
        ("self.o = {}; o.o = o; o", json!({"o": "(circular)"})),
    ] {
        assert_eq!(user.js(script), result, "{script}");
    }
    for script in ["el => el.id", "el.id", "const id = el.id; id", "return this.id"] {
        assert_eq!(user.ok(&["eval", script, "--on", "p"]), "p\n");
    }
    let piped = user
        .command(&["eval", "-"])
        .stdin(fs::File::open(user.file("script.js", "'[a]'\r\n")).unwrap())
        .output()
        .unwrap();
    assert_eq!(piped.stdout, b"[a]\n");
    assert_has!(user.fails(&["eval", "log.push(1); JSON.parse('{')"]), "SyntaxError");
    assert_eq!(user.js("log"), json!([1]), "a script that throws runs once");
    assert_has!(user.fails(&["eval", "for (;;);", "--timeout", "1"]), "timed out");
    assert_eq!(user.js("own"), 4);
}

#[test]
fn history_tabs_and_waiting() {
    let user = User::on("<title>One</title>");
    assert_has!(user.fails(&["back"]), "no page to go back to");
    let seen = user.open(&format!(
        "<title>Two</title><a target=_blank href={}>More</a><p id=p>Busy",
        page("<title>Three</title>")
    ));
    assert_has!(user.ok(&["click", &ref_of(&seen, "More")]), "new tab 1: \"Three\"", "switch-tab 1");
    let state = user.json(&["state"]);
    assert!(state["title"] == "Two" && state["tabs_open"] == 2 && state["warning"].is_string(), "{state}");
    assert_has!(user.fails(&["close-tab", "0"]), "cannot be closed");
    assert_has!(user.fails(&["switch-tab", "-1"]), "out of range (0-1)");
    assert_has!(user.ok(&["switch-tab", "1"]), "Three");
    assert_has!(user.fails(&["click", &ref_of(&seen, "More")]), "is in tab 0");
    assert_eq!(user.json(&["cleanup"])["tabs_open"], 1);

    user.js("setTimeout(() => { p.textContent = 'All  DONE'; history.pushState(0, '', '?step=2') }, 200)");
    assert_has!(user.ok(&["wait", "--text", "all done"]), "+ All DONE");
    user.ok(&["wait", "--url", "page/*step=2"]);
    user.ok(&["wait", "--js", "p.textContent"]);
    user.ok(&["wait", "#absent", "--state", "hidden"]);
    assert_eq!(user.json(&["wait", "#absent", "--timeout", "0.2"])["code"], "timeout");
    user.ok(&["back"]);
    assert_eq!(user.json(&["back"])["title"], "One");
    assert_eq!(user.json(&["forward"])["title"], "Two");
    assert_eq!(user.json(&["reload"])["title"], "Two");
}

#[test]
fn screenshots_have_the_size_of_what_was_asked_for() {
    let inner = crate::support::site()
        .cross_site_page("<p style=height:900px></p><div id=box style='width:40px;height:30px;background:red'></div>");
    let user = User::on(&format!(
        "<body style=margin:0><div style=height:3000px></div><iframe style=display:block src={inner}></iframe>"
    ));
    let size = |words: &[&str]| {
        png_size(&fs::read(user.json(&[&["screenshot"], words].concat())["path"].as_str().unwrap()).unwrap())
    };
    assert_eq!(size(&[]), (1280, 720));
    assert_eq!(size(&["new folder/all.png", "--full"]), (1280, 3154));
    assert_eq!(size(&["--of", "#box"]), (40, 30));
    user.ok(&["screenshot", "view.JPG"]);
    assert!(fs::read(user.home().join("view.JPG")).unwrap().starts_with(b"\xff\xd8"));
    assert_ne!(user.json(&["screenshot"])["path"], user.json(&["screenshot", "--session", "other"])["path"]);
}

#[test]
fn completions_know_the_commands_and_their_options() {
    let user = User::new();
    let script = user.ok(&["completions", "Bash"])
        + "COMP_WORDS=(tabwire click --d); COMP_CWORD=2; _tabwire tabwire --d click; echo ${COMPREPLY[*]}";
    let completed: Reply = user.program("bash").arg(user.file("complete.sh", &script)).output().unwrap().into();
    assert_has!(completed.out, "--double", "--debug-port");
}

#[test]
fn a_reader_that_has_seen_enough_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(User::new().command(&["help"]).stdout(writer).status().unwrap().code(), Some(0));
}
