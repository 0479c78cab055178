//! One route file of a suite.

use std::fs::File;
use std::path::{Component, Path, PathBuf};

use waymark_api::text_of;
use waymark_route::file::RouteFile;

use crate::Failure;

#[derive(Clone)]
pub struct Case {
    pub path: PathBuf,
    /// Its path as results name it, the same on every machine.
    pub name: String,
    pub text: String,
    /// A file that cannot be read is a test that fails.
    pub file: Result<RouteFile, Box<Failure>>,
    /// The folder of its evidence, which no other case of the suite has.
    pub(crate) slug: String,
}

pub fn name_of(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let parts = path
        .strip_prefix(here)
        .unwrap_or(path)
        .components()
        .filter(|part| *part != Component::CurDir);
    parts
        .collect::<PathBuf>()
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

impl Case {
    pub fn read(path: &Path) -> Self {
        let failure = |seen, line, column| {
            Box::new(Failure {
                expected: "the file is a route".into(),
                seen,
                line,
                column,
                ..Failure::default()
            })
        };
        let text = File::open(path).and_then(text_of);
        let file = match &text {
            Ok(json) if json.trim_start().starts_with('{') => Err(failure(
                "it is JSON. Make a route file of a recording with: waymark import FILE --to NAME.route".into(),
                None,
                None,
            )),
            Ok(text) => RouteFile::read(text, &path.file_stem().unwrap_or_default().to_string_lossy())
                .map_err(|error| failure(error.problem, Some(error.line), Some(error.column))),
            Err(error) => Err(failure(format!("it cannot be read: {error}"), None, None)),
        };
        Self {
            path: path.into(),
            name: name_of(path),
            text: text.unwrap_or_default(),
            file,
            slug: String::new(),
        }
    }

    pub fn task(&self) -> &str {
        self.file.as_ref().map_or(&self.name, |file| &file.task)
    }

    pub(crate) fn folder(&self) -> PathBuf {
        std::path::absolute(&self.path)
            .ok()
            .and_then(|path| path.parent().map(Path::to_owned))
            .unwrap_or_default()
    }
}
