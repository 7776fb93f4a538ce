use crate::support::{User, repository, site};
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

fn assert_current(page: &str, generated: &str) {
    let path = repository().join("docs").join(page);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, generated).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == generated, "run `UPDATE_DOCS=1 cargo test docs`");
}

#[test]
fn the_command_reference_is_current() {
    assert_current("commands.md", &tabwire_commands::help::reference());
}

fn listed_tools() -> Vec<Value> {
    let user = User::new();
    let mut server = user.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "docs", "version": "1"}});
    for message in [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
    ] {
        writeln!(server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }
    let list = BufReader::new(server.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    server.wait().unwrap();
    serde_json::from_str::<Value>(&list).unwrap()["result"]["tools"].as_array().unwrap().clone()
}

fn tool_section(tool: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let (schema, hints) = (&tool["inputSchema"], &tool["annotations"]);
    let parameter = |(name, facts): (&String, &Value)| {
        let choices = facts["enum"].as_array().map(|choices| choices.iter().map(text).collect::<Vec<_>>().join(" or "));
        let required = schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        let notes = [
            choices.or(Some(text(&facts["type"]))),
            required.then(|| "required".into()),
            facts.get("default").map(|default| format!("`{default}` by default")),
            facts.get("description").map(text),
        ];
        format!("- `{name}`: {}\n", notes.into_iter().flatten().collect::<Vec<_>>().join("; "))
    };
    let parameters: String = schema["properties"].as_object().unwrap().iter().map(parameter).collect();
    let effect = [("readOnlyHint", " (read-only)"), ("destructiveHint", " (destructive)")]
        .iter()
        .find(|(hint, _)| hints[hint] == true);
    let section = format!(
        "\n## {}{}\n\n{}\n\n{parameters}",
        text(&tool["name"]),
        effect.map_or("", |effect| effect.1),
        text(&tool["description"])
    );
    section.trim_end().to_owned() + "\n"
}

#[test]
fn the_tool_reference_is_current() {
    let head = "# MCP tools\n\n<!-- Generated from the server's own list: `UPDATE_DOCS=1 cargo test docs` rewrites it. -->\n\n\
        These are the tools of [the MCP server](mcp.md), as a model sees them. Over HTTP each also takes `sessionId`.\n";
    assert_current("mcp-tools.md", &(head.to_owned() + &listed_tools().iter().map(tool_section).collect::<String>()));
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
