use crate::prelude::*;
use crate::present::counted;
use tabwire_engine::Stored;

/// List, set or clear the page's local storage
#[derive(Args)]
pub struct Storage {
    /// list [KEY], set KEY VALUE or clear [KEY]; list by default
    #[arg(value_enum, ignore_case = true)]
    action: Option<Action>,
    /// One key, whose value is printed whole
    key: Option<String>,
    /// For set
    value: Option<String>,
    /// The tab's session storage instead
    #[arg(long)]
    tab: bool,
    /// One page of many
    #[arg(long, value_name = "N")]
    page: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Action {
    List,
    Set,
    Clear,
}

impl Command for Storage {
    const EXAMPLE: &str = "storage set theme dark";
    const POLICY: Policy = Policy::READ;

    fn check(&self) -> Result<()> {
        if (self.action == Some(Action::Set)) == self.value.is_some() {
            Ok(())
        } else {
            Err(Error::new(Code::Usage, "set, and only set, takes a KEY and a VALUE"))
        }
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let page = call.page().await?;
        let set: Vec<_> =
            self.key.clone().zip(self.value).map(|(name, value)| Stored { name, value }).into_iter().collect();
        let mut entries = page.storage(self.tab, &set, &[]).await?;
        entries.retain(|entry| self.key.as_ref().is_none_or(|key| entry.name == *key));
        let (fields, keys) = (json!({"entries": entries}), counted(entries.len(), "key"));
        Ok(match (self.action.unwrap_or(Action::List), entries.first().filter(|_| self.key.is_some())) {
            (Action::Set, _) => Reply::said(format!("set {keys}")),
            (Action::Clear, _) => {
                page.storage(self.tab, &[], &entries.into_iter().map(|entry| entry.name).collect::<Vec<_>>()).await?;
                Reply::said(format!("cleared {keys}"))
            }
            (Action::List, Some(only)) => Reply::data(only.value.clone()).with(fields),
            (Action::List, None) => {
                let lines = entries
                    .iter()
                    .map(|entry| format!("[key {} ={}]\n", quoted(&entry.name, 200), quoted(&entry.value, 200)));
                call.listing("key", lines.collect(), "", self.page)?.with(fields)
            }
        })
    }
}
