use crate::prelude::*;
use std::path::PathBuf;
use tabwire_engine::Mock;

/// Block or mock the requests whose address is like a pattern; alone, list the routes
#[derive(Args)]
#[command(group = clap::ArgGroup::new("mock").multiple(true).requires("pattern").conflicts_with_all(["block", "clear"]))]
pub struct Route {
    /// A part of the address, with * for anything
    pattern: Option<String>,
    /// Make them fail
    #[arg(long, requires = "pattern", conflicts_with = "clear")]
    block: bool,
    /// Answer them with this text
    #[arg(long, value_name = "TEXT", group = "mock", conflicts_with = "file")]
    body: Option<String>,
    /// Answer them with this file
    #[arg(long, group = "mock")]
    file: Option<PathBuf>,
    /// With this status; 200 by default
    #[arg(long, value_name = "CODE", group = "mock", value_parser = clap::value_parser!(u16).range(200..600))]
    status: Option<u16>,
    /// With this content type; JSON if the body is, else HTML
    #[arg(long = "type", value_name = "MIME", group = "mock")]
    kind: Option<String>,
    /// Remove this route, or all
    #[arg(long)]
    clear: bool,
}

impl Command for Route {
    const EXAMPLE: &str = "route '/api/cart' --status 503";
    const POLICY: Policy = Policy { recorded: true, ..Policy::READ };

    fn check(&self) -> Result<()> {
        let mocks = self.body.is_some() || self.file.is_some() || self.status.is_some();
        match &self.kind {
            Some(kind) if kind.contains(char::is_control) => {
                Err(Error::new(Code::Usage, "a content type is one line of text"))
            }
            _ if self.pattern.is_some() && !(mocks || self.block || self.clear) => {
                Err(Error::new(Code::Usage, "give --block, --body, --file, --status or --clear"))
            }
            _ => Ok(()),
        }
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let body = match &self.file {
            Some(file) => call
                .path(file)
                .and_then(|path| std::fs::read(&path).map_err(|error| Error::file("read", &path, &error)))?,
            None => self.body.unwrap_or_default().into_bytes(),
        };
        let is_json = serde_json::from_slice::<serde::de::IgnoredAny>(&body).is_ok();
        let content_type =
            self.kind.unwrap_or_else(|| if is_json { "application/json" } else { "text/html; charset=utf-8" }.into());
        let answer = (!self.block).then_some(Mock { status: self.status.unwrap_or(200), content_type, body });
        let change = |rules: &mut tabwire_engine::Rules| {
            rules.routes.retain(|route| self.pattern.as_ref().map_or(!self.clear, |pattern| route.pattern != *pattern));
            rules.routes.extend(
                self.pattern.clone().filter(|_| !self.clear).map(|pattern| tabwire_engine::Route { pattern, answer }),
            );
        };
        call.page().await?.change_rules(change).await?;
        let routes = call.session()?.rules().routes;
        let effect = |route: &tabwire_engine::Route| {
            route
                .answer
                .as_ref()
                .map_or("blocked".into(), |mock| format!("{} with {} bytes", mock.status, mock.body.len()))
        };
        let lines =
            routes.iter().map(|route| format!("[route {} {}]\n", quoted(&route.pattern, 200), effect(route))).collect();
        let objects: Vec<_> = routes
            .iter()
            .map(|route| json!({"pattern": route.pattern, "status": route.answer.as_ref().map(|mock| mock.status)}))
            .collect();
        Ok(Reply { text: lines, ..Reply::said(crate::present::counted(routes.len(), "route")) }
            .with(json!({"routes": objects})))
    }
}
