use crate::support::Chrome;
use serde_json::Value;
use tabwire_cdp::{calls, events, types};

#[test]
fn every_message_and_field_is_in_the_protocol_that_chrome_serves() {
    let protocol = Chrome::new().get("/json/protocol");
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let plain = |name: &str| name.replace("r#", "").replace('_', "").to_lowercase();
    let tables = [
        (calls::SHAPES, "commands", "returns"),
        (events::SHAPES, "events", "parameters"),
        (types::SHAPES, "types", "properties"),
    ];
    for (shapes, section, read_from) in tables {
        for shape in shapes {
            let (domain, name) = shape.name.split_once('.').unwrap();
            let domain = list(&protocol["domains"]).into_iter().find(|entry| entry["domain"] == domain).unwrap();
            let entry = list(&domain[section]).into_iter().find(|entry| entry["name"] == name || entry["id"] == name);
            let entry = entry.unwrap_or_else(|| panic!("Chrome has no {}", shape.name));
            let is = |field: &Value, ours: &str| plain(field["name"].as_str().unwrap()) == plain(ours);
            for (fields, key) in [(shape.sent, "parameters"), (shape.read, read_from)] {
                for ours in fields {
                    assert!(list(&entry[key]).iter().any(|field| is(field, ours)), "{} has no {ours}", shape.name);
                }
            }
            for needed in
                list(&entry["parameters"]).iter().filter(|field| section == "commands" && field["optional"] != true)
            {
                assert!(shape.sent.iter().any(|ours| is(needed, ours)), "{} needs {}", shape.name, needed["name"]);
            }
        }
    }
}
