//! What an action aims at, as callers write it.

use crate::view::escape::quoted;
use regex_lite::Regex;
use std::{fmt, sync::LazyLock};

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Ref(u64),
    Css(String),
    Named { role: String, name: String, row: Option<String> },
}

impl From<String> for Target {
    fn from(text: String) -> Self {
        static NAMED: LazyLock<Regex> = LazyLock::new(|| {
            let string = r#"("(?:\\.|[^"\\])*"|'[^']*'|“[^”]*”)"#;
            Regex::new(&format!(r"(?is)^\[?([a-z]+)\s+{string}(?:\s+in\s+{string})?\]?$")).expect("a valid pattern")
        });
        let text = text.trim();
        // A whole control may be pasted from a snapshot: `[r4 button "Save"]`.
        let bare =
            text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).and_then(|inside| inside.split(' ').next());
        let digits = bare.unwrap_or(text).trim_start_matches('@').strip_prefix(['r', 'R']);
        if let Some(number) = digits.filter(|digits| !digits.starts_with('+')).and_then(|digits| digits.parse().ok()) {
            return Self::Ref(number);
        }
        match text.ends_with(['"', '\'', '”', ']']).then(|| NAMED.captures(text)).flatten() {
            Some(parts) => Self::Named {
                role: parts[1].to_lowercase(),
                name: unquote(&parts[2]),
                row: parts.get(3).map(|row| unquote(row.as_str())),
            },
            None => Self::Css(text.into()),
        }
    }
}

fn unquote(string: &str) -> String {
    let mut chars = string.chars();
    chars.next();
    chars.next_back();
    let mut text = String::new();
    while let Some(char) = chars.next() {
        text.push(if char == '\\' { chars.next().unwrap_or(char) } else { char });
    }
    text
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ref(number) => write!(out, "r{number}"),
            Self::Css(selector) => out.write_str(selector),
            Self::Named { role, name, row } => {
                write!(out, "{role} {}", quoted(name, usize::MAX))?;
                row.iter().try_for_each(|row| write!(out, " in {}", quoted(row, usize::MAX)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Target;

    #[test]
    fn each_spelling_is_understood() {
        let parse = |text: &str| Target::from(text.to_owned());
        for spelling in ["r7", "@r7", " R7\n", "[r7]", "[r7 button \"Save\"]"] {
            assert_eq!(parse(spelling), Target::Ref(7));
        }
        for selector in ["[role=tab]", "a[title=\"x\"]", "ruby", "form [name=\"q\"]"] {
            assert_eq!(parse(selector), Target::Css(selector.into()));
        }
        let named = Target::Named { role: "button".into(), name: "Say \"hi\"".into(), row: Some("Ada".into()) };
        assert_eq!(parse(r#"Button "Say \"hi\"" IN 'Ada'"#), named);
        assert_eq!(parse(&named.to_string()), named);
    }
}
