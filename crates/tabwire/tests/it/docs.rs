use crate::support::{User, repository, site};
use std::fs;

#[test]
fn the_command_reference_is_current() {
    let (path, reference) = (repository().join("docs/commands.md"), tabwire_commands::help::reference());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &reference).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == reference, "run `UPDATE_DOCS=1 cargo test docs`");
}

#[test]
fn the_readmes_transcript_is_real() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let transcript = readme.split_once("```console\n").unwrap().1.split_once("```").unwrap().0;
    let transcript = transcript
        .replace("localhost:8000", &format!("{}/repository/examples", site().url.trim_start_matches("http://")));
    let user = User::new();
    user.ok(&["start"]);
    for step in transcript.split("$ tabwire ").skip(1) {
        let (line, reply) = step.split_once('\n').unwrap();
        assert_eq!(user.ok(&["run", "-c", line]).trim(), reply.trim());
    }
}
