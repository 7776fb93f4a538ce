use crate::assert_has;
use crate::support::{User, eventually, page, site};
use serde_json::json;

#[test]
fn sessions_have_their_own_tabs_refs_and_cookies() {
    let user = User::on("<title>Mine</title><a href=#>Link</a><script>document.cookie = 'who=ada; path=/'</script>");
    let url = page("<button>Other</button><script>document.write(document.cookie)</script>");
    assert_has!(user.ok(&["--session", "Apart", "nav", &url]), "[r1 button"; not "ada");
    assert_has!(user.ok(&["nav", &url, "--session", "with", "--share-logins"]), "who=ada");
    assert_has!(user.fails(&["state", "--session", "apart", "--share-logins"]), "already running");
    assert_has!(user.ok(&["sessions"]), "[apart: isolated, 1 tab", "[with: profile's logins");
    assert_eq!(user.json(&["tabs"])["tabs"].as_array().unwrap().len(), 1);
    assert_has!(user.ok(&["stop"]), "stays for 2 other sessions");
    assert_has!(user.ok(&["snapshot", "--session", "apart"]), "Other");
    user.ok(&["stop", "--all"]);
    assert_eq!(user.json(&["status"])["alive"], false);
    assert_has!(user.ok(&["nav", &url, "--profile", "work"]); not "ada");
}

#[test]
fn a_hanging_page_delays_no_other_session() {
    let user = User::on("<p>Hello");
    let script =
        "const request = new XMLHttpRequest; request.open('GET', '/say?spinning', false); request.send(); for (;;);";
    let mut spinning =
        user.command(&["eval", script, "--timeout", "600"]).stderr(std::process::Stdio::null()).spawn().unwrap();
    eventually("the script runs", || site().count("/say?spinning") == 1);
    for options in [&["--session", "a"][..], &["--session", "b", "--share-logins"]] {
        assert_has!(user.ok(&[options, &["nav", &page("<p>Free")]].concat()), "Free");
    }
    assert!(spinning.try_wait().unwrap().is_none());
    user.ok(&["stop"]);
    assert_eq!(spinning.wait().unwrap().code(), Some(1));
}

#[test]
fn shaders_stay_off_in_frames_tabs_and_workers_until_restored() {
    // A cross-site frame has no animations until it is first drawn, so the probe reads the style.
    let probe = "<style>@keyframes in{from{opacity:0}}@keyframes spin{to{rotate:1turn}}</style><p style='animation:in 600s both'>Revealed</p>
        <p id=spinner style='animation:spin 1s infinite'>Spinner</p><button onclick='this.after(`Clicked`)'>Go</button><script>
        const gl = [document.createElement('canvas').getContext('webgl'), new OffscreenCanvas(1, 1).getContext('webgl2')].filter(Boolean).length;
        document.write(`<p>Found: gl ${gl}, spin ${getComputedStyle(spinner).animationDuration}</p>`)</script>";
    let url = page(&format!("{probe}<iframe src={}></iframe>", site().cross_site_page(probe)));
    let user = User::new();
    let both_find = |words: &[&str], wanted: &str| {
        let mut seen = user.ok(words);
        eventually("the page and its frame have run the probe", || {
            seen = user.ok(&["snapshot"]);
            seen.matches("Found:").count() == 2
        });
        assert_eq!(seen.matches(wanted).count(), 2, "after {words:?}:\n{seen}");
        seen
    };
    user.ok(&["shaders", "off"]);
    for verb in ["nav", "new-tab"] {
        assert_eq!(both_find(&[verb, &url], "gl 0, spin 0s").matches("Revealed").count(), 2);
    }
    assert_eq!(user.js("document.getAnimations().filter(one => one.playState == 'running').length"), 0);
    assert_has!(user.act("click", "Go", &[]), "Clicked");
    let gap =
        "new Promise(done => requestAnimationFrame(first => requestAnimationFrame(second => done(second - first))))";
    assert!(user.js(gap).as_f64() > Some(500.0));
    let worker = "new Promise(done => new Worker(URL.createObjectURL(new Blob(['postMessage(!!new OffscreenCanvas(1, 1).getContext(`webgl`))']))).onmessage = event => done(event.data))";
    assert_eq!(user.js(worker), json!(false));
    user.ok(&["shaders", "off", "--keep", "webgl"]);
    both_find(&["reload"], "gl 2, spin 0s");
    user.ok(&["shaders", "on"]);
    assert_eq!(user.js("document.getAnimations().length"), 2);
    both_find(&["reload"], "gl 2, spin 1s");
    assert_eq!(user.js("Symbol.for('tabwire.shaders') in window"), false);
}

#[test]
fn a_hint_leads_to_the_same_session_and_its_cookies_outlast_a_crash() {
    let user = User::new();
    let apart = |words: &[&str]| user.run(&[&["--session", "apart"], words].concat());
    apart(&["nav", &page("<script>document.cookie = 'kept=1'</script>")]);
    assert_has!(apart(&["click", "r7"]).err, "`tabwire --session apart snapshot`");
    user.ok(&["--session", "apart", "wait", "--js", "performance.now() > 1500"]);
    user.kill("--remote-debugging-pipe");
    eventually("the cookie is back", || apart(&["cookies", "--all"]).out.contains("kept"));
    user.kill("--daemon");
    assert_has!(apart(&["state"]).out, "had been killed");
}
