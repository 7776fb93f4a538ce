use crate::assert_has;
use crate::support::{Helper, Reply, User, eventually, repository};
use std::env::consts::{ARCH, OS};
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::{fs, thread};
use tabwire_engine::{chrome::find_chrome, platform::testing_build};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

/// A build whose executable leaves a mark and runs this machine's Chrome, with `padding` more files.
fn archive(padding: usize) -> Vec<u8> {
    let chrome = find_chrome(std::env::var_os("CHROMIUM_PATH").map(PathBuf::from).as_deref()).unwrap();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().unix_permissions(0o755);
    zip.start_file_from_path(testing_build(OS, ARCH).1, options).unwrap();
    write!(zip, "#!/bin/sh\necho \"$0\" > \"$HOME/ran\"\nexec '{}' \"$@\"\n", chrome.display()).unwrap();
    (0..padding).for_each(|at| {
        zip.start_file(format!("more/{at}"), options.compression_method(CompressionMethod::Stored)).unwrap()
    });
    zip.finish().unwrap().into_inner()
}

/// Answers one installer. It promises `missing` bytes more than it sends, and hangs up when the receiver is dropped.
fn mirror(version: &str, archive: Vec<u8>, missing: usize) -> (String, mpsc::Receiver<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (sent, told)) = (format!("http://{}/cft/", listener.local_addr().unwrap()), mpsc::sync_channel(0));
    let system = testing_build(OS, ARCH).0;
    let list = serde_json::json!({"channels": {"Stable": {"version": version}}}).to_string().into_bytes();
    let files = [
        ("last-known-good-versions.json".into(), list, 0),
        (format!("{version}/{system}/chrome-{system}.zip"), archive, missing),
    ];
    thread::spawn(move || {
        for ((path, body, missing), mut stream) in files.into_iter().zip(listener.incoming().flatten()) {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            assert_eq!(head[0], format!("GET /cft/{path} HTTP/1.1"));
            write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len() + missing)
                .unwrap();
            stream.write_all(&body).unwrap();
            while missing > 0 && sent.send(()).is_ok() {}
        }
    });
    (url, told)
}

fn installed(user: &User) -> Vec<String> {
    let entries = fs::read_dir(user.home().join(".local/share/tabwire/browsers")).into_iter().flatten().flatten();
    let mut names: Vec<_> =
        entries.map(|entry| entry.file_name().into_string().unwrap()).filter(|name| name != "install.lock").collect();
    names.sort();
    names
}

fn signal(installer: &mut Helper, signal: &str) {
    Command::new("kill").args([signal, &installer.0.id().to_string()]).status().unwrap();
    assert!(!installer.0.wait().unwrap().success());
}

#[test]
fn the_newest_fetched_chrome_is_used_and_old_ones_go() {
    let mut user = User::new();
    user.variables.clear();
    for version in ["99.0.1.2", "100.0.1.2", "100.0.1.10"] {
        assert_has!(
            user.ok(&["install", "--mirror", &mirror(version, archive(0), 0).0]),
            &format!("[installed Chrome for Testing {version}")
        );
    }
    assert_has!(user.ok(&["install", "--mirror", &mirror("100.0.1.10", Vec::new(), 0).0]), "already installed");
    assert_eq!(installed(&user), ["100.0.1.10", "100.0.1.2"]);
    assert_has!(user.open("<h1>Hello</h1>"), "# Hello");
    assert_has!(fs::read_to_string(user.home().join("ran")).unwrap(), "browsers/100.0.1.10/");
}

#[test]
fn a_bad_download_installs_nothing() {
    let user = User::new();
    let mut damaged = archive(0);
    damaged[70] ^= 0xff;
    let empty = ZipWriter::new(Cursor::new(Vec::new())).finish().unwrap().into_inner();
    for (version, archive, missing, why) in [
        ("../../x", Vec::new(), 0, "no stable version"),
        ("1.2", archive(0), 9, "cannot fetch"),
        ("1.2", b"<html>".to_vec(), 0, "cannot unpack"),
        ("1.2", damaged, 0, "cannot unpack"),
        ("1.2", empty, 0, "holds no Chrome"),
    ] {
        let url = mirror(version, archive, missing).0;
        assert_has!(user.fails(&["install", "--mirror", &url]), why, "nothing was installed");
        assert_eq!(installed(&user), [""; 0]);
    }
}

#[test]
fn an_interrupted_install_leaves_nothing_half_unpacked() {
    let user = User::new();
    let start = |url: &str| Helper(user.command(&["install", "--mirror", url]).stderr(Stdio::null()).spawn().unwrap());
    let (url, stalled) = mirror("1.2", archive(0), 9);
    let mut downloading = start(&url);
    stalled.recv().unwrap();
    signal(&mut downloading, "-INT");
    assert_eq!(installed(&user), [""; 0]);

    let large = archive(40_000);
    for (how, left) in [("-INT", &[][..]), ("-KILL", &["unpacking"])] {
        let mut unpacking = start(&mirror("1.2", large.clone(), 0).0);
        eventually("it unpacks", || installed(&user) == ["unpacking"]);
        signal(&mut unpacking, how);
        assert_eq!(installed(&user), left);
    }
    user.ok(&["install", "--mirror", &mirror("1.2", archive(0), 0).0]);
    assert_eq!(installed(&user), ["1.2"]);
}

#[test]
fn the_npm_package_runs_without_node_after_its_first_call() {
    let user = User::new();
    let run = |program: &str, words: &[&str]| {
        let reply: Reply = user.program(program).args(words).output().unwrap().into();
        assert_eq!(reply.status, 0, "{}{}", reply.out, reply.err);
        reply.out
    };
    let script = |path: &str| repository().join(path).to_string_lossy().into_owned();
    let packed = run("node", &[&script("packaging/npm/pack.mjs"), env!("CARGO_BIN_EXE_tabwire"), "."]);
    run(
        "npm",
        &["install", "--offline", "--ignore-scripts", "--prefix", "."]
            .into_iter()
            .chain(packed.lines())
            .collect::<Vec<_>>(),
    );
    let command = user.home().join("node_modules/.bin/tabwire");
    assert!(fs::read(&command).unwrap().starts_with(b"#!"));
    run("node", &[&script("crates/tabwire/tests/mcp/installed.mjs"), command.to_str().unwrap()]);
    assert!(fs::read(&command).unwrap() == fs::read(env!("CARGO_BIN_EXE_tabwire")).unwrap());
}

#[test]
fn the_manual_page_has_every_command_and_option() {
    let page = User::new().ok(&["man"]).replace("\\-", "-");
    for spec in tabwire_commands::registry::COMMANDS {
        assert_has!(page, &format!("\\fB{}", spec.name));
    }
    assert_has!(page, ".TH TABWIRE 1", "--session NAME", "TABWIRE_SESSION");
}
