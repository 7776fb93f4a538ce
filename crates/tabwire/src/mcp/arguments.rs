//! A tool's parameters as data: they make its schema, and check what a client sends.

use serde_json::{Map, Value, json};

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Text,
    /// A text, for which a list of its lines is taken too.
    Lines,
    Number,
    Flag,
    OneOf(&'static [&'static str]),
    Texts,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Type,
    pub required: bool,
    /// As JSON.
    pub default: &'static str,
    pub about: &'static str,
}

pub const fn required(name: &'static str, kind: Type) -> Parameter {
    Parameter { name, kind, required: true, default: "", about: "" }
}

pub const fn optional(name: &'static str, kind: Type) -> Parameter {
    Parameter { required: false, ..required(name, kind) }
}

impl Parameter {
    pub const fn or(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    pub const fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    fn default(&self) -> Option<Value> {
        serde_json::from_str(self.default).ok()
    }

    fn schema(&self) -> Value {
        let mut schema = match self.kind {
            Type::Text | Type::Lines => json!({"type": "string"}),
            Type::Number => json!({"type": "number"}),
            Type::Flag => json!({"type": "boolean"}),
            Type::OneOf(choices) => json!({"type": "string", "enum": choices}),
            Type::Texts => json!({"type": "array", "items": {"type": "string"}}),
        };
        if let Some(default) = self.default() {
            schema["default"] = default;
        }
        if !self.about.is_empty() {
            schema["description"] = self.about.into();
        }
        schema
    }

    /// Clients send numbers and booleans as strings, and the other way round.
    fn coerce(&self, value: Value) -> Result<Value, String> {
        let word = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let lower = word.trim().to_lowercase();
        let (coerced, wanted) = match self.kind {
            Type::Text => ((!value.is_array() && !value.is_object()).then(|| word.into()), "a string".into()),
            Type::Lines => (
                serde_json::from_str::<Vec<String>>(&word)
                    .map(|lines| lines.join("\n"))
                    .ok()
                    .or(value.as_str().map(String::from))
                    .map(Value::from),
                "a string".into(),
            ),
            Type::Number => (
                lower
                    .parse::<f64>()
                    .ok()
                    .filter(|number| (0.0..1e9).contains(number) || self.name == "index" && number.abs() < 1e9)
                    .map(|number| (number.round() as i64).into()),
                "a number, 0 or more".into(),
            ),
            Type::Flag => (lower.parse::<bool>().ok().map(Value::from), "true or false".into()),
            Type::OneOf(choices) => {
                (choices.contains(&&*lower).then(|| lower.into()), format!("one of {}", choices.join(", ")))
            }
            Type::Texts => {
                let listed =
                    serde_json::from_str::<Vec<String>>(&word).ok().or(value.as_str().map(|one| vec![one.into()]));
                (listed.filter(|texts| !texts.is_empty()).map(Value::from), "a list of strings".into())
            }
        };
        coerced.ok_or_else(|| format!("The argument {} must be {wanted}.", self.name))
    }
}

pub fn schema(parameters: &[Parameter]) -> Map<String, Value> {
    let properties: Map<_, _> =
        parameters.iter().map(|parameter| (parameter.name.into(), parameter.schema())).collect();
    let required: Vec<_> =
        parameters.iter().filter(|parameter| parameter.required).map(|parameter| parameter.name).collect();
    let mut schema = Map::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    schema.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
    schema
}

/// Arguments that have been checked, with defaults filled in.
pub struct Arguments(Map<String, Value>);

impl Arguments {
    pub fn read(parameters: &[Parameter], mut given: Map<String, Value>) -> Result<Self, String> {
        let mut read = Map::new();
        for parameter in parameters {
            // Some models send an empty value for each parameter that they mean to leave out.
            let meant =
                |value: &Value| !value.is_null() && (parameter.required || *value != "" || parameter.name == "text");
            match given.remove(parameter.name).filter(meant).or_else(|| parameter.default()) {
                Some(value) => drop(read.insert(parameter.name.into(), parameter.coerce(value)?)),
                None if parameter.required => return Err(format!("The argument {} is missing.", parameter.name)),
                None => {}
            }
        }
        // Some clients make up an argument for a tool that has none.
        match given.keys().find(|name| *name != "sessionId" && !parameters.is_empty()) {
            Some(name) => {
                let known: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
                Err(format!("There is no argument {name}. This tool takes {}.", known.join(", ")))
            }
            None => Ok(Self(read)),
        }
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.0.get(name).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    /// For a parameter that is required, or has a default.
    pub fn text(&self, name: &str) -> String {
        self.get(name).unwrap_or_default()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| *value == true)
    }

    pub fn number(&self, name: &str) -> Option<i64> {
        self.0.get(name)?.as_i64()
    }

    pub fn texts(&self, name: &str) -> Vec<String> {
        self.0.get(name).and_then(|texts| serde_json::from_value(texts.clone()).ok()).unwrap_or_default()
    }
}
