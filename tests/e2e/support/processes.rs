//! What Linux says about a home's processes.

use std::fs;
use std::process::Command;

use super::Waymark;

pub fn kill(ids: &[u32]) {
    // Some may have ended by themselves.
    Command::new("kill")
        .arg("-9")
        .args(ids.iter().map(u32::to_string))
        .output()
        .unwrap();
}

/// A figure of `/proc/ID/status`, such as `VmRSS` in KB.
pub fn status(id: u32, name: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap();
    status
        .lines()
        .find_map(|line| {
            line.strip_prefix(name)?
                .split_whitespace()
                .nth(1)?
                .parse()
                .ok()
        })
        .unwrap()
}

/// What each of its open files is.
pub fn open_files(id: u32) -> Vec<String> {
    let files = fs::read_dir(format!("/proc/{id}/fd"))
        .into_iter()
        .flatten()
        .flatten();
    files
        .filter_map(|file| Some(fs::read_link(file.path()).ok()?.display().to_string()))
        .collect()
}

impl Waymark {
    /// The processes of this home's browsers whose command lines fit.
    pub fn browser_processes(&self, fits: impl Fn(&str) -> bool) -> Vec<u32> {
        let profiles = format!("--user-data-dir={}/", self.home.root().display());
        let ids = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        ids.filter(|id: &u32| {
            fs::read_to_string(format!("/proc/{id}/cmdline"))
                .is_ok_and(|line| line.contains(&profiles) && fits(&line))
        })
        .collect()
    }

    pub fn tab_processes(&self) -> Vec<u32> {
        self.browser_processes(|line| line.contains("--type=renderer"))
    }
}
