//! The command line that a tool call stands for.

use super::arguments::Arguments;

/// A command line in the making. Its values come after `--`, so none can be read as an option.
#[derive(Default)]
pub struct Line {
    options: Vec<String>,
    values: Vec<String>,
    /// In seconds.
    pub timeout: Option<f64>,
}

pub fn line(command: &str) -> Line {
    Line { options: command.split(' ').map(String::from).collect(), ..Line::default() }
}

impl Line {
    pub fn values(mut self, values: impl IntoIterator<Item = String>) -> Self {
        self.values.extend(values);
        self
    }

    /// The arguments of these names that were given, in order.
    pub fn with(self, arguments: &Arguments, names: &[&str]) -> Self {
        self.values(names.iter().filter_map(|name| arguments.get(name)))
    }

    pub fn option(mut self, option: &str, value: Option<String>) -> Self {
        self.options.extend(value.into_iter().flat_map(|value| [option.into(), value]));
        self
    }

    pub fn flag(mut self, flag: &str, on: bool) -> Self {
        self.options.extend(on.then(|| flag.into()));
        self
    }

    pub fn within(self, millis: Option<i64>) -> Self {
        Self { timeout: millis.map(|millis| millis.clamp(0, 86_400_000) as f64 / 1000.0), ..self }
    }

    pub fn words(self) -> Vec<String> {
        self.options.into_iter().chain(["--".into()]).chain(self.values).collect()
    }
}
