//! What the usual MCP clients have to be told, in the formats of their files.

mod entry;
mod json;
#[cfg(test)]
mod tests;
mod toml;

use std::env;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use directories::BaseDirs;
use rmcp::model::JsonObject;
use serde_json::{Value, json};
use waymark_api::{
    Access, ApiError, Endpoint, Home, Result, SCREEN_VARIABLES, Secrets, replace_file,
};

use self::entry::Entry;

const STDIO_KEYS: &[&str] = &["command", "args", "env", "env_vars", "envFile", "cwd"];
/// Besides those of the screen: where the home, the browser and the keyring are. Codex passes on only what is named.
const NEEDED_VARIABLES: [&str; 4] = [
    "WAYMARK_HOME",
    "WAYMARK_BROWSER",
    "XDG_DATA_HOME",
    "DBUS_SESSION_BUS_ADDRESS",
];
const HTTP_KEYS: &[&str] = &[
    "type",
    "url",
    "headers",
    "http_headers",
    "env_http_headers",
    "bearer_token_env_var",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum McpClient {
    Claude,
    Codex,
    Cursor,
    VsCode,
}

/// How a client reaches Waymark.
pub enum Connection {
    Stdio {
        program: PathBuf,
        home: Option<PathBuf>,
    },
    Http {
        url: String,
        token: String,
    },
}

impl Connection {
    /// By the program's full path, as a client that a desktop started has another `PATH`.
    pub fn stdio(home: &Home) -> Self {
        let beside = env::current_exe()
            .map(|own| own.with_file_name(format!("waymark{}", env::consts::EXE_SUFFIX)));
        let program = beside
            .ok()
            .filter(|program| program.is_file())
            .unwrap_or_else(|| "waymark".into());
        Self::Stdio {
            program,
            home: (!home.is_usual()).then(|| home.root().into()),
        }
    }

    /// Nothing unless the endpoint listens.
    pub fn http(endpoint: &Endpoint) -> Option<Self> {
        Some(Self::Http {
            url: endpoint.url.clone()?,
            token: endpoint.token.clone()?,
        })
    }
}

impl McpClient {
    pub const ALL: [Self; 4] = [Self::Claude, Self::Codex, Self::Cursor, Self::VsCode];

    pub fn word(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Cursor => "cursor",
            Self::VsCode => "vscode",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::VsCode => "VS Code",
        }
    }

    /// The file that holds the user's servers for every project.
    pub fn file(self) -> Result<PathBuf> {
        let user = BaseDirs::new()
            .ok_or_else(|| ApiError::storage("This user has no home folder. Set HOME."))?;
        let moved = |variable| {
            env::var_os(variable)
                .filter(|folder| !folder.is_empty())
                .map(PathBuf::from)
        };
        Ok(match self {
            Self::Claude => moved("CLAUDE_CONFIG_DIR")
                .unwrap_or(user.home_dir().into())
                .join(".claude.json"),
            Self::Codex => moved("CODEX_HOME")
                .unwrap_or(user.home_dir().join(".codex"))
                .join("config.toml"),
            Self::Cursor => user.home_dir().join(".cursor").join("mcp.json"),
            Self::VsCode => user.config_dir().join("Code").join("User").join("mcp.json"),
        })
    }

    /// A whole file with Waymark as its only server.
    pub fn text(self, connection: &Connection) -> Result<String> {
        self.merge("", connection).map_err(ApiError::internal)
    }

    /// Adds or updates Waymark's entry and keeps all else. False if the file was right already.
    pub fn write(self, file: &Path, connection: &Connection) -> Result<bool> {
        let refuse = |cause: String| {
            ApiError::invalid(format!(
                "{} was left as it is: {}. Correct that, or add by hand what `waymark connect {}` prints.",
                file.display(),
                cause.trim_end(),
                self.word()
            ))
        };
        let before = match std::fs::read_to_string(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| refuse(error.to_string()))?,
        };
        let after = self.merge(&before, connection).map_err(refuse)?;
        if after == before {
            return Ok(false);
        }
        let access = if matches!(connection, Connection::Http { .. }) {
            Access::Owner
        } else {
            Access::AsBefore
        };
        replace_file(file, &after, access).map_err(|error| refuse(error.to_string()))?;
        Ok(true)
    }

    fn merge(self, text: &str, connection: &Connection) -> Result<String, String> {
        let body = text.trim_start_matches('\u{feff}');
        let merge = if self == Self::Codex {
            toml::merge
        } else {
            json::merge
        };
        Ok(text[..text.len() - body.len()].to_owned() + &merge(body, &self.entry(connection))?)
    }

    fn entry(self, connection: &Connection) -> Entry {
        let mut fields = JsonObject::new();
        let mut set = |key: &str, value: Value| drop(fields.insert(key.into(), value));
        let is_typed = matches!(self, Self::Claude | Self::VsCode);
        let others = match connection {
            Connection::Stdio { program, home } => {
                if self != Self::Codex {
                    set("type", json!("stdio"));
                }
                set("command", json!(program.to_string_lossy()));
                set("args", json!(["mcp"]));
                if let Some(home) = home {
                    set("env", json!({ "WAYMARK_HOME": home.to_string_lossy() }));
                }
                if self == Self::Codex {
                    let secrets = Secrets::of_this_process().0;
                    set(
                        "env_vars",
                        NEEDED_VARIABLES
                            .into_iter()
                            .chain(SCREEN_VARIABLES)
                            .chain(secrets.keys().map(String::as_str))
                            .collect(),
                    );
                }
                HTTP_KEYS.to_vec()
            }
            Connection::Http { url, token } => {
                if is_typed {
                    set("type", json!("http"));
                }
                set("url", json!(url));
                let headers = if self == Self::Codex {
                    "http_headers"
                } else {
                    "headers"
                };
                set(
                    headers,
                    json!({ "Authorization": format!("Bearer {token}") }),
                );
                [STDIO_KEYS, &["type", "bearer_token_env_var"]].concat()
            }
        };
        let servers = match self {
            Self::Claude | Self::Cursor => "mcpServers",
            Self::Codex => "mcp_servers",
            Self::VsCode => "servers",
        };
        let stale = others
            .into_iter()
            .filter(|key| !fields.contains_key(*key))
            .collect();
        Entry {
            servers,
            fields,
            stale,
        }
    }
}
