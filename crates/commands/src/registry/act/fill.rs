use crate::prelude::*;
use crate::present::{counted, field};

/// Replace the values of fields or editors, and check that they hold them
///
/// A value that is cut short, reverted or impossible fails, and the old one is put back. Parts that the page turns
/// into tags or the steps of a path count as held.
#[derive(Args)]
pub struct Fill {
    /// Each field, then its value
    #[arg(value_names = ["TARGET", "VALUE"], required = true, num_args = 2..)]
    pairs: Vec<String>,
    /// Press Enter afterwards
    #[arg(long)]
    submit: bool,
}

impl Command for Fill {
    const EXAMPLE: &str = "fill r1 ada@example.com r2 hunter2 --submit";
    const POLICY: Policy = Policy::ACT;

    fn check(&self) -> Result<()> {
        let odd = Error::new(Code::Usage, "the last TARGET has no VALUE")
            .hint("put quotes around a target or a value that has spaces");
        if self.pairs.len().is_multiple_of(2) { Ok(()) } else { Err(odd) }
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let pairs: Vec<_> = self.pairs.chunks(2).map(|pair| (Target::from(pair[0].clone()), pair[1].clone())).collect();
        let outcome = call.page().await?.fill(&pairs, self.submit).await?;
        let filled = outcome.result.unwrap_or_default();
        let mut done = format!("filled {}", counted(pairs.len(), "field"));
        done += if self.submit { ", pressed Enter" } else { "" };
        let unshown: Vec<_> = filled.iter().filter_map(|one| field(one, &outcome.report)).collect();
        done += &if unshown.is_empty() { String::new() } else { format!(": {}", unshown.join(", ")) };
        let fields = json!({"values": filled.iter().map(|one| &one.value).collect::<Vec<_>>(), "exact": filled.iter().all(|one| one.exact)});
        Ok(call.report(Some(done), outcome.report).with(fields))
    }
}
