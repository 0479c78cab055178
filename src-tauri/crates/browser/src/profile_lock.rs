//! Chromium's lock on a profile: a link that names a host and a process.

use std::fs;
use std::path::Path;

const PARTS: [&str; 3] = ["SingletonLock", "SingletonSocket", "SingletonCookie"];

fn holder(profile: &Path) -> Option<(String, u32)> {
    let link = fs::read_link(profile.join(PARTS[0])).ok()?;
    let (host, process) = link.to_str()?.rsplit_once('-')?;
    Some((host.into(), process.parse().ok()?))
}

/// Chromium never breaks the lock of another host, which is what a container is once it has been made anew. A home
/// has one engine, so nobody else is using the profile.
pub fn break_if_foreign(profile: &Path) {
    if holder(profile)
        .zip(waymark_system::host_in_locks())
        .is_some_and(|((host, _), own)| host != own)
    {
        PARTS
            .iter()
            .for_each(|part| drop(fs::remove_file(profile.join(part))));
    }
}

/// The process that has the profile open, or that has died with it open.
pub fn process_in(profile: &Path) -> Option<u32> {
    holder(profile).map(|(_, process)| process)
}
