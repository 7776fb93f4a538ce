use crate::prelude::*;
use tabwire_engine::act::Chord;

/// Press a key or a chord, on an element or on whatever has the focus
#[derive(Args)]
pub struct Press {
    /// The element to focus first; given alone, this is the key
    #[arg(value_name = "TARGET")]
    first: String,
    /// As Enter, Tab, ArrowDown, a or ctrl+a, in any letter case
    key: Option<String>,
}

impl Press {
    fn chord(&self) -> Result<Chord> {
        self.key.as_ref().unwrap_or(&self.first).parse()
    }
}

impl Command for Press {
    const EXAMPLE: &str = "press Enter";
    const POLICY: Policy = Policy::ACT;

    fn check(&self) -> Result<()> {
        self.chord().map(drop)
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let (chord, target) = (self.chord()?, self.key.map(|_| Target::from(self.first)));
        let verb = format!("pressed {}{}", inner(&chord.to_string()), if target.is_some() { " on" } else { "" });
        Ok(call.acted(&verb, call.page().await?.press(target.as_ref(), &chord).await?))
    }
}
