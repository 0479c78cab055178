//! Looks into a download: whether it is the kind of file that was learned, and what it says.

use std::io::Read;
use std::path::Path;

use waymark_route::check::{FILE_HEAD_BYTES, file_fault};
use waymark_route::{Cause, Effect, Step, Trouble};

use crate::failure::{Failure, Outcome};

fn head_of(path: &str) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = std::fs::File::open(path)
        .and_then(|file| file.take(FILE_HEAD_BYTES).read_to_end(&mut head));
    head
}

/// Office files are archives, and how much of that shows in their first bytes varies from one to the next.
fn format_of(head: &[u8]) -> Option<&'static str> {
    let kind = infer::get(head).filter(|kind| kind.matcher_type() != infer::MatcherType::Text)?;
    Some(if head.starts_with(b"PK") {
        "zip"
    } else {
        kind.extension()
    })
}

/// What later downloads are checked for.
pub fn content_of(path: &str) -> Option<Effect> {
    format_of(&head_of(path)).map(|format| Effect::Content {
        format: format.into(),
    })
}

/// A wrong file is renamed, so that nobody takes it for the right one.
pub fn check_file(step: &Step, path: &str) -> Outcome<()> {
    let (head, extension) = (
        head_of(path),
        Path::new(path)
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase(),
    );
    let learned = step.check.iter().find_map(|effect| {
        if let Effect::Content { format } = effect {
            Some(format.as_str())
        } else {
            None
        }
    });
    let other_format = || {
        learned
            .filter(|_| format_of(&head) != learned)
            .map(|format| format!("the file holds no {}", format.to_uppercase()))
    };
    let Some(fault) = file_fault(&extension, &head).or_else(other_format) else {
        return Ok(());
    };
    let mut names = (1..).map(|copy| format!("{path}.{copy}.rejected"));
    let aside = names
        .find(|name| !Path::new(name).exists())
        .filter(|name| std::fs::rename(path, name).is_ok());
    let cause = Cause::WrongFile {
        fault,
        path: aside.unwrap_or_else(|| path.into()),
    };
    Err(Failure::new(Trouble::Site, cause).expecting(Effect::Download { extension }.to_string()))
}

const LARGEST_PDF: u64 = 32 << 20;

/// Of a PDF, or of a text file such as a CSV.
pub async fn text_of_file(path: &str) -> Outcome<String> {
    let own = path.to_owned();
    let read = move || -> Result<String, Box<dyn std::error::Error + Send + Sync>> {
        let file = std::fs::File::open(&own)?;
        match format_of(&head_of(&own)) {
            Some("pdf") if file.metadata()?.len() > LARGEST_PDF => {
                Err(format!("it is over {} MB", LARGEST_PDF >> 20).into())
            }
            Some("pdf") => Some(pdf_extract::extract_text(&own)?)
                .filter(|text| !text.trim().is_empty())
                .ok_or("it has only pictures".into()),
            Some(_) => Err("it is neither a PDF nor a text file".into()),
            None => Ok(waymark_sheet::decode(&waymark_api::bytes_of(file)?, None)?.0),
        }
    };
    // The PDF reader panics on some damaged files.
    let text = tokio::task::spawn_blocking(read)
        .await
        .unwrap_or_else(|_| Err("it is damaged".into()));
    text.map_err(|problem| {
        Failure::new(
            Trouble::Site,
            Cause::WrongFile {
                fault: format!("the download's text cannot be read: {problem}"),
                path: path.into(),
            },
        )
    })
}
