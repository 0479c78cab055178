//! The XML files in a workbook's archive, read as a stream.

use std::io::{BufReader, Cursor, Read};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// A small archive may unpack to any size.
const LARGEST_PART: u64 = 400 << 20;

pub struct Archive<'a>(zip::ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        zip::ZipArchive::new(Cursor::new(bytes)).ok().map(Self)
    }

    pub fn has(&self, part: &str) -> bool {
        self.0.index_for_name(part).is_some()
    }

    pub fn parts(&self) -> Vec<String> {
        self.0.file_names().flatten().map(String::from).collect()
    }

    /// The archive with other contents for one part. All others are copied as they are.
    pub fn with_part(&mut self, part: &str, contents: &[u8]) -> Option<Vec<u8>> {
        let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for at in 0..self.0.len() {
            if self.0.index_for_name(part) == Some(at) {
                copy.start_file(part, zip::write::SimpleFileOptions::default())
                    .ok()?;
                std::io::Write::write_all(&mut copy, contents).ok()?;
            } else {
                copy.raw_copy_file(self.0.by_index_raw(at).ok()?).ok()?;
            }
        }
        Some(copy.finish().ok()?.into_inner())
    }

    /// Goes on for as long as `hear` says so. An empty element is heard as a start and an end.
    pub fn walk(&mut self, part: &str, mut hear: impl FnMut(&Event) -> bool) -> Option<()> {
        let mut reader = Reader::from_reader(BufReader::new(
            self.0.by_name(part).ok()?.take(LARGEST_PART),
        ));
        reader.config_mut().expand_empty_elements = true;
        let mut buffer = Vec::new();
        loop {
            match reader.read_event_into(&mut buffer).ok()? {
                Event::Eof => return Some(()),
                event if !hear(&event) => return Some(()),
                _ => buffer.clear(),
            }
        }
    }
}

/// By its name without a prefix. Empty if the element has none.
pub fn attribute(element: &BytesStart, name: &str) -> String {
    let own = element
        .attributes()
        .flatten()
        .find(|own| own.key.local_name().as_ref() == name);
    own.and_then(|own| Some(quick_xml::escape::unescape(&own.value).ok()?.into_owned()))
        .unwrap_or_default()
}
