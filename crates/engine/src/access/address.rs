//! Addresses as people type them.

use crate::{Code, Error, Result};
use url::{Host, Url};

const WITHOUT_SLASHES: [&str; 8] = ["about", "data", "file", "blob", "view-source", "javascript", "mailto", "chrome"];

/// An address needs no scheme: loopback gets `http`, and the rest `https`.
pub fn parse_address(text: &str) -> Result<Url> {
    let text = text.trim();
    let invalid = |error| Error::new(Code::BadUrl, format!("{text:?} is not a URL: {error}"));
    if let Ok(url) = Url::parse(text)
        && (url.has_host() || WITHOUT_SLASHES.contains(&url.scheme()))
    {
        return match url.scheme() {
            "javascript" => Err(Error::new(Code::BadUrl, "a javascript: URL is not a page").hint("use `eval SCRIPT`")),
            _ => Ok(url),
        };
    }
    if text.starts_with(['/', '.']) && !text.starts_with("//") {
        return Err(Error::new(Code::BadUrl, format!("{text:?} has no host"))
            .hint("give the whole address; a file's begins with file://"));
    }
    let rest = text.trim_start_matches('/');
    let whole = if text.contains("://") && Url::parse(text).is_err() && !text.contains('?') {
        text.into()
    } else {
        format!("http://{rest}")
    };
    let plain = Url::parse(&whole).map_err(invalid)?;
    if is_loopback(&plain) { Ok(plain) } else { Url::parse(&format!("https://{rest}")).map_err(invalid) }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::parse_address;

    #[test]
    fn a_scheme_is_supplied() {
        for (typed, meant) in [
            ("localhost:3000/a", "http://localhost:3000/a"),
            (" 127.0.0.1:8 ", "http://127.0.0.1:8/"),
            ("[::1]:8", "http://[::1]:8/"),
            ("Shop.Example:8443?next=http://a", "https://shop.example:8443/?next=http://a"),
            ("HTTP://shop.example", "http://shop.example/"),
            ("about:blank", "about:blank"),
        ] {
            assert_eq!(parse_address(typed).unwrap().as_str(), meant);
        }
    }

    #[test]
    fn what_is_no_page_is_refused() {
        for typed in ["", "two words", "/tmp/a.html", "javascript:1", "http://"] {
            assert!(parse_address(typed).is_err(), "{typed}");
        }
    }
}
