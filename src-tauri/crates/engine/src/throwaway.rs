//! A browser on a copy of a profile. An app may queue a write that was dropped, and send it when it is next
//! opened, so a rehearsal leaves nothing behind that could be opened again.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use waymark_api::Home;
use waymark_browser::{Browser, Window};
use waymark_route::timing::ORPHAN_ENDS;

use crate::browsers::{Browsers, local_launch};
use crate::failure::{Failure, Outcome};
use crate::shared::Shared;

static MADE: AtomicU64 = AtomicU64::new(0);

pub struct Throwaway {
    browser: Browser,
    folder: Folder,
}

/// It is removed when it is dropped.
struct Folder(PathBuf);

impl Drop for Folder {
    fn drop(&mut self) {
        remove(&self.0);
    }
}

impl Throwaway {
    pub async fn of(
        shared: &Arc<Shared>,
        browsers: &Browsers,
        profile: &str,
        is_visible: bool,
    ) -> Outcome<Self> {
        let name = format!(
            "{}-{}",
            waymark_store::now(),
            MADE.fetch_add(1, Ordering::Relaxed)
        );
        let folder = Folder(shared.home.rehearsals().join(name));
        waymark_api::private_folder(&folder.0).map_err(|error| {
            Failure::system(format!("{} could not be made: {error}", folder.0.display()))
        })?;
        browsers.copy_profile(profile, &folder.0).await?;
        let launch = local_launch(shared, profile, folder.0.clone(), is_visible).await?;
        Ok(Self {
            browser: Browser::launch(&launch).await?,
            folder,
        })
    }

    pub async fn open(&self) -> Outcome<Window> {
        Ok(self.browser.open().await?)
    }

    pub async fn discard(self) {
        self.browser.kill().await;
        let _ = tokio::task::spawn_blocking(move || drop(self.folder)).await;
    }
}

/// Removes the copies of an engine that was killed. Only the holder of the home's lock may call this.
pub fn remove_leftovers(home: &Home) {
    let entries = std::fs::read_dir(home.rehearsals())
        .into_iter()
        .flatten()
        .flatten();
    let folders: Vec<_> = entries.map(|entry| entry.path()).collect();
    folders.iter().for_each(|folder| remove(folder));
    if !folders.is_empty() {
        tokio::spawn(async move {
            tokio::time::sleep(ORPHAN_ENDS).await;
            folders.iter().for_each(|folder| remove(folder));
        });
    }
}

fn remove(folder: &Path) {
    // The browser's other processes end a moment after its first, and may make one more file.
    let removed = std::fs::remove_dir_all(folder).or_else(|_| std::fs::remove_dir_all(folder));
    if let Some(error) = removed.err().filter(|_| folder.exists()) {
        tracing::warn!(%error, ?folder, "a rehearsal's profile could not be removed");
    }
}
