//! What agents are offered, how they connect, and what they have been doing.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Call, RouteDetail, RouteSummary, Status};

/// A job that is being learned or repaired.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct JobSummary {
    pub task: String,
    pub site: String,
    pub profile: String,
    pub updated_at: i64,
    /// As an agent reads it.
    pub ledger: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct KnownPage {
    pub path: String,
    pub title: String,
}

/// The routes that an agent hears of before its first call.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Offer {
    /// The most used first.
    pub most_used: Vec<RouteSummary>,
    pub published: Vec<PublishedRoute>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct PublishedRoute {
    /// The name of its tool.
    pub tool: String,
    pub typed_inputs: Vec<waymark_route::Input>,
    pub route: RouteSummary,
    /// The names of the values that it reads.
    pub reads: Vec<String>,
    /// The JSON type of each of them, where that is known.
    #[serde(default)]
    pub types: std::collections::BTreeMap<String, String>,
    /// A step changes something on the site.
    pub writes: bool,
    /// A step cannot be taken back.
    pub risky: bool,
}

/// A program's request to run a published route.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RunPublished {
    pub route: String,
    pub inputs: crate::Inputs,
    pub profile: Option<String>,
    /// A request that repeats it gets the first one's run. `conflict` if it asks for something else.
    pub key: Option<String>,
    /// Answer `waiting` if the run is still going after this long.
    pub patience_ms: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolName {
    pub tool: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RunOfCall {
    pub run: i64,
    pub call: Call,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SetPublished {
    pub route: String,
    pub published: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AliasRef {
    pub route: String,
    pub wording: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Search {
    /// Words of a task, a route's name, a site or an address. Empty: the most used routes.
    pub words: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Found {
    /// The first of the routes, if the words are its name.
    pub named: Option<RouteDetail>,
    /// Best first.
    pub routes: Vec<RouteSummary>,
    /// The sites that the words name.
    pub sites: Vec<SiteKnowledge>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SiteKnowledge {
    pub site: String,
    pub facts: Vec<String>,
    /// Names only.
    pub secrets: Vec<String>,
    pub pages: Vec<KnownPage>,
}

/// MCP over Streamable HTTP on loopback.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Endpoint {
    pub on: bool,
    /// Present while it listens, as is the token.
    pub url: Option<String>,
    pub token: Option<String>,
    pub token_file: String,
    /// Why it does not listen although it is on, with the fix.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct SetEndpoint {
    pub on: bool,
    /// Absent: the one it had last, or a free one.
    pub port: Option<u16>,
}

/// What one MCP client has to be told, in the format of its file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ClientSetup {
    /// As `waymark connect` takes it.
    pub client: String,
    pub title: String,
    pub file: String,
    pub stdio: String,
    /// Present while the endpoint listens. It holds the token.
    pub http: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AgentCall {
    /// Counts from the engine's start.
    pub number: u64,
    pub task: String,
    pub status: Status,
    /// The size of the reply.
    pub characters: u32,
    pub called_at: i64,
    pub took_ms: u64,
}
