//! The files of the routes that a test calls.

use std::path::Path;

use waymark_route::task_key;

use crate::plan::is_route_file;
use crate::{Case, Plan};

fn answers_to(case: &Case, name: &str) -> bool {
    case.file.as_ref().is_ok_and(|file| {
        file.name.eq_ignore_ascii_case(name)
            || file
                .aliases
                .iter()
                .chain([&file.task])
                .any(|task| task_key(task) == task_key(name))
    })
}

fn cases_in(folder: &Path) -> Vec<Case> {
    let paths = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    paths
        .filter(|path| is_route_file(path))
        .map(|path| Case::read(&path))
        .collect()
}

impl Plan {
    /// The case, then all that it calls. A file beside the caller comes before one elsewhere in the suite.
    pub(crate) fn with_callees(&self, case: &Case) -> Result<Vec<Case>, String> {
        let (mut cases, mut at) = (vec![case.clone()], 0);
        while let Some(caller) = cases.get(at).cloned() {
            for name in caller.file.iter().flat_map(|file| file.route.calls()) {
                if !cases.iter().any(|known| answers_to(known, name)) {
                    cases.push(self.callee(&caller, name)?);
                }
            }
            at += 1;
        }
        Ok(cases)
    }

    fn callee(&self, caller: &Case, name: &str) -> Result<Case, String> {
        let mut found: Vec<_> = cases_in(&caller.folder())
            .into_iter()
            .filter(|case| answers_to(case, name))
            .collect();
        if found.is_empty() {
            let suite = self.cases.iter().chain(&self.others).chain(&self.sign_in);
            found.extend(suite.filter(|case| answers_to(case, name)).cloned());
        }
        match <[Case; 1]>::try_from(found) {
            Ok([one]) => Ok(one),
            Err(none) if none.is_empty() => Err(format!(
                "it calls {name}, and no readable file beside it or in the suite has that name or task"
            )),
            Err(many) => Err(format!(
                "it calls {name}, and {} files have that name or task. Rename one",
                many.len()
            )),
        }
    }
}
