use crate::prelude::*;
use crate::present::counted;
use regex_lite::{Regex, RegexBuilder};
use tabwire_engine::view::fold;

/// Show the lines of the whole page that have a text, with their refs
#[derive(Args)]
pub struct Find {
    /// In any letter case; /like this/ for a regular expression
    text: String,
    /// The text is a regular expression
    #[arg(long)]
    regex: bool,
    /// How many lines to show around each match
    #[arg(long, value_name = "N", default_value_t = 1)]
    context: usize,
    /// One page of many results
    #[arg(long, value_name = "N", default_value_t = 1)]
    page: usize,
}

impl Find {
    fn pattern(&self) -> Result<Option<Regex>> {
        let slashed = self
            .text
            .strip_prefix('/')
            .and_then(|rest| rest.strip_suffix('/').or(rest.strip_suffix("/i")))
            .filter(|inside| !inside.is_empty());
        let build = |pattern| RegexBuilder::new(pattern).case_insensitive(true).build();
        slashed
            .or(self.regex.then_some(&self.text))
            .map(build)
            .transpose()
            .map_err(|error| Error::new(Code::Usage, format!("the pattern is not valid: {error}")))
    }
}

impl Command for Find {
    const EXAMPLE: &str = "find 'order total'";
    const POLICY: Policy = Policy::READ;

    fn check(&self) -> Result<()> {
        if self.text.trim().is_empty() {
            Err(Error::new(Code::Usage, "the text to find is empty"))
        } else {
            self.pattern().map(drop)
        }
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let (pattern, wanted) = (self.pattern()?, fold(&self.text));
        let test = |line: &str| {
            pattern.as_ref().map_or_else(|| fold(line).contains(&wanted), |pattern| pattern.is_match(line))
        };
        let found = call.page().await?.find(test, self.context, self.page).await?;
        let fields = json!({"matches": found.matches, "text": found.text});
        let mut reply = Reply { text: found.text, ..Reply::said(counted(found.matches, "matching line")) };
        if self.page < found.pages {
            reply.text += &format!(
                "[more: {} of {}]\n",
                (call.spell)(&format!("find TEXT --page {}", self.page + 1)),
                found.pages
            );
        }
        Ok(reply.with(fields))
    }
}
