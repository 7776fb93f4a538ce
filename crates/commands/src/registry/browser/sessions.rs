use crate::prelude::*;
use crate::present::counted;
use tabwire_engine::Logins;

/// List the sessions in this profile's browser
#[derive(Args)]
pub struct Sessions {}

fn none() -> Reply {
    Reply::said("no sessions").with(json!({"sessions": []}))
}

impl Command for Sessions {
    const EXAMPLE: &str = "sessions";
    const POLICY: Policy = Policy { offline: Some(none), ..Policy::ASIDE };

    async fn run(self, call: &Call) -> Result<Reply> {
        let (mut text, mut listed) = (String::new(), Vec::new());
        for session in call.engine.sessions() {
            let tabs = session.list_tabs().await;
            let url = tabs.iter().find(|tab| tab.active).map_or("", |tab| &tab.url);
            let shared = session.logins == Logins::Profile;
            text += &format!(
                "[{}: {}, {}, {}]\n",
                session.name,
                if shared { "profile's logins" } else { "isolated" },
                counted(tabs.len(), "tab"),
                inner(url)
            );
            listed.push(json!({"name": session.name, "shares_logins": shared, "tabs_open": tabs.len(), "url": url}));
        }
        Ok(if listed.is_empty() { none() } else { Reply::lines(text).with(json!({"sessions": listed})) })
    }
}
