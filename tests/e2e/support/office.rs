//! A route that enters names, and a file of them.

use waymark_api::Status;

use super::{Stage, Task, Waymark, assert_reply};

pub const FORM: &str = r#"<label>Name <input id=name></label>
<button onclick="post($('#name').value, '/api/save?' + $('#name').value).then(answer => say(answer.ok ? 'Saved' : ''))">Save</button>"#;

pub struct Office {
    pub waymark: Waymark,
    pub stage: Stage,
    pub task: Task,
    pub file: String,
}

impl Office {
    pub async fn learned(page: &str, steps: &str) -> Self {
        let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
        let mut task = waymark.task(&stage);
        task.call.inputs.insert("name".into(), "Zoe".into());
        assert_reply(&task.learn(steps).await, Status::Saved, &[]);
        task.call.inputs.clear();
        stage.take_effects();
        let file = waymark.home.root().join("rows.csv").display().to_string();
        Self {
            waymark,
            stage,
            task,
            file,
        }
    }

    pub async fn entering() -> Self {
        Self::learned(
            FORM,
            "fill textbox \"Name\" \"{{name}}\"\nclick button \"Save\"",
        )
        .await
    }

    pub fn write(&self, names: &str) {
        std::fs::write(&self.file, format!("Name\n{}", names.replace(' ', "\n"))).unwrap();
    }

    pub async fn run(&self, options: &[&str]) -> (i32, String) {
        self.waymark
            .said(&[&["run", "do the job", "--each", &self.file], options].concat())
            .await
    }

    pub fn entered(&self) -> String {
        let mut names = self.stage.take_effects();
        names.sort();
        names.join(" ")
    }
}

#[track_caller]
pub fn assert_said((code, text): (i32, String), expected_code: i32, words: &str) {
    assert!(
        code == expected_code && text.contains(words),
        "exit code {code}:\n{text}"
    );
}
