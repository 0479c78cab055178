//! Waymark's entry in a client's file.

use rmcp::model::JsonObject;

pub const SERVER: &str = "waymark";

pub struct Entry {
    /// The key of the table of servers.
    pub servers: &'static str,
    pub fields: JsonObject,
    /// What the other transport may have left, and a client would refuse beside the fields.
    pub stale: Vec<&'static str>,
}
