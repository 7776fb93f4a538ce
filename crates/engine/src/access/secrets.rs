//! Values that the user declared, which an agent fills in by name and never gets to read.

use crate::access::hosts::Hosts;
use crate::view::escape::{inner, prose};
use crate::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

/// Put before a name, it stands for the value: in what is filled, and in what is printed.
const PREFIX: &str = "secret:";
/// Masking a shorter value would garble pages, and give the value away by what it garbles.
const SHORTEST: usize = 4;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Secret {
    name: String,
    value: String,
    /// The only sites on which it may be filled.
    sites: Option<Hosts>,
}

impl Secret {
    /// `label` is `NAME`, or `NAME@HOSTS`.
    pub fn new(label: &str, value: &str) -> Result<Self> {
        let (name, sites) =
            label.trim().split_once('@').map_or((label.trim(), None), |(name, sites)| (name, Some(sites)));
        if name.is_empty() || !name.chars().all(|char| char.is_ascii_alphanumeric() || char == '_') {
            return Err(Error::new(Code::Usage, "a secret's name has only letters, digits and _"));
        }
        if value.chars().count() < SHORTEST {
            return Err(Error::new(
                Code::Usage,
                format!("the secret {name} has fewer than {SHORTEST} characters, which is too short to mask"),
            ));
        }
        Ok(Self { name: name.into(), value: value.into(), sites: sites.map(str::parse).transpose()? })
    }

    /// Reads `NAME=value` lines. A value is taken as it stands, but for a pair of quotes around it.
    pub fn parse_file(text: &str) -> Result<Vec<Self>> {
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
        let read = |(line, number): (&str, usize)| {
            let at_line = |why: &str| {
                Error::new(Code::Usage, format!("line {number} of the secrets file: {why}"))
                    .hint("each line is NAME=value or NAME@HOSTS=value")
            };
            let (label, value) =
                line.trim_start_matches("export ").split_once('=').ok_or_else(|| at_line("it has no ="))?;
            let unquoted = ['"', '\''].iter().find_map(|quote| value.trim().strip_prefix(*quote)?.strip_suffix(*quote));
            Self::new(label, unquoted.unwrap_or(value.trim())).map_err(|error| at_line(&error.message))
        };
        lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#')).map(read).collect()
    }
}

/// A value as it stands in an address, a form, JSON, HTML and Markdown, and each of those in a reply.
fn spellings(value: &str) -> impl Iterator<Item = String> {
    let json = serde_json::json!(value).to_string();
    let in_form: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
    let in_path = in_form.replace('+', "%20");
    let in_component = ['!', '\'', '(', ')', '~']
        .iter()
        .fold(in_path.clone(), |text, mark| text.replace(&format!("%{:X}", *mark as u8), &mark.to_string()));
    let in_html = value.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let in_markdown =
        value.chars().flat_map(|char| "\\*_`[]".contains(char).then_some('\\').into_iter().chain([char])).collect();
    let forms = [
        value.into(),
        json[1..json.len() - 1].into(),
        in_form,
        in_path,
        in_component,
        in_html.replace('"', "&quot;"),
        in_html,
        in_markdown,
    ];
    forms.into_iter().flat_map(|form: String| [inner(&form), prose(&form), form]).filter(|form| form.len() >= SHORTEST)
}

#[derive(Default)]
pub struct Secrets {
    declared: RefCell<Vec<Secret>>,
    /// Each way in which a value may be written, longest first, and what stands for it. Old values stay.
    masks: RefCell<Vec<(String, String)>>,
}

impl Secrets {
    pub fn declare(&self, secrets: &[Secret]) {
        let (mut declared, mut masks) = (self.declared.borrow_mut(), self.masks.borrow_mut());
        for secret in secrets {
            if declared.contains(secret) {
                continue;
            }
            declared.retain(|other| !other.name.eq_ignore_ascii_case(&secret.name));
            declared.push(secret.clone());
            masks.extend(spellings(&secret.value).map(|form| (form, format!("{PREFIX}{}", secret.name))));
            masks.sort_by(|a, b| (b.0.len(), &b.0).cmp(&(a.0.len(), &a.0)));
            masks.dedup_by(|a, b| a.0 == b.0);
        }
    }

    pub fn names(&self) -> Vec<String> {
        self.declared.borrow().iter().map(|secret| format!("{PREFIX}{}", secret.name)).collect()
    }

    /// The secret that `text` stands for, if it stands for one.
    pub(crate) fn named(&self, text: &str) -> Result<Option<Secret>> {
        let declared = self.declared.borrow();
        // With none declared, as after a restart, a name in capitals is still not to be typed in as it stands.
        let is_meant = |name: &&str| {
            !declared.is_empty()
                || !name.is_empty() && name.chars().all(|char| matches!(char, 'A'..='Z' | '0'..='9' | '_'))
        };
        let Some(name) = text.strip_prefix(PREFIX).filter(is_meant) else { return Ok(None) };
        let unknown = || {
            let known = if declared.is_empty() { "none".into() } else { self.names().join(", ") };
            Error::new(Code::NotFound, format!("no secret is called {}; declared: {known}", prose(name)))
                .hint("the user declares secrets with --secrets FILE")
        };
        declared
            .iter()
            .find(|secret| secret.name.eq_ignore_ascii_case(name.trim()))
            .cloned()
            .map(Some)
            .ok_or_else(unknown)
    }

    pub fn mask(&self, text: &mut String) {
        let masks = self.masks.borrow();
        for (form, mask) in masks.iter() {
            // A text may have been cut short in the middle of a value.
            let Some((end, _)) = form.char_indices().nth(SHORTEST * 2) else { continue };
            let cut = text.match_indices(&form[..end]).filter_map(|(at, _)| {
                let shared: usize = text[at..]
                    .chars()
                    .zip(form.chars())
                    .take_while(|(a, b)| a == b)
                    .map(|(char, _)| char.len_utf8())
                    .sum();
                text[at + shared..].starts_with('…').then_some(at..at + shared)
            });
            cut.collect::<Vec<_>>().into_iter().rev().fold(usize::MAX, |later, span| {
                if span.end <= later {
                    text.replace_range(span.clone(), mask);
                }
                later.min(span.start)
            });
        }
        if !masks.iter().any(|(form, _)| text.contains(form)) {
            return;
        }
        // In one pass, so that a mask is never taken for part of another value.
        let (mut masked, mut rest) = (String::new(), text.as_str());
        while let Some(next) = rest.chars().next() {
            let standing = masks.iter().map(|(_, mask)| (mask, mask));
            let found = standing
                .chain(masks.iter().map(|(form, mask)| (form, mask)))
                .filter(|(form, _)| rest.starts_with(*form))
                .max_by_key(|(form, _)| form.len());
            let length = found.map_or(next.len_utf8(), |(form, _)| form.len());
            masked.push_str(found.map_or(&rest[..length], |(_, mask)| mask));
            rest = &rest[length..];
        }
        *text = masked;
    }
}

impl Secret {
    /// Its value, for a document of this origin.
    pub(crate) fn reveal(self, origin: &str) -> Result<String> {
        match &self.sites {
            Some(sites) if !url::Url::parse(origin).is_ok_and(|url| url.has_host() && sites.allows(&url)) => {
                let message =
                    format!("{PREFIX}{} is for {sites} only, and this field is on {}", self.name, prose(origin));
                Err(Error::new(Code::Forbidden, message).hint("check that this is the site that you mean"))
            }
            _ => Ok(self.value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_as_people_save_it() {
        let secrets =
            Secret::parse_file("\u{feff}# Bank\r\n\r\nexport A = pa$$=word \r\nB@Bank.Example='  x y'\r\n").unwrap();
        assert_eq!(
            secrets.iter().map(|secret| (&*secret.name, &*secret.value)).collect::<Vec<_>>(),
            [("A", "pa$$=word"), ("B", "  x y")]
        );
        assert!(
            secrets[1].clone().reveal("https://bank.example").is_ok()
                && secrets[1].clone().reveal("https://bank.example.evil.example").is_err()
        );
        let complaint = Secret::parse_file("A=fine\nhunter2").err().unwrap().message;
        assert!(complaint.contains("line 2") && !complaint.contains("hunter2"));
    }

    #[test]
    fn a_value_is_masked_when_it_is_cut_or_encoded_in_part() {
        let secrets = Secrets::default();
        assert!(secrets.named("secret:KEY").is_err() && secrets.named("secret:garden").unwrap().is_none());
        secrets.declare(&[Secret::new("KEY", "sk_live!p@ss_0123456789").unwrap()]);
        let mut text = r"sk_live!p@ss_01… sk_live!p%40ss_0123456789 sk\_live!p@ss\_0123456789".to_owned();
        secrets.mask(&mut text);
        assert_eq!(text, "secret:KEY… secret:KEY secret:KEY");
    }

    proptest::proptest! {
        #![proptest_config(crate::view::tests::seeded())]
        #[test]
        fn a_value_is_masked_however_it_is_written(value in r#"[a-c\[\]"\\&< é]{4,9}"#) {
            let secrets = Secrets::default();
            secrets.declare(&[Secret::new("KEY", &value).unwrap()]);
            for written in [value.clone(), inner(&value), url::form_urlencoded::byte_serialize(value.as_bytes()).collect()] {
                let mut text = format!("1{written}2");
                secrets.mask(&mut text);
                secrets.mask(&mut text);
                assert_eq!(text, "1secret:KEY2");
            }
        }
    }
}
