//! What a session may reach and reveal: addresses, hosts, local files and secrets.

pub mod address;
pub mod files;
pub mod hosts;
pub mod secrets;
