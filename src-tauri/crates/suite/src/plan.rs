//! Which files a run takes.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use waymark_api::{ApiError, Result};
use waymark_route::file::EXTENSION;

use crate::case::name_of;
use crate::{Case, Shard};

const LONGEST_SLUG: usize = 60;
const NOT_SEARCHED: [&str; 2] = ["node_modules", "target"];

#[derive(Default)]
pub struct Choice {
    pub paths: Vec<PathBuf>,
    pub sign_in: Option<PathBuf>,
    /// A test's task or path has to hold one of these.
    pub words: Vec<String>,
    pub tags: Vec<String>,
    pub skipped_tags: Vec<String>,
    pub shard: Option<Shard>,
}

pub struct Plan {
    pub sign_in: Option<Case>,
    /// This shard's.
    pub cases: Vec<Case>,
    /// The files that were found and are not run, which a case may still call.
    pub(crate) others: Vec<Case>,
    pub(crate) suite: Vec<String>,
    pub(crate) shard: Option<Shard>,
}

impl Choice {
    /// A file that cannot be read has no tags to go by, and is never hidden by them.
    fn takes(&self, case: &Case) -> bool {
        let has = |tags: &[String]| {
            case.file.as_ref().ok().map(|file| {
                tags.iter()
                    .any(|tag| file.tags.contains(&tag.to_lowercase()))
            })
        };
        let about = format!("{} {}", case.name, case.task()).to_lowercase();
        (self.words.is_empty()
            || self
                .words
                .iter()
                .any(|words| about.contains(&words.to_lowercase())))
            && (self.tags.is_empty() || has(&self.tags) != Some(false))
            && has(&self.skipped_tags) != Some(true)
    }
}

impl Plan {
    /// Finding no tests is an error. A shard may be empty, as there may be more shards than tests.
    pub fn make(choice: &Choice) -> Result<Self> {
        let here = [PathBuf::from(".")];
        let paths = if choice.paths.is_empty() {
            &here[..]
        } else {
            &choice.paths
        };
        let mut files = BTreeMap::new();
        for path in paths {
            files.extend(
                files_in(path)?
                    .into_iter()
                    .map(|file| (name_of(&file), file)),
            );
        }
        if let Some(path) = choice.sign_in.as_ref().filter(|path| !path.is_file()) {
            return Err(ApiError::not_found(format!(
                "There is no file {}. Give --sign-in a route file.",
                path.display()
            )));
        }
        let mut taken: HashSet<_> = choice
            .sign_in
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let once = files
            .into_values()
            .filter(|path| taken.insert(path.canonicalize().unwrap_or(path.clone())));
        let (mut cases, mut others): (Vec<_>, Vec<_>) = once
            .map(|path| Case::read(&path))
            .partition(|case| choice.takes(case));
        if cases.is_empty() {
            let places = paths
                .iter()
                .map(|path| path.display().to_string())
                .collect::<Vec<_>>()
                .join(", ");
            return Err(ApiError::not_found(match others.len() {
                0 => format!(
                    "There is no .{EXTENSION} file to run in {places}. Write one, or use `waymark export`."
                ),
                found => format!(
                    "The filters leave none of the {found} tests in {places}: change --grep, --tag or --skip-tag."
                ),
            }));
        }
        let mut sign_in = choice.sign_in.as_deref().map(Case::read);
        give_slugs(cases.iter_mut().chain(&mut sign_in));
        let suite = cases.iter().map(|case| case.name.clone()).collect();
        if let Some(Shard { number, of }) = choice.shard {
            let mut places = (1..=of).cycle();
            others.extend(cases.extract_if(.., |_| places.next() != Some(number)));
        }
        Ok(Self {
            sign_in: sign_in.filter(|_| !cases.is_empty()),
            cases,
            others,
            suite,
            shard: choice.shard,
        })
    }
}

pub(crate) fn is_route_file(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
        && !path.is_dir()
}

fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_file() {
        return Ok(vec![path.into()]);
    }
    let is_searched = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && !NOT_SEARCHED.contains(&&*name)
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(path).into_iter().filter_entry(is_searched) {
        // A folder that is passed over may hold the test that would have failed.
        let entry = entry.map_err(|error| {
            let (place, cause) = (
                error.path().unwrap_or(path).display(),
                error.io_error().map(ToString::to_string),
            );
            ApiError::not_found(format!(
                "{place} cannot be searched: {}. Check the path.",
                cause.unwrap_or_default()
            ))
        })?;
        files.extend(is_route_file(entry.path()).then(|| entry.into_path()));
    }
    Ok(files)
}

/// In lower-case ASCII, so that each is one folder on any system and needs no escape in an address.
fn give_slugs<'a>(cases: impl Iterator<Item = &'a mut Case>) {
    let mut taken = HashSet::new();
    for case in cases {
        let stem = case
            .path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let words: Vec<_> = stem
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let slug: String = if words.is_empty() {
            "test".into()
        } else {
            words.join("-").chars().take(LONGEST_SLUG).collect()
        };
        let mut slugs =
            std::iter::once(slug.clone()).chain((2..).map(|number| format!("{slug}-{number}")));
        case.slug = slugs
            .find(|slug| taken.insert(slug.clone()))
            .unwrap_or_default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(change: impl Fn(&mut Choice)) -> Result<Vec<String>> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("a/pay.route", "tag Smoke slow\nurl /\nback"),
            ("b/Pay.ROUTE", "task Look around\ntag smoke\nurl /\nback"),
            ("b/torn.route", "clik"),
            ("b/notes.txt", ""),
            ("node_modules/x.route", ""),
        ] {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let mut choice = Choice {
            paths: vec![folder.path().into(), folder.path().join("a/../a")],
            ..Choice::default()
        };
        change(&mut choice);
        Plan::make(&choice).map(|plan| plan.cases.into_iter().map(|case| case.slug).collect())
    }

    #[test]
    fn each_file_is_taken_once_and_by_one_shard() {
        assert_eq!(chosen(|_| {}).unwrap(), ["pay", "pay-2", "torn"]);
        let shard = |text: &str| chosen(|choice| choice.shard = text.parse().ok()).unwrap();
        assert_eq!(
            [shard("1/2"), shard("2/2"), shard("4/4")],
            [vec!["pay", "torn"], vec!["pay-2"], vec![]]
        );
        assert!(
            ["0/2", "3/2", "1/0", "1", "a/b"]
                .iter()
                .all(|text| text.parse::<Shard>().is_err())
        );
    }

    #[test]
    fn filters_never_hide_a_torn_file_and_never_leave_nothing() {
        assert_eq!(
            chosen(|choice| choice.tags = vec!["SLOW".into()]).unwrap(),
            ["pay", "torn"]
        );
        assert_eq!(
            chosen(|choice| choice.skipped_tags = vec!["smoke".into()]).unwrap(),
            ["torn"]
        );
        assert_eq!(
            chosen(|choice| choice.words = vec!["look AROUND".into()]).unwrap(),
            ["pay"]
        );
        assert!(
            chosen(|choice| choice.words = vec!["no such".into()])
                .unwrap_err()
                .message
                .contains("none of the 3")
        );
        assert!(
            chosen(|choice| choice.paths.push("missing".into()))
                .unwrap_err()
                .message
                .contains("missing")
        );
    }
}
