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
    pub file: Result<RouteFile, Failure>,
    /// The folder of its evidence, which no other case of the suite has.
    pub(crate) slug: String,
}

pub fn name_of(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let parts = path.strip_prefix(here).unwrap_or(path).components().filter(|part| *part != Component::CurDir);
    parts.collect::<PathBuf>().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

impl Case {
    pub fn read(path: &Path) -> Self {
        let failure = |seen| Failure { expected: "the file is a route".into(), seen, ..Failure::default() };
        let (text, file) = match File::open(path).and_then(text_of) {
            Ok(text) => {
                let file = RouteFile::read(&text, &path.file_stem().unwrap_or_default().to_string_lossy());
                (
                    text,
                    file.map_err(|error| Failure {
                        line: Some(error.line),
                        column: Some(error.column),
                        ..failure(error.problem)
                    }),
                )
            }
            Err(error) => (String::new(), Err(failure(format!("it cannot be read: {error}")))),
        };
        Self { path: path.into(), name: name_of(path), text, file, slug: String::new() }
    }

    pub fn task(&self) -> &str {
        self.file.as_ref().map_or(&self.name, |file| &file.task)
    }

    pub(crate) fn folder(&self) -> PathBuf {
        std::path::absolute(&self.path).ok().and_then(|path| path.parent().map(Path::to_owned)).unwrap_or_default()
    }
}
