use crate::support::{Reply, User, repository, site};

/// The clients are the official TypeScript SDK's, in `tests/mcp`.
fn run_in_node(file: &str) {
    let user = User::new();
    let mut node = user.program("node");
    node.arg(repository().join("crates/tabwire/tests/mcp").join(file))
        .env("TABWIRE", env!("CARGO_BIN_EXE_tabwire"))
        .env("SITE", &site().url);
    let reply: Reply = node.output().unwrap().into();
    assert_eq!(reply.status, 0, "{}{}", reply.out, reply.err);
}

#[test]
fn every_example_of_each_tool_works_over_stdio() {
    run_in_node("tools.mjs");
}

#[test]
fn stdio_clients_are_kept_apart_and_to_their_files() {
    run_in_node("stdio.mjs");
}

#[test]
fn http_is_guarded_and_its_sessions_are_isolated() {
    run_in_node("http.mjs");
}
