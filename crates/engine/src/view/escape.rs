//! Keeps a page's text from reading as tabwire's own marks.

/// Appends text that stands outside brackets.
pub fn push_text(out: &mut String, text: &str) {
    push(out, text, false);
}

/// Appends text that stands inside brackets.
pub fn push_inner(out: &mut String, text: &str) {
    push(out, text, true);
}

/// Page text, made fit to stand inside brackets.
pub fn inner(text: &str) -> String {
    let mut out = String::new();
    push_inner(&mut out, text);
    out
}

/// Page text on one line, where it is part of a sentence of ours.
pub fn prose(text: &str) -> String {
    let mut out = String::new();
    push_text(&mut out, text);
    out
}

/// At most `limit` characters of page text in quotes, with an ellipsis where there was more.
pub fn quoted(text: &str, limit: usize) -> String {
    format!("\"{}\"", inner(&clipped(text, limit)))
}

pub fn clipped(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// Whether a line that began with this text would read as a heading or as a line of a diff.
pub fn reads_as_mark(text: &str) -> bool {
    let after = text.strip_prefix(['+', '-']).or_else(|| text.starts_with('#').then(|| text.trim_start_matches('#')));
    after.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

fn push(out: &mut String, text: &str, in_brackets: bool) {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'['..=b']' | b'"')) {
        return out.push_str(text);
    }
    for char in text.chars() {
        match char {
            '[' | ']' | '\\' => out.extend(['\\', char]),
            '"' if in_brackets => out.push_str("\\\""),
            '\n' | '\u{85}' | '\u{2028}' | '\u{2029}' => out.push_str("\\n"),
            '\t' => out.push(' '),
            // Terminal escapes, soft hyphens, zero-width spaces and the invisible tag letters.
            '\u{ad}' | '\u{200b}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}' => {}
            _ if char.is_control() => {}
            _ => out.push(char),
        }
    }
}
