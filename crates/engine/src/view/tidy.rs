//! Small passes that make each text come once, and give nameless fields the words beside them.

use super::item::wrap;
use super::{Gap, Item, Kind};

const BODY_DEPTH: u32 = 2;
const LONGEST_BORROWED_NAME: usize = 60;
/// A longer value follows its field as lines, where budgets and diffs can work on it.
const LONGEST_INLINE_VALUE: usize = 300;

pub fn tidy(mut items: Vec<Item>) -> Vec<Item> {
    let mut spent = vec![false; items.len()];
    for at in 0..items.len() {
        let Some(control) = items[at].control() else { continue };
        if control.role == "link" {
            continue;
        }
        let label_follows = matches!(&*control.role, "checkbox" | "radio" | "switch");
        let borrows =
            items[at].text.is_empty() && !matches!(&*control.role, "pane" | "clickable" | "draggable" | "canvas");
        let mut beside = [at.checked_sub(1), Some(at + 1)];
        // The nearer in the tree comes first.
        let after = items.get(at + 1).map_or(0, |next| next.shared);
        if after > items[at].shared || label_follows && after == items[at].shared {
            beside.reverse();
        }
        for other in beside.into_iter().flatten().filter(|&other| other < spent.len()).collect::<Vec<_>>() {
            let gap = items[other.max(at)].gap;
            let words = &items[other];
            if spent[other] || !matches!(words.kind, Kind::Text) || words.text.is_empty() {
                continue;
            }
            let grouped = items[other.max(at)].shared > BODY_DEPTH;
            let removable = gap != Gap::Cell && words.gap != Gap::Cell && words.heading == 0;
            let near = match (gap, other < at) {
                // On the line above, a sentence is no label, and a checkbox's would be in its own group.
                (Gap::Line, true) if label_follows => grouped && items[at].shared >= after,
                (Gap::Line, true) => !words.text.ends_with(['.', '!']) || words.text.split(' ').count() < 4,
                (Gap::Line, false) => grouped && (label_follows || after > items[at].shared),
                _ => true,
            };
            if words.text == items[at].text && control_is_field(&items[at]) {
                spent[other] = removable;
                break;
            } else if borrows && near && words.heading == 0 && words.text.len() <= LONGEST_BORROWED_NAME {
                spent[other] = removable && (gap != Gap::Line || grouped || words.text.ends_with(':'));
                items[at].text = words.text.clone();
                break;
            }
        }
    }

    let mut tidied: Vec<Item> = Vec::with_capacity(items.len());
    let mut carried = None;
    for (mut item, spent) in items.into_iter().zip(spent) {
        if let Some((gap, shared)) = carried.take() {
            item.gap = item.gap.max(gap);
            item.shared = item.shared.min(shared);
        }
        if let Some(clue) =
            item.control_mut().map(|control| std::mem::take(&mut control.extra.clue)).filter(|_| item.text.is_empty())
        {
            item.text = clue;
        }
        if spent {
            carried = Some((item.gap, item.shared));
        } else {
            push_with_value(&mut tidied, item);
        }
    }
    tidied
}

fn control_is_field(item: &Item) -> bool {
    item.control()
        .is_some_and(|control| !matches!(&*control.role, "button" | "clickable" | "tab" | "option" | "menuitem"))
}

fn push_with_value(items: &mut Vec<Item>, mut item: Item) {
    let Some(control) = item.control_mut().filter(|control| control.extra.value.len() > LONGEST_INLINE_VALUE) else {
        return items.push(item);
    };
    let value = std::mem::take(&mut control.extra.value);
    control.states.push_str(" holds:");
    let line = Item { kind: Kind::Text, gap: Gap::Line, shared: u32::MAX / 2, heading: 0, ..item.clone() };
    items.push(item);
    items.extend(value.lines().flat_map(wrap).map(|text| Item { text: text.into(), ..line.clone() }));
    items.push(Item { kind: Kind::Note, text: "end of value".into(), ..line });
}
