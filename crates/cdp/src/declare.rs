//! Macros that declare protocol messages, and record their shapes for a test against Chrome's own.

use serde::{Serialize, de::DeserializeOwned};

/// The parameters of a protocol method.
pub trait Call: Serialize {
    const METHOD: &'static str;
    type Reply: DeserializeOwned;
}

/// The fields, in snake case, that are sent with and read from one message.
pub struct Shape {
    pub name: &'static str,
    pub sent: &'static [&'static str],
    pub read: &'static [&'static str],
}

/// A struct that is read from Chrome. Unknown fields are ignored and absent ones are empty.
macro_rules! incoming {
    ($name:ident { $($field:ident: $type:ty),* }) => {
        #[derive(Debug, Default, Clone, serde::Deserialize)]
        #[serde(rename_all = "camelCase", default)]
        pub struct $name { $(pub $field: $type),* }
    };
}

/// `"Domain.method" Name { required; optional } -> Reply { fields };`
macro_rules! calls {
    (@reply) => { serde::de::IgnoredAny };
    (@reply $reply:ident) => { $reply };
    ($($method:literal $name:ident { $($field:ident: $type:ty),* $(; $($optional:ident: $inner:ty),*)? }
        $(-> $reply:ident { $($read:ident: $read_type:ty),* })?;)*) => {
        $(
            #[derive(Debug, Default, serde::Serialize)]
            #[serde(rename_all = "camelCase")]
            pub struct $name {
                $(pub $field: $type,)*
                $($(#[serde(skip_serializing_if = "Option::is_none")] pub $optional: Option<$inner>,)*)?
            }
            $(incoming!($reply { $($read: $read_type),* });)?
            impl crate::Call for $name {
                const METHOD: &'static str = $method;
                type Reply = calls!(@reply $($reply)?);
            }
        )*
        pub const SHAPES: &[crate::Shape] = &[$(crate::Shape {
            name: $method,
            sent: &[$(stringify!($field),)* $($(stringify!($optional),)*)?],
            read: &[$($(stringify!($read)),*)?],
        }),*];
    };
}

/// `"Domain.event" Name { fields };`
macro_rules! events {
    ($($method:literal $name:ident { $($field:ident: $type:ty),* };)*) => {
        $(incoming!($name { $($field: $type),* });)*
        #[derive(Debug)]
        pub enum Event { $($name($name)),* }
        impl Event {
            /// `None` for an event that nobody reads, whose parameters are never parsed.
            pub(crate) fn parse(method: &str, params: &str) -> Option<Self> {
                match method {
                    $($method => crate::connection::decode(params).ok().map(Self::$name),)*
                    _ => None,
                }
            }
        }
        pub const SHAPES: &[crate::Shape] =
            &[$(crate::Shape { name: $method, sent: &[], read: &[$(stringify!($field)),*] }),*];
    };
}

/// `"Domain.Type" Name { fields };`
macro_rules! types {
    ($($id:literal $name:ident { $($field:ident: $type:ty),* };)*) => {
        $(incoming!($name { $($field: $type),* });)*
        pub const SHAPES: &[crate::Shape] =
            &[$(crate::Shape { name: $id, sent: &[], read: &[$(stringify!($field)),*] }),*];
    };
}
