//! Ref numbers: a session's counter, and what each number stands for in one page.

use crate::view::Control;
use rustc_hash::FxHashMap;
use std::{cell::Cell, fs, path::PathBuf};

/// Numbers are set aside on disk this many at a time.
const BLOCK: u64 = 1000;

/// Gives no number twice, even if the daemon is killed: its successor starts above all that were set aside.
pub struct Counter {
    last: Cell<u64>,
    reserved: Cell<u64>,
    file: PathBuf,
}

impl Counter {
    pub fn kept_in(file: PathBuf) -> Self {
        let last = fs::read_to_string(&file).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0);
        Self { last: Cell::new(last), reserved: Cell::new(last), file }
    }

    pub fn last(&self) -> u64 {
        self.last.get()
    }

    fn next(&self) -> u64 {
        let number = self.last.get() + 1;
        self.last.set(number);
        if number > self.reserved.get() {
            self.reserved.set(number - 1 + BLOCK);
            let _ = crate::Folders::write_private(&self.file, self.reserved.get().to_string().as_bytes());
        }
        number
    }

    /// The session is over, so the next of its name counts from 1.
    pub fn discard(&self) {
        let _ = fs::remove_file(&self.file);
    }
}

/// A control as the caller was last shown it.
#[derive(Clone)]
pub struct Shown {
    pub identity: u32,
    pub role: String,
    pub name: String,
}

#[derive(Default)]
pub struct Refs {
    numbers: FxHashMap<u32, u64>,
    shown: FxHashMap<u64, Shown>,
}

impl Refs {
    /// The ref under which a control is now being shown.
    pub fn show(&mut self, counter: &Counter, control: &Control, name: &str) -> u64 {
        let number = *self.numbers.entry(control.identity).or_insert_with(|| counter.next());
        if self.shown.get(&number).is_none_or(|shown| shown.name != name) {
            self.shown
                .insert(number, Shown { identity: control.identity, role: control.role.clone(), name: name.into() });
        }
        number
    }

    pub fn get(&self, number: u64) -> Option<&Shown> {
        self.shown.get(&number)
    }

    pub fn number_of(&self, identity: u32) -> Option<u64> {
        self.numbers.get(&identity).copied()
    }

    pub fn len(&self) -> usize {
        self.shown.len()
    }

    pub fn retain(&mut self, keep: impl Fn(u32) -> bool) {
        self.numbers.retain(|identity, _| keep(*identity));
        self.shown.retain(|_, shown| keep(shown.identity));
    }
}
