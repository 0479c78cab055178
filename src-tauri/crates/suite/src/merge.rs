//! Makes one result of the shards of a suite.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use waymark_api::{ApiError, Result};

use crate::folder::{EVIDENCE, RESULTS};
use crate::{Folder, Outcome, Results, Shard};

/// `paths` are the shards' folders, or folders that hold them. It copies their evidence into `into`.
pub fn merge(paths: &[PathBuf], into: &Folder, strict: bool) -> Result<Results> {
    let real = |path: &Path| path.canonicalize().ok();
    let mut folders: Vec<_> = paths.iter().flat_map(|path| shards_in(path)).collect();
    if folders.iter().any(|folder| {
        real(folder).is_some() && real(folder) == real(into.root()) && paths.contains(folder)
    }) {
        return Err(ApiError::invalid(format!(
            "{} is one of the shards. Give --output another folder.",
            into.root().display()
        )));
    }
    folders.retain(|folder| real(folder).is_none() || real(folder) != real(into.root()));
    let folders: Vec<_> = folders.into_iter().map(Folder::at).collect();
    let shards = folders
        .iter()
        .map(Folder::results)
        .collect::<Result<Vec<_>>>()?;
    let (merged, order) = combine(shards, strict).map_err(ApiError::invalid)?;
    into.clear()?;
    order
        .into_iter()
        .try_for_each(|at| copy_evidence(&folders[at], into))?;
    into.keep_results(&merged).map(|()| merged)
}

fn shards_in(path: &Path) -> Vec<PathBuf> {
    if path.is_file() && path.ends_with(RESULTS) {
        return vec![path.parent().unwrap_or(path).into()];
    }
    let inner = std::fs::read_dir(path)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let inner: Vec<_> = inner
        .filter(|folder| folder.join(RESULTS).is_file())
        .collect();
    if inner.is_empty() || path.join(RESULTS).exists() {
        vec![path.into()]
    } else {
        inner
    }
}

/// Also gives the order to copy evidence in: every shard has signed in, and the worst of those is the one that is kept.
fn combine(shards: Vec<Results>, strict: bool) -> Result<(Results, Vec<usize>), String> {
    let place = |results: &Results| results.shard.unwrap_or(Shard { number: 1, of: 1 });
    let first = shards
        .first()
        .ok_or("There are no results to merge. Name the shards' folders.")?;
    let (of, suite) = (place(first).of, first.suite.clone());
    if shards
        .iter()
        .any(|shard| place(shard).of != of || shard.suite != suite)
    {
        return Err("These results are of different suites. Run every shard with the same files, filters and n.".into());
    }
    for number in 1..=of {
        match shards
            .iter()
            .filter(|shard| place(shard).number == number)
            .count()
        {
            0 => {
                return Err(format!(
                    "Shard {number}/{of} is missing. Run it, and name its folder too."
                ));
            }
            1 => {}
            _ => {
                return Err(format!(
                    "Shard {number}/{of} is there twice. Name each folder once."
                ));
            }
        }
    }
    let worst_sign_in = |at: &usize| {
        shards[*at]
            .tests
            .iter()
            .filter(|test| !suite.contains(&test.file))
            .map(|test| test.verdict)
            .max()
    };
    let mut order: Vec<_> = (0..shards.len()).collect();
    order.sort_by_key(worst_sign_in);
    let tests: BTreeMap<_, &Outcome> = order
        .iter()
        .flat_map(|at| &shards[*at].tests)
        .map(|test| (&test.file, test))
        .collect();
    if let Some(lost) = suite.iter().find(|file| !tests.contains_key(file)) {
        return Err(format!(
            "No shard has a result for {lost}. Run its shard again."
        ));
    }
    let merged = Results {
        started_at: shards
            .iter()
            .map(|shard| shard.started_at)
            .min()
            .unwrap_or_default(),
        took_ms: shards
            .iter()
            .map(|shard| shard.took_ms)
            .max()
            .unwrap_or_default(),
        strict: strict || shards.iter().any(|shard| shard.strict),
        tests: tests.into_values().cloned().collect(),
        suite,
        ..Results::default()
    };
    Ok((merged.settled(), order))
}

fn copy_evidence(from: &Folder, into: &Folder) -> Result<()> {
    let evidence = WalkDir::new(from.path(EVIDENCE)).follow_root_links(false);
    for entry in evidence
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let path = entry.path();
        let bytes = std::fs::read(path).map_err(|error| {
            ApiError::storage(format!("{} cannot be read: {error}.", path.display()))
        })?;
        into.write(
            &path
                .strip_prefix(from.root())
                .unwrap_or(path)
                .to_string_lossy(),
            &bytes,
        )?;
    }
    Ok(())
}

#[test]
fn a_merge_is_of_the_whole_suite_or_fails() {
    use crate::Verdict::{Flaky, Passed};
    let shard = |number, file: &str, sign_in| Results {
        shard: Some(Shard { number, of: 2 }),
        suite: vec!["a".into(), "b".into()],
        tests: [(file, Passed), ("in", sign_in)]
            .map(|(file, verdict)| Outcome {
                file: file.into(),
                verdict,
                ..Outcome::default()
            })
            .into(),
        ..Results::default()
    };
    let merged = |shards: &[Results], strict| {
        combine(shards.into(), strict).map(|(merged, _)| (merged.tally(), merged.ok))
    };
    let (one, two) = (shard(1, "a", Flaky), shard(2, "b", Passed));
    assert_eq!(
        merged(&[one.clone(), two.clone()], false),
        Ok(("1 flaky, 2 passed".into(), true))
    );
    assert_eq!(
        merged(&[two.clone(), one.clone()], true),
        Ok(("1 flaky, 2 passed".into(), false))
    );
    for (shards, words) in [
        (vec![one.clone()], "2/2 is missing"),
        (
            vec![one.clone(), one.clone(), two.clone()],
            "1/2 is there twice",
        ),
        (
            vec![
                one.clone(),
                Results {
                    suite: Vec::new(),
                    ..two
                },
            ],
            "different suites",
        ),
        (vec![one, shard(2, "a", Passed)], "result for b"),
    ] {
        assert!(
            merged(&shards, false).unwrap_err().contains(words),
            "{words}"
        );
    }
}
