use crate::assert_has;
use crate::support::{Reply, User, page, site};
use serde_json::json;
use std::os::unix::{fs::PermissionsExt, net::UnixStream, process::CommandExt};
use std::{fs, io::Read, io::Write};

#[test]
fn a_secret_is_filled_by_name_on_its_own_site_and_never_printed() {
    let mut user = User::new();
    user.file("secrets.env", "PIN@127.0.0.1=\"tr0ub [&] dor\"\r\n");
    user.variables.push(("TOKEN", "s3cr3t-token".into()));
    let started = user.ok(&["start", "--secrets", "secrets.env", "--secret", "TOKEN"]);
    assert_has!(started, "secret:PIN, secret:TOKEN");
    let frame = site().cross_site_page("<input aria-label=Elsewhere>");
    user.open(&format!("<form><input id=a name=a oninput='p.textContent = document.title = value'><textarea id=b></textarea></form><p id=p></p><iframe src={frame}></iframe>"));
    let mut printed = user.ok(&["fill", "#a", "secret:pin"]) + &user.ok(&["type", "#b", "secret:TOKEN"]);
    assert_eq!(user.js("[a.value.length, b.value.length, a.value]"), json!([13, 12, "secret:PIN"]));
    assert_has!(
        user.fails(&["fill", "textbox \"Elsewhere\"", "secret:PIN"]),
        "for 127.0.0.1 only",
        "No input was sent"
    );
    assert_has!(user.fails(&["fill", "#a", "secret:NOPE"]), "no secret is called NOPE");
    for words in [
        &["snapshot"][..],
        &["--json", "snapshot"],
        &["content", "--html"],
        &["status"],
        &["eval", "throw b.value"],
        &["press", "#a", "Enter"],
        &["run", "-c", "tabs"],
    ] {
        let reply = user.run(words);
        printed += &(reply.out + &reply.err);
    }
    assert_has!(printed, "?a=secret:PIN"; not "tr0ub", "s3cr3t");
}

#[test]
fn nothing_leaves_for_a_host_that_is_not_allowed() {
    let user = User::new();
    let (barred, port) = (format!("{}/say?barred", site().other_url), site().url.rsplit(':').next().unwrap());
    let stun = std::net::UdpSocket::bind("127.0.0.2:0").unwrap();
    stun.set_nonblocking(true).unwrap();
    let url = page(&format!(
        "<img src={barred}><iframe src={barred}></iframe><a href='/say?to={barred}'>Redirect</a><a target=_blank href={barred}>Popup</a>"
    ));
    assert_has!(user.ok(&["nav", &url, "--allow", "127.0.0.1"]), "blocked localhost");
    let attempts = format!(
        "const worker = `fetch('{barred}').then(() => 'sent', () => 'failed').then(postMessage)`, peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{}'}}]}});
         peer.createDataChannel(''); await peer.setLocalDescription(); navigator.sendBeacon('{barred}');
         await Promise.all([
           fetch('{barred}', {{mode: 'no-cors'}}).then(() => 'sent', () => 'failed'),
           new Promise(done => new WebSocket('ws://localhost:{port}/say?barred').onerror = () => done('failed')),
           new Promise(done => new Worker(URL.createObjectURL(new Blob([worker]))).onmessage = event => done(event.data)),
           new Promise(done => {{ const poll = setInterval(() => peer.iceGatheringState == 'complete' && done('failed'), 10) }})])",
        stun.local_addr().unwrap()
    );
    assert_eq!(user.js(&attempts), json!(["failed", "failed", "failed", "failed"]));
    user.act("click", "Popup", &[]);
    assert_has!(user.act("click", "Redirect", &[]), "blocked localhost");
    assert_has!(user.fails(&["state", "--allow", "localhost"]), "already running with --allow");
    user.kill("--daemon");
    assert_has!(user.fails(&["nav", &barred]), "not among the allowed hosts");
    assert_eq!(site().count(&barred["http://".len()..]), site().count(&format!("to={barred}")));
    assert!(stun.recv(&mut [0; 64]).is_err());
    user.kill("--daemon");
    user.ok(&["stop"]);
    user.ok(&["nav", &site().cross_site_page("<p>Free")]);
    user.ok(&["stop"]);

    // An address is held back like a name.
    user.ok(&[
        "nav",
        &site().cross_site_page(&format!("<script src={}/say?by-address></script>", site().url)),
        "--allow",
        "localhost",
    ]);
    assert_eq!(site().count("by-address"), 0);
}

#[test]
fn doctor_finds_what_is_wrong() {
    let mut user = User::new();
    assert_has!(user.ok(&["doctor"]), "ok    chrome", "starts", "ok    folders", "not running");
    user.variables = vec![("CHROMIUM_PATH", "/absent".into())];
    let reply = user.run(&["doctor", "--headed"]);
    assert_eq!(reply.status, 1);
    assert_has!(reply.out, "FAIL  chrome", "CHROMIUM_PATH", "FAIL  display", "Xvfb");
}

#[test]
fn a_user_who_is_not_root_has_the_sandbox_or_is_told_why_not() {
    let user = User::new();
    let program = user.home().join("tabwire");
    fs::copy(env!("CARGO_BIN_EXE_tabwire"), &program).unwrap();
    fs::set_permissions(user.home(), fs::Permissions::from_mode(0o777)).unwrap();
    let run = |words: &[&str]| -> Reply {
        let mut command = user.program(&program);
        if tabwire_engine::platform::is_root() {
            command.uid(65534).gid(65534);
        }
        command.args(words).output().unwrap().into()
    };
    let started = run(&["nav", &page("<p>Hello")]);
    if started.status == 0 {
        assert_has!(started.out, "Hello"; not "sandbox");
        assert!(user.processes().iter().all(|(_, line)| !line.contains("--no-sandbox")));
    } else {
        assert_has!(started.err, "sandbox cannot start", "--no-sandbox");
    }
    println!("{started:?}");
    run(&["stop"]);
}

#[test]
fn a_daemon_of_another_version_says_what_to_do_and_obeys_stop() {
    let user = User::on("<p>Hello");
    let ask = |words: &[&str]| {
        let mut socket =
            UnixStream::connect(user.home().join(".local/share/tabwire/profiles/default/daemon.sock")).unwrap();
        writeln!(socket, "{}", json!({"version": "99.0.0", "words": words, "later_field": 1})).unwrap();
        let mut answer = String::new();
        socket.read_to_string(&mut answer).unwrap();
        answer
    };
    assert_has!(ask(&["state"]), "99.0.0", "stop --all");
    assert_has!(ask(&["stop", "--all"]), "[stopped]");
}

#[test]
fn what_is_over_a_limit_is_refused_and_harms_nothing() {
    let user = User::on("<p style=height:200000px>Tall");
    assert_has!(user.fails(&["screenshot", "--full"]), "over the limit");
    assert_has!(user.fails(&["screenshot", "/dev/full"]), "free some disk space");
    let script = fs::File::open(user.file("huge.js", &" ".repeat(33 << 20))).unwrap();
    assert_has!(Reply::from(user.command(&["eval", "-"]).stdin(script).output().unwrap()).err, "32 MB at most");
    assert_has!(user.ok(&["snapshot"]), "Tall");
}
