//! The page as data: its text, its markup, its tables, its print and the file that it shows.

use crate::view::escape::prose;
use crate::{Code, Error, Page, Result, Target};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;
use serde_json::json;
use std::io::Write;
use tabwire_cdp::calls::*;

impl Page {
    /// Runs an operation on the first match of `target`, or on the whole page.
    async fn read<T: DeserializeOwned>(&self, operation: &str, target: Option<&Target>) -> Result<T> {
        self.persist(async || {
            let (document, id) = match target {
                Some(target) => self.locate_now(target).await.map(|element| (element.document, Some(element.id)))?,
                None => (self.main_document().await?, None),
            };
            self.ask(&document, operation, json!([id]))
                .await
                .map_err(|error| error.about(&target.map_or("the page".into(), |target| prose(&target.to_string()))))
        })
        .await
    }

    pub async fn content(&self, within: Option<&Target>, html: bool) -> Result<String> {
        self.read(if html { "html" } else { "text" }, within).await
    }

    /// What is visible of the main content, in the few tags that Markdown has.
    pub async fn readable_html(&self, within: Option<&Target>) -> Result<String> {
        self.read("readableHtml", within).await
    }

    pub async fn table(&self, target: Option<&Target>) -> Result<Vec<Vec<String>>> {
        self.read("tableRows", target).await
    }

    /// Returns how many bytes were written.
    pub async fn print(&self, landscape: bool, out: &mut impl Write) -> Result<u64> {
        let printed = self
            .race(self.tab.link.call(PrintToPdf { landscape, print_background: true, transfer_mode: "ReturnAsStream" }))
            .await?;
        self.drain(printed.stream, out).await
    }

    /// Fetches a file with the session's logins. Returns how many bytes were written.
    pub async fn fetch(&self, url: &url::Url, out: &mut impl Write) -> Result<u64> {
        self.admit(url)?;
        let failed =
            |why: String| Error::new(Code::NavigationFailed, format!("cannot fetch {}: {why}", prose(url.as_str())));
        if !url.scheme().starts_with("http") {
            return Err(failed("only http and https can be fetched".into()));
        }
        let call = LoadResource {
            frame_id: self.tab.id.clone(),
            url: url.to_string(),
            options: json!({"disableCache": false, "includeCredentials": true}),
        };
        match self.race(self.tab.link.call(call)).await?.resource {
            resource if resource.success => self.drain(resource.stream, out).await,
            resource if resource.http_status_code >= 400.0 => {
                Err(failed(format!("HTTP {}", resource.http_status_code)))
            }
            resource => Err(failed(crate::go::navigate::explain(&resource.net_error_name))),
        }
    }

    async fn drain(&self, handle: String, out: &mut impl Write) -> Result<u64> {
        let mut written = 0;
        loop {
            let chunk = self.race(self.tab.link.call(ReadStream { handle: handle.clone(), size: 1 << 20 })).await?;
            let bytes = if chunk.base64_encoded {
                BASE64_STANDARD.decode(chunk.data).unwrap_or_default()
            } else {
                chunk.data.into_bytes()
            };
            out.write_all(&bytes).map_err(|error| Error::file("write", "the file".as_ref(), &error))?;
            written += bytes.len() as u64;
            if chunk.eof {
                self.tab.link.send(CloseStream { handle });
                return Ok(written);
            }
        }
    }
}
