//! Keys by the names that people give them, on a US keyboard.

use crate::{Code, Error, Result};
use std::str::FromStr;
use tabwire_cdp::calls::DispatchKeyEvent;

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;
/// The name that a page sees, other names, the key code and the modifier bit.
const NAMED: [(&str, &str, u32, u8); 21] = [
    ("Alt", "option opt", 18, ALT),
    ("Control", "ctrl ctl", 17, CONTROL),
    ("Meta", "cmd command super win", 91, META),
    ("Shift", "", 16, SHIFT),
    ("Enter", "return", 13, 0),
    ("Tab", "", 9, 0),
    ("Escape", "esc", 27, 0),
    ("Backspace", "", 8, 0),
    ("Delete", "del", 46, 0),
    ("Insert", "ins", 45, 0),
    ("Home", "", 36, 0),
    ("End", "", 35, 0),
    ("PageUp", "pgup", 33, 0),
    ("PageDown", "pgdn", 34, 0),
    ("ArrowLeft", "left", 37, 0),
    ("ArrowUp", "up", 38, 0),
    ("ArrowRight", "right", 39, 0),
    ("ArrowDown", "down", 40, 0),
    ("CapsLock", "", 20, 0),
    ("ContextMenu", "menu", 93, 0),
    ("Pause", "", 19, 0),
];
/// A key's plain and shifted characters, its physical name and its key code.
const PUNCTUATION: [(&str, &str, u32); 12] = [
    ("  ", "Space", 32),
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

#[derive(Clone, Debug, Default, PartialEq)]
struct Key {
    name: String,
    code: String,
    number: u32,
    text: String,
    /// Its bit, if it is a modifier.
    modifier: u8,
    /// Whether Shift is needed to make its character.
    shifted: bool,
}

/// A key, and the modifiers that are held while it is pressed.
#[derive(Clone, Debug, PartialEq)]
pub struct Chord {
    held: Vec<Key>,
    key: Key,
}

impl Key {
    fn of_char(char: char) -> Self {
        let upper = char.to_ascii_uppercase();
        let digit = char.to_digit(10).map(|digit| digit as usize).or(SHIFTED_DIGITS.find(char));
        let (code, number, shifted) = match (digit, PUNCTUATION.iter().find(|key| key.0.contains(char))) {
            _ if char == '\n' => return Self::named("Enter").unwrap_or_default(),
            _ if char == '\t' => return Self::named("Tab").unwrap_or_default(),
            _ if char.is_ascii_alphabetic() => (format!("Key{upper}"), upper as u32, char == upper),
            (Some(digit), _) => (format!("Digit{digit}"), 48 + digit as u32, !char.is_ascii_digit()),
            (_, Some((chars, code, number))) => (code.to_string(), *number, !chars.starts_with(char)),
            _ => (String::new(), 0, false),
        };
        Self { name: char.into(), code, number, text: char.into(), modifier: 0, shifted }
    }

    fn named(word: &str) -> Option<Self> {
        let mut chars = word.chars();
        if let (Some(only), None) = (chars.next(), chars.next()) {
            return Some(Self::of_char(only));
        }
        let word = word.to_lowercase().replace(['_', ' ', '-'], "");
        let word = if matches!(&*word, "mod" | "controlormeta") {
            crate::platform::SHORTCUT_MODIFIER.to_lowercase()
        } else {
            word
        };
        if let Some(&(name, _, number, modifier)) = NAMED
            .iter()
            .find(|key| key.0.eq_ignore_ascii_case(&word) || key.1.split_whitespace().any(|alias| alias == word))
        {
            let code = if modifier == 0 { name.into() } else { format!("{name}Left") };
            return Some(Self {
                name: name.into(),
                code,
                number,
                text: if number == 13 { "\r" } else { "" }.into(),
                modifier,
                shifted: false,
            });
        }
        if let Some(number) = word
            .strip_prefix('f')
            .and_then(|digits| digits.parse::<u32>().ok())
            .filter(|number| (1..=24).contains(number))
        {
            return Some(Self {
                name: format!("F{number}"),
                code: format!("F{number}"),
                number: 111 + number,
                ..Self::default()
            });
        }
        let punctuation = PUNCTUATION.iter().find(|key| key.1.eq_ignore_ascii_case(&word)).map(|key| key.0);
        let single = word.strip_prefix("key").or(word.strip_prefix("digit")).filter(|rest| rest.len() == 1);
        punctuation.or(single).or((word == "plus").then_some("+"))?.chars().next().map(Self::of_char)
    }

    fn event(&self, kind: &'static str, modifiers: u8) -> DispatchKeyEvent {
        DispatchKeyEvent {
            r#type: kind,
            key: self.name.clone(),
            code: self.code.clone(),
            windows_virtual_key_code: self.number,
            modifiers,
            ..Default::default()
        }
    }
}

fn unknown(word: &str) -> Error {
    Error::new(Code::Usage, format!("{word:?} is not a key"))
        .hint("name one as Enter, Tab, Escape, ArrowDown, F5, a or ctrl+a; `type TARGET TEXT` types words")
}

fn held_keys(words: &str) -> Result<Vec<Key>> {
    let words = words.split(['+', ',']).map(str::trim).filter(|word| !word.is_empty());
    words
        .map(|word| {
            Key::named(word)
                .filter(|key| key.modifier != 0)
                .ok_or_else(|| Error::new(Code::Usage, format!("{word:?} is not ctrl, shift, alt or meta")))
        })
        .collect()
}

/// The bits for modifiers named as `ctrl+shift`.
pub fn modifiers(words: &str) -> Result<u8> {
    Ok(held_keys(words)?.iter().fold(0, |bits, key| bits | key.modifier))
}

impl FromStr for Chord {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = if text.trim().is_empty() { text } else { text.trim() };
        let last = text.char_indices().last().map_or(0, |(at, _)| at);
        let (before, word) = text[..last].rfind('+').map_or(("", text), |at| (&text[..at], text[at + 1..].trim()));
        let (held, mut key) = (held_keys(before)?, Key::named(word).ok_or_else(|| unknown(word))?);
        // In a chord a letter names its key, whatever its case: Ctrl+A is not Ctrl+Shift+A.
        if let Some(char) = key.text.chars().next().filter(|char| !held.is_empty() && *char != '\r') {
            let shifted = PUNCTUATION.iter().find(|key| key.0.starts_with(char)).and_then(|key| key.0.chars().last());
            let shifted = shifted.or(char.to_digit(10).and_then(|digit| SHIFTED_DIGITS.chars().nth(digit as usize)));
            let shift = held.iter().any(|key| key.modifier == SHIFT);
            key = Key::of_char(if shift {
                shifted.unwrap_or(char.to_ascii_uppercase())
            } else {
                char.to_ascii_lowercase()
            });
        }
        Ok(Self { held, key })
    }
}

impl std::fmt::Display for Chord {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.held.iter().try_for_each(|key| write!(out, "{}+", key.name))?;
        out.write_str(if self.key.name == " " { "Space" } else { &self.key.name })
    }
}

impl Chord {
    pub(super) fn of_char(char: char) -> Self {
        Self { held: Vec::new(), key: Key::of_char(char) }
    }

    pub(crate) fn events(&self) -> Vec<DispatchKeyEvent> {
        let (mut events, mut bits) = (Vec::new(), 0);
        for key in &self.held {
            bits |= key.modifier;
            events.push(key.event("rawKeyDown", bits));
        }
        let all = bits | if self.key.shifted { SHIFT } else { 0 };
        let text = if all & !SHIFT == 0 { self.key.text.clone() } else { String::new() };
        let down = self.key.event(if text.is_empty() { "rawKeyDown" } else { "keyDown" }, all | self.key.modifier);
        events.extend([
            DispatchKeyEvent { text, commands: self.editing_command(bits).into_iter().collect(), ..down },
            self.key.event("keyUp", all),
        ]);
        for key in self.held.iter().rev() {
            bits &= !key.modifier;
            events.push(key.event("keyUp", bits));
        }
        events
    }

    /// On macOS these shortcuts belong to the menu bar, which injected keys never reach.
    fn editing_command(&self, bits: u8) -> Option<&'static str> {
        let commands = [("a", "selectAll"), ("c", "copy"), ("x", "cut"), ("v", "paste"), ("z", "undo"), ("Z", "redo")];
        commands.iter().find(|(name, _)| bits & !SHIFT == META && *name == self.key.name).map(|(_, command)| *command)
    }
}

#[cfg(test)]
mod tests {
    use super::Chord;

    #[test]
    fn chords_are_read_in_any_case() {
        let read = |text: &str| text.parse::<Chord>().map(|chord| chord.to_string()).ok();
        for (typed, meant) in [
            ("ctrl+a", "Control+a"),
            ("CONTROL + A", "Control+a"),
            ("shift+tab", "Shift+Tab"),
            ("ctrl++", "Control++"),
            ("+", "+"),
            ("shift+1", "Shift+!"),
            ("esc", "Escape"),
            ("space", "Space"),
            ("page_down", "PageDown"),
            ("f5", "F5"),
            ("é", "é"),
        ] {
            assert_eq!(read(typed).as_deref(), Some(meant), "{typed}");
        }
        assert_eq!([read("hello"), read("a+b"), read("")], [None, None, None]);
    }
}
