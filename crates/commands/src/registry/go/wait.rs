use crate::prelude::*;
use std::time::Duration;
use tabwire_engine::{Condition, Presence};

/// Wait for an element, a text, an address or a script, and show what changed
#[derive(Args)]
pub struct Wait {
    /// The element to wait for; or the text, address or script
    #[arg(value_name = "TARGET")]
    what: String,
    /// It is a text on the page, in any letter case
    #[arg(long, conflicts_with_all = ["url", "js"])]
    text: bool,
    /// It is a part of the address, with * for anything
    #[arg(long, conflicts_with = "js")]
    url: bool,
    /// It is a script that must give a true value
    #[arg(long)]
    js: bool,
    /// What the element or the text must be; attached by default
    #[arg(long, value_enum, ignore_case = true, conflicts_with_all = ["url", "js"])]
    state: Option<State>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum State {
    Attached,
    Visible,
    Hidden,
}

impl Command for Wait {
    const EXAMPLE: &str = "wait --text 'Order placed' --timeout 60";
    const POLICY: Policy = Policy::ACT;

    async fn run(self, call: &Call) -> Result<Reply> {
        let presence = match self.state {
            Some(State::Attached) | None => Presence::Attached,
            Some(State::Visible) => Presence::Visible,
            Some(State::Hidden) => Presence::Hidden,
        };
        let condition = match self {
            Self { text: true, what, .. } => Condition::Text(what, presence),
            Self { url: true, what, .. } => Condition::Url(what),
            Self { js: true, what, .. } => Condition::Script(what),
            Self { what, .. } => Condition::Element(Target::from(what), presence),
        };
        let (began, limit) = (tokio::time::Instant::now(), call.timeout.unwrap_or(Duration::from_secs(30)));
        let report = call.page_within(began + limit + Duration::from_secs(1)).await?.wait(&condition, limit).await?;
        Ok(call.report(Some(format!("waited {:.1} s", began.elapsed().as_secs_f64())), report))
    }
}
