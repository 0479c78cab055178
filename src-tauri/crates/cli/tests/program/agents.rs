use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;
use waymark_store::Store;

use crate::Sandbox;

#[test]
fn routes_aliases_and_site_facts_are_found() {
    let sandbox = Sandbox::with_route();
    let store = Store::open(&sandbox.home).unwrap();
    store.add_alias(1, "Submit").unwrap();
    store
        .add_site_fact("shop.example", "needs a sign-in")
        .unwrap();
    store.note_page("shop.example", "/cart", "Cart").unwrap();
    drop(store);

    assert!(
        sandbox
            .says("find save-the-form", 0)
            .contains("step 1: click button \"Save\"")
    );
    for words in ["shop", "https://shop.example/any"] {
        let found = sandbox.says(&format!("find {words}"), 0);
        for line in [
            "route save-the-form on",
            "fact \"needs a sign-in\"",
            "page \"Cart\" /cart",
        ] {
            assert!(found.contains(line), "{found}");
        }
    }
    assert!(
        sandbox
            .says("find submit", 0)
            .contains("route save-the-form")
    );
    assert!(sandbox.says("show submit", 0).contains("Submit"));
    sandbox.says("unalias save-the-form submit", 0);
    assert!(sandbox.says("find submit", 0).contains("nothing matches"));
}

#[test]
fn upload_folders_are_kept_beside_the_other_settings() {
    let (sandbox, folder) = (Sandbox::new(), TempDir::new().unwrap());
    let path = folder.path().canonicalize().unwrap();
    let settings =
        || serde_json::from_slice::<Value>(&fs::read(sandbox.home.settings()).unwrap()).unwrap();
    let change =
        |verb: &str, code| sandbox.says(&format!("uploads {verb} {}", path.display()), code);
    change("allow", 0);
    change("allow", 0);
    assert_eq!(
        settings(),
        json!({ "keyring": false, "upload_folders": [path] })
    );
    drop(folder);
    assert!(change("allow", 2).contains("not a folder"));
    change("forbid", 0);
    assert!(change("forbid", 2).contains("was not allowed"));
    assert_eq!(settings()["upload_folders"], json!([]));
}

/// Elsewhere the user's folders do not follow `HOME`.
#[cfg(target_os = "linux")]
#[test]
fn connect_writes_each_clients_file_and_leaves_a_damaged_one_alone() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (sandbox, user) = (Sandbox::new(), TempDir::new().unwrap());
    let connect = |line: &str| {
        let mut command = sandbox.command(&format!("connect {line}"));
        command
            .env("HOME", user.path())
            .env_remove("XDG_CONFIG_HOME");
        command
            .env_remove("CODEX_HOME")
            .env_remove("CLAUDE_CONFIG_DIR")
            .output()
            .unwrap()
    };
    for (client, file) in [
        ("claude", ".claude.json"),
        ("codex", ".codex/config.toml"),
        ("cursor", ".cursor/mcp.json"),
        ("vscode", ".config/Code/User/mcp.json"),
    ] {
        let (file, printed) = (
            user.path().join(file),
            String::from_utf8(connect(client).stdout).unwrap(),
        );
        assert!(
            printed.contains(env!("CARGO_BIN_EXE_waymark"))
                && printed.contains("WAYMARK_HOME")
                && !file.exists()
        );
        assert!(connect(&format!("{client} --write")).status.success());
        assert_eq!(fs::read_to_string(&file).unwrap().trim(), printed.trim());

        fs::write(&file, "{ [ damaged").unwrap();
        let refusal = connect(&format!("{client} --write"));
        assert!(
            String::from_utf8(refusal.stderr)
                .unwrap()
                .contains("was left as it is")
        );
        assert_eq!(
            (refusal.status.code(), &*fs::read_to_string(&file).unwrap()),
            (Some(2), "{ [ damaged")
        );
    }

    let (link, real) = (
        user.path().join(".claude.json"),
        user.path().join("dotfiles.json"),
    );
    fs::remove_file(&link).unwrap();
    fs::write(&real, "{}").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o644)).unwrap();
    symlink(&real, &link).unwrap();
    let mode_after = |line| {
        assert!(connect(line).status.success() && link.is_symlink());
        real.metadata().unwrap().permissions().mode() & 0o777
    };
    assert_eq!(mode_after("claude --write"), 0o644);
    sandbox.says("endpoint on", 0);
    assert_eq!(mode_after("claude --http --write"), 0o600);
    assert!(
        fs::read_to_string(&real)
            .unwrap()
            .contains(sandbox.says("endpoint token", 0).trim())
    );
}
