//! Opens a trace that a test run has left, on this machine or another. What it says is not trusted.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use waymark_api::{ApiError, Picture, Result, TRACE_FORMAT, Trace, TraceImage};

const LARGEST_FILE: u64 = 32 << 20;

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // Opening a pipe would wait for ever.
    let file = if path.is_file() {
        File::open(path)
    } else {
        Err(std::io::Error::other("there is no such file"))
    };
    let read = file.and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| {
        ApiError::not_found(format!("{} cannot be read: {error}.", path.display()))
    })
}

pub fn open_trace(path: &Path) -> Result<Trace> {
    let json: serde_json::Value = serde_json::from_slice(&read(path)?).unwrap_or_default();
    let problem = match json["waymark_trace"].as_u64() {
        Some(newer) if newer > TRACE_FORMAT.into() => {
            format!("is a trace of version {newer}. Upgrade Waymark")
        }
        Some(_) => match serde_json::from_value(json) {
            Ok(trace) => return Ok(trace),
            Err(error) => format!("is damaged ({error}). Download it again"),
        },
        None => {
            "is not a trace. Choose a trace.json from the evidence folder of `waymark test`".into()
        }
    };
    Err(ApiError::invalid(format!("{} {problem}.", path.display())))
}

pub fn image(TraceImage { path, image }: &TraceImage) -> Result<Picture> {
    let file = Path::new(path).with_file_name(image);
    let is_beside_it = Path::new(image)
        .file_name()
        .is_some_and(|name| name == image.as_str())
        && !file.is_symlink();
    let jpeg = is_beside_it
        .then(|| read(&file))
        .transpose()?
        .filter(|bytes| bytes.starts_with(&[0xff, 0xd8]));
    let jpeg = jpeg.ok_or_else(|| {
        ApiError::invalid(format!("{image:?} is no picture in the trace's folder."))
    })?;
    Ok(Picture {
        jpeg: BASE64_STANDARD.encode(jpeg),
    })
}
