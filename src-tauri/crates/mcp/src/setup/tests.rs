use super::McpClient::*;
use super::*;

fn stdio() -> Connection {
    Connection::Stdio {
        program: r"C:\my tools\waymark".into(),
        home: Some("/data".into()),
    }
}

fn http() -> Connection {
    Connection::Http {
        url: "http://127.0.0.1:9/mcp".into(),
        token: "t0".into(),
    }
}

#[test]
fn each_client_gets_its_own_format() {
    let parsed = |client: McpClient, connection| {
        serde_json::from_str::<Value>(&client.text(&connection).unwrap()).unwrap()
    };
    let local = json!({ "type": "stdio", "command": r"C:\my tools\waymark", "args": ["mcp"], "env": { "WAYMARK_HOME": "/data" } });
    let remote =
        json!({ "url": "http://127.0.0.1:9/mcp", "headers": { "Authorization": "Bearer t0" } });
    assert_eq!(
        parsed(Claude, stdio()),
        json!({ "mcpServers": { "waymark": local } })
    );
    assert_eq!(
        parsed(VsCode, stdio()),
        json!({ "servers": { "waymark": local } })
    );
    assert_eq!(
        parsed(Cursor, http()),
        json!({ "mcpServers": { "waymark": remote } })
    );
    assert_eq!(
        parsed(Claude, http())["mcpServers"]["waymark"]["type"],
        "http"
    );
    assert_eq!(
        Codex.text(&http()).unwrap(),
        "[mcp_servers.waymark]\nurl = \"http://127.0.0.1:9/mcp\"\n\n\
         [mcp_servers.waymark.http_headers]\nAuthorization = \"Bearer t0\"\n"
    );
}

#[test]
fn merging_keeps_every_line_and_changes_nothing_the_second_time() {
    for (client, before) in [
        (
            VsCode,
            "\u{feff}// mine\r\n{\r\n\t\"servers\": {\r\n\t\t\"z\": { \"url\": \"u\" }, // why\r\n\t},\r\n\t\"a\": 1e3,\r\n}\r\n",
        ),
        (
            Codex,
            "model = 'o' # mine\r\n\r\n[mcp_servers.z]\r\ncommand = \"z\"\r\n\r\n# last\r\n[a]\r\nb = 1\r\n",
        ),
        (
            Codex,
            "[mcp_servers.waymark]\n# slow\ntool_timeout_sec = 90\nenv.OTHER = \"1\"\n",
        ),
    ] {
        let after = client.merge(before, &stdio()).unwrap();
        let mut lines = after.split_inclusive('\n');
        assert!(
            before
                .split_inclusive('\n')
                .all(|kept| lines.any(|line| line == kept)),
            "{after}"
        );
        assert!(after.contains("WAYMARK_HOME"), "{after}");
        assert_eq!(client.merge(&after, &stdio()).unwrap(), after);
    }
    let inline: toml_edit::DocumentMut = Codex
        .merge("mcp_servers = { z = {} }", &stdio())
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!(
        inline["mcp_servers"]["waymark"]["env"]["WAYMARK_HOME"].as_str(),
        Some("/data")
    );
}

#[test]
fn another_transport_replaces_the_first() {
    for client in McpClient::ALL {
        let remote = client
            .merge(&client.text(&stdio()).unwrap(), &http())
            .unwrap();
        assert!(
            remote.contains("Bearer t0")
                && !remote.contains("command")
                && !remote.contains("stdio"),
            "{remote}"
        );
        let local = client.merge(&remote, &stdio()).unwrap();
        assert!(
            local.contains("command") && !local.contains("Bearer") && !local.contains("http"),
            "{local}"
        );
    }
}

#[test]
fn a_file_that_makes_no_sense_is_refused() {
    for (client, text) in [
        (Claude, "{ \"a\": "),
        (Claude, "{ \"a\": 1 \"b\": 2 }"),
        (Claude, "[]"),
        (Cursor, "{ \"mcpServers\": [] }"),
        (Codex, "[a"),
        (Codex, "mcp_servers = 1"),
    ] {
        assert!(client.merge(text, &stdio()).is_err(), "{text}");
    }
}

#[test]
fn codex_is_told_to_pass_on_the_screen_and_the_keyring_beside_the_users_own() {
    let merged = Codex
        .merge(
            "[mcp_servers.waymark]\nenv_vars = [\"MINE\", \"DISPLAY\"]\n",
            &stdio(),
        )
        .unwrap();
    assert_eq!(
        ["\"MINE\"", "\"DISPLAY\"", "DBUS_SESSION_BUS_ADDRESS"]
            .map(|name| merged.matches(name).count()),
        [1; 3]
    );
}
