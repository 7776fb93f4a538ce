use crate::assert_has;
use crate::support::{Helper, User, eventually, free_port, page, site};
use serde_json::json;
use std::process::Stdio;

#[test]
fn settings_last_across_tabs_keep_to_their_session_and_reset() {
    let html = "<meta name=viewport content='width=device-width'><button onclick=textContent=`Tapped`>Tap</button>";
    let user = User::on(html);
    let probe = "[innerWidth, devicePixelRatio, /iPhone/.test(navigator.userAgent), matchMedia('(prefers-color-scheme: dark)').matches,
        navigator.language, (1.5).toLocaleString(), new Date(0).getHours()]";
    let usual = user.js(probe);
    user.ok(&[
        "emulate",
        "--device",
        "iPhone",
        "--scheme",
        "dark",
        "--locale",
        "de_DE",
        "--timezone",
        "Asia/Tokyo",
        "--location",
        "-33.9,151.2",
    ]);
    assert_has!(user.fails(&["emulate", "--viewport", "500x500", "--timezone", "Mars/Olympus"]), "refused");
    user.ok(&["new-tab", &page(html)]);
    assert_eq!(user.js(probe), json!([393, 3, true, true, "de-DE", "1,5", 9]));
    assert_eq!(
        user.js("new Promise(done => navigator.geolocation.getCurrentPosition(place => done(place.coords.latitude)))"),
        -33.9
    );
    assert_has!(user.ok(&["click", "button"]), "Tapped");
    assert_eq!(user.json(&["eval", probe, "--session", "other"])["result"], usual);
    user.ok(&["emulate", "--reset", "--offline"]);
    assert_eq!(
        user.js("[navigator.onLine, await fetch('/say').then(() => 'sent', () => 'failed')]"),
        json!([false, "failed"])
    );
    assert_has!(user.ok(&["emulate", "--online"]), "emulating nothing");
    user.ok(&["reload"]);
    assert_eq!(user.js(probe), usual);
    user.ok(&["emulate", "--viewport", "800X600"]);
    assert_eq!(user.json(&["state"])["viewport"], json!({"width": 800, "height": 600}));
}

#[test]
fn headers_and_credentials_go_to_one_origin_only() {
    let user = User::on("<p>Hello");
    let (own, other) = (format!("{}/headers?login", site().url), format!("{}/headers?login", site().other_url));
    assert_has!(user.ok(&["emulate", "--header", "X-Team: blue", "--header", "X-More: 1", "--credentials", "ada:hush"]), "X-Team for"; not "blue", "hush");
    assert_has!(user.ok(&["nav", &own]), "\"x-team\": \"blue\"", "Basic YWRhOmh1c2g=");
    let elsewhere = user.run(&["nav", &format!("{}/say?to={other}", site().url)]);
    assert_has!(elsewhere.out + &elsewhere.err, "401"; not "blue", "Basic");
    assert_has!(user.ok(&["history"]), "{{HEADER}}", "{{HEADER_2}}", "{{CREDENTIALS}}"; not "hush");
}

#[test]
fn a_proxy_is_used_with_its_login() {
    let user = User::new();
    let seen = user.ok(&["nav", "http://far.test/headers?proxy", "--proxy", &site().url.replace("//", "//ada:hush@")]);
    assert_has!(seen, "http://far.test/headers?proxy {", "Basic YWRhOmh1c2g=");
    assert!(user.processes().iter().all(|(_, line)| !line.contains("hush")));
}

#[test]
fn a_local_certificate_is_trusted_only_when_asked() {
    let (user, port) = (User::new(), free_port());
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost";
    assert!(user.program("openssl").args(request.split(' ')).output().expect("openssl").status.success());
    let serve = format!(
        "const read = require('fs').readFileSync; require('https').createServer({{key: read('key.pem'), cert: read('cert.pem')}}, (_, out) => out.end('Secure')).listen({port}, '127.0.0.1')"
    );
    let _server = Helper(user.program("node").args(["-e", &serve]).stderr(Stdio::null()).spawn().unwrap());
    eventually("it listens", || std::net::TcpStream::connect(("127.0.0.1", port)).is_ok());
    let url = format!("https://localhost:{port}/");
    assert_has!(user.fails(&["nav", &url]), "ERR_CERT");
    assert_has!(user.ok(&["nav", &url, "--profile", "trusting", "--trust-cert", "cert.pem"]), "Secure");
}
