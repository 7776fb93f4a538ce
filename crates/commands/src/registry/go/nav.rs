use crate::prelude::*;
use tabwire_engine::parse_address;

/// Go to a page, and show it
#[derive(Args)]
pub struct Nav {
    /// Without a scheme, loopback gets http and the rest https
    url: String,
}

impl Command for Nav {
    const EXAMPLE: &str = "nav example.com";
    const POLICY: Policy = Policy { leaves: true, ..Policy::GO };

    fn check(&self) -> Result<()> {
        parse_address(&self.url).map(drop)
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        Ok(call.report(None, call.page().await?.navigate(&parse_address(&self.url)?).await?))
    }
}
