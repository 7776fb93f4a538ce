use crate::prelude::*;
use crate::present::{heading, place};
use tabwire_engine::{Entry, SnapshotOptions};

/// Show the page: its text, and a ref for each control
///
/// A long page is cut to 16,000 characters, starting from what is in view.
#[derive(Args)]
pub struct Snapshot {
    /// Only controls and headings
    #[arg(short, long)]
    interactive: bool,
    /// Only this part of the page
    #[arg(long = "in", value_name = "TARGET")]
    within: Option<Target>,
    /// One page of a long snapshot, counted from 1 at the top
    #[arg(long, value_name = "N", conflicts_with = "all")]
    page: Option<usize>,
    /// All of it, and the page behind a modal too
    #[arg(long)]
    all: bool,
    /// With the address of each link
    #[arg(long)]
    urls: bool,
}

fn entry(Entry { number, name, blocked, control }: Entry) -> serde_json::Value {
    let extra = control.extra;
    let mut states: Vec<_> = control.states.split_whitespace().filter(|state| *state != "holds:").collect();
    states.extend(blocked.then_some("blocked"));
    json!({
        "ref": format!("r{number}"), "tag": extra.tag, "type": extra.r#type, "role": control.role, "name": name,
        "value": extra.value, "states": states, "href": extra.href, "visible": !states.contains(&"hidden"), "bbox": extra.bbox,
    })
}

impl Command for Snapshot {
    const EXAMPLE: &str = "snapshot -i --in form";
    const POLICY: Policy = Policy::TELL;

    async fn run(self, call: &Call) -> Result<Reply> {
        let Self { interactive, within, page, all, urls } = self;
        let flags = [(interactive, " -i"), (within.is_some(), " --in TARGET"), (urls, " --urls")];
        let again = flags.iter().filter(|flag| flag.0).fold("snapshot".to_owned(), |again, flag| again + flag.1);
        let entries = call.format == crate::Format::Json;
        let snapshot =
            call.page().await?.snapshot(&SnapshotOptions { all, page, within, interactive, urls, entries }).await?;
        let text = call.excerpt(snapshot.excerpt, &again);
        let fields = if entries {
            json!({"text": text, "refs": snapshot.entries.into_iter().map(entry).collect::<Vec<_>>()})
        } else {
            json!({})
        };
        Ok(Reply { lead: heading(&snapshot.facts), ..Reply::lines(text) }.with(place(&snapshot.facts)).with(fields))
    }
}
