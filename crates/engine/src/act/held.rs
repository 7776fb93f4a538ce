//! Judges whether what a field holds is the value that was put in it.

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// As given, or in another format.
    Held,
    Cut,
    Reverted,
    Refused,
    /// Another number.
    Altered,
}

pub fn judge(wanted: &str, before: &str, held: &str) -> Verdict {
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let essence = |text: &str| {
        text.chars().filter(|char| char.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>()
    };
    let (want, have) = (essence(wanted), essence(held));
    let number = |text: &str| {
        let text = text
            .trim()
            .trim_matches(|char: char| !char.is_ascii_alphanumeric() && !"-.(_".contains(char))
            .replace(',', "");
        text.parse::<f64>().ok().filter(|number| number.is_finite())
    };
    if squeezed(wanted) == squeezed(held) {
        return Verdict::Held;
    }
    if let (Some(asked), Some(got)) = (number(wanted), number(held)) {
        let rounded = held.contains('.') && (asked - got).abs() <= 0.005;
        let only_digits = wanted.trim().chars().all(|char| char.is_ascii_digit());
        if asked == got && !(only_digits && have.len() < want.len() && want.starts_with(&have))
            || rounded
            || only_digits && have == want
        {
            return Verdict::Held;
        }
        if held != before && !want.starts_with(&have) && !(only_digits && have.ends_with(&want)) || have == want {
            return Verdict::Altered;
        }
    }
    let is_cut = wanted.trim().starts_with(held.trim());
    if want.is_empty() && wanted.trim().is_empty() {
        // A mask shows its pattern, or a zero, in an empty field.
        return if held == before && !have.is_empty() { Verdict::Reverted } else { Verdict::Held };
    }
    if !is_cut && !want.is_empty() && (have == want || have.contains(&want) && held != before) {
        Verdict::Held
    } else if held.trim().is_empty() || have.is_empty() && !want.is_empty() {
        Verdict::Refused
    } else if held == before {
        Verdict::Reverted
    } else if is_cut || is_within(&have, &want) {
        Verdict::Cut
    } else {
        Verdict::Held
    }
}

/// The parts that a field for tags or a path would have split off `wanted`, if it is left with `held`.
pub fn split_off<'a>(wanted: &'a str, held: &str) -> Vec<&'a str> {
    const SEPARATORS: [char; 4] = [',', ';', '/', '\n'];
    let head = wanted.trim_end_matches(' ').strip_suffix(held.trim()).map(|head| head.trim_end_matches(' '));
    let parts = head.filter(|head| head.ends_with(SEPARATORS)).unwrap_or_default().split(SEPARATORS);
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// Whether `part` is `whole` with characters left out.
fn is_within(part: &str, whole: &str) -> bool {
    let mut rest = whole.chars();
    part.chars().all(|char| rest.any(|other| other == char))
}

#[cfg(test)]
mod tests {
    use super::{Verdict::*, judge, split_off};

    #[test]
    fn reformatting_is_told_from_loss() {
        for (wanted, before, held, verdict) in [
            ("5551234567", "", "(555) 123-4567", Held),
            ("5551234567", "", "+1 555 123 4567", Held),
            ("555-1234", "", "5551234", Held),
            ("abc", "", "ABC", Held),
            ("1234.5", "", "$1,234.50", Held),
            ("1.50", "", "1.5", Held),
            ("1234", "", "12.34", Held),
            ("2027-03-04", "", "4 March 2027", Held),
            ("", "(555) 123", "(___) ___", Held),
            ("123456", "", "1234", Cut),
            ("Hello!", "", "Hello", Cut),
            ("a1b2", "", "12", Cut),
            ("55512345678", "", "(555) 123-4567", Cut),
            ("99", "fixed", "fixed", Reverted),
            ("9", "1990", "1990", Reverted),
            ("", "fixed", "fixed", Reverted),
            ("abc", "1", "", Refused),
            ("150", "1", "100", Altered),
            ("1.5", "", "15", Altered),
            ("-5", "", "5", Altered),
        ] {
            assert_eq!(judge(wanted, before, held), verdict, "{wanted} became {held}");
        }
    }

    #[test]
    fn only_whole_parts_before_what_is_held_are_split_off() {
        assert_eq!(split_off("a/b c/d.md", "d.md"), ["a", "b c"]);
        assert_eq!(split_off("red, blue; ", ""), ["red", "blue"]);
        for (wanted, held) in [("red", ""), ("a/bc", "c"), ("a/b", "a"), ("/a", "a")] {
            assert!(split_off(wanted, held).is_empty(), "{wanted} became {held}");
        }
    }
}
