//! `waymark test`, on route files in a folder of their own.

mod evidence;
mod remote;
mod running;
mod updating;

use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Stage, program};

const SHOP: &str = "<h1>Shop</h1><label>Item <input id=item></label>
    <button id=add onclick=\"act(item.value, 'Item added')\">Add to basket</button>";
const SIGN_IN: &str = "<h1>Sign in</h1><label>Password <input id=word type=password></label>
    <button onclick=\"post(word.value).then(() => {
        document.cookie = 'session=cookie-' + 4242 * 1000; localStorage.token = 'token-' + 7171 * 1000; location = '/office'
    })\">Sign in</button>";

/// A folder of tests, and a home in which no engine has run.
struct Project {
    folder: TempDir,
    home: TempDir,
}

struct Ran {
    code: i32,
    /// Standard output, then standard error.
    said: String,
}

impl Project {
    fn new() -> Self {
        let project = Self {
            folder: TempDir::new().unwrap(),
            home: TempDir::new().unwrap(),
        };
        std::fs::write(
            project.home.path().join("settings.json"),
            r#"{"keyring": false}"#,
        )
        .unwrap();
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, stage: &Stage, path: &str, steps: &str) {
        std::fs::write(
            self.path(name),
            format!("url {}{path}\n{steps}\n", stage.url()),
        )
        .unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, words: &str) -> tokio::process::Command {
        let mut command = tokio::process::Command::new(program());
        command
            .args(words.split(' '))
            .current_dir(&self.folder)
            .env("WAYMARK_HOME", self.home.path());
        command
    }

    async fn run(&self, words: &str) -> Ran {
        Ran::of(self.command(words).output().await.unwrap())
    }

    fn results(&self, folder: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{folder}/results.json"))).unwrap()
    }

    fn verdicts(&self) -> Vec<String> {
        let tests = self.results("waymark-results")["tests"]
            .as_array()
            .unwrap()
            .clone();
        tests
            .iter()
            .map(|test| test["verdict"].as_str().unwrap().into())
            .collect()
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        let _ = self.command("stop").into_std().output();
    }
}

impl Ran {
    fn of(output: std::process::Output) -> Self {
        Self {
            code: output.status.code().unwrap(),
            said: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        }
    }

    #[track_caller]
    fn is(&self, code: i32, words: &[&str]) -> &str {
        assert!(
            self.code == code && words.iter().all(|words| self.said.contains(words)),
            "{}: {}",
            self.code,
            self.said
        );
        &self.said
    }
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|path| path.is_file())
}
