//! Prints lines. A control gets its ref at the moment when it is first printed.

use super::escape::{push_inner, push_text, reads_as_mark};
use super::{Control, Gap, Item, Kind};
use std::fmt::Write;

/// A name is whole up to this many characters. The rest follows the control as text.
const WHOLE_NAME: usize = 100;
/// A link whose name began with one of these would read as another kind of control.
const ROLES: &str = "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem \
    textbox searchbox combobox listbox slider spinbutton password file pane clickable draggable canvas gridcell";

/// Gives the ref number for a control with its name, or none where it is to be printed without.
pub type Numbers<'a> = dyn FnMut(&Control, &str) -> Option<u64> + 'a;

#[derive(Clone, Copy, Default)]
pub struct Style {
    /// Controls and headings only.
    pub interactive: bool,
    pub urls: bool,
    /// Only the items of the scope.
    pub scoped: bool,
}

/// How one control is printed.
#[derive(Clone, Copy, Default)]
pub struct Form {
    urls: bool,
    /// Even if it is a link.
    with_role: bool,
}

impl Style {
    pub fn keeps(self, item: &Item) -> bool {
        let structural = item.heading > 0 || matches!(item.kind, Kind::Control(_) | Kind::Frame(_));
        (!self.interactive || structural) && (!self.scoped || item.in_scope)
    }
}

pub fn push_line(out: &mut String, items: &[Item], style: Style, numbers: &mut Numbers) {
    let start = out.len();
    for (at, item) in items.iter().filter(|item| style.keeps(item)).enumerate() {
        match item.gap {
            _ if at == 0 && item.heading > 0 => out.extend([&"######"[..item.heading.min(6).into()], " "]),
            _ if at == 0 => {}
            _ if style.interactive && item.heading == 0 => out.push(' '),
            Gap::None => {}
            Gap::Cell => out.push_str(" | "),
            Gap::Space | Gap::Line => out.push(' '),
        }
        match &item.kind {
            Kind::Text => {
                let begins = out.len();
                push_text(out, &item.text);
                if begins == start && reads_as_mark(&out[start..]) {
                    out.insert(start, '\\');
                }
            }
            Kind::Control(control) => {
                let form = Form { urls: style.urls, with_role: control.role == "link" && is_echoed(item, items) };
                let rest = push_control(out, control, &item.text, form, numbers);
                if !style.interactive {
                    push_text(out, rest);
                }
            }
            Kind::Frame(_) => push_labelled(out, "frame", &item.text),
            Kind::Figure(kind) => push_labelled(out, kind, &item.text),
            Kind::Note => out.extend(["[", &item.text, "]"]),
        }
    }
}

/// Whether another kind of control on the line has this one's name in its own, as a row's checkbox may.
fn is_echoed(link: &Item, line: &[Item]) -> bool {
    line.iter()
        .any(|other| other.control().is_some_and(|control| control.role != "link") && other.text.contains(&link.text))
}

fn push_quoted(out: &mut String, before: &str, text: &str) {
    if !text.is_empty() {
        out.extend([before, "\""]);
        push_inner(out, text);
        out.push('"');
    }
}

fn push_labelled(out: &mut String, label: &str, name: &str) {
    out.extend(["[", label]);
    push_quoted(out, " ", name);
    out.push(']');
}

/// Returns the part of a long name that did not fit.
pub fn push_control<'a>(
    out: &mut String,
    control: &Control,
    name: &'a str,
    form: Form,
    numbers: &mut Numbers,
) -> &'a str {
    let number = numbers(control, name);
    let limit = (name.len() > WHOLE_NAME).then(|| name.char_indices().nth(WHOLE_NAME)).flatten();
    let cut =
        limit.map(|(at, _)| name[at..].find(' ').filter(|&further| further < 30).map_or(at, |further| at + further));
    let (name, rest) = name.split_at(cut.unwrap_or(name.len()));
    out.push('[');
    if let Some(number) = number {
        let _ = write!(out, "r{number} ");
    }
    let first_word = name.split(' ').next().unwrap_or_default();
    let looks_like_role =
        || first_word.starts_with(char::is_lowercase) && ROLES.split(' ').any(|role| role == first_word);
    let is_plain_link = control.role == "link" && control.states.is_empty() && !name.is_empty();
    if is_plain_link && number.is_some() && !form.with_role && !looks_like_role() {
        push_inner(out, name);
    } else {
        out.push_str(&control.role);
        push_quoted(out, " ", name);
    }
    if !rest.is_empty() {
        out.push('…');
    }
    let extra = &control.extra;
    push_quoted(out, " =", &extra.value);
    push_quoted(out, " hint ", &extra.hint);
    out.push_str(&control.states);
    if !extra.options.is_empty() {
        out.push_str(" of ");
        let labels: Vec<_> = extra.options.iter().map(|label| super::escape::quoted(label, WHOLE_NAME)).collect();
        out.push_str(&labels.join(","));
    } else if extra.count > 0 {
        let _ = write!(out, " {} options", extra.count);
    }
    if form.urls {
        push_quoted(out, " ", extra.href.as_deref().unwrap_or_default());
    }
    out.push(']');
    rest
}

/// How many characters a line takes at most, with its line break, before its refs are known.
pub fn width(items: &[Item], style: Style, scratch: &mut String) -> usize {
    scratch.clear();
    push_line(scratch, items, style, &mut |_, _| Some(99_999));
    scratch.chars().count() + 1
}
