//! Has a spreadsheet work a workbook's formulas out again. It would otherwise show the results from before the new rows.

use quick_xml::Writer;
use quick_xml::events::Event;

use super::xml::Archive;

const WORKBOOK: &str = "xl/workbook.xml";

pub fn without_results(mut bytes: Vec<u8>) -> Option<Vec<u8>> {
    let mut parts = Archive::open(&bytes)?.parts();
    parts.retain(|part| {
        part == WORKBOOK || part.starts_with("xl/worksheets/") && part.ends_with(".xml")
    });
    for part in parts {
        let mut archive = Archive::open(&bytes)?;
        let (mut xml, mut has_changed) = (Writer::new(Vec::new()), false);
        let (mut has_formula, mut in_result) = (false, false);
        archive.walk(&part, |event| {
            let (mut event, was_in_result) = (event.borrow(), in_result);
            match &mut event {
                Event::Start(element) => match element.local_name().as_ref() {
                    "c" => has_formula = false,
                    "f" => has_formula = true,
                    "v" => in_result = has_formula,
                    // LibreOffice goes by the missing results, and Excel by this.
                    "calcPr" if !element.contains("fullCalcOnLoad") => {
                        element.push_attribute(("fullCalcOnLoad", "1"));
                        has_changed = true;
                    }
                    _ => {}
                },
                Event::End(_) => in_result = false,
                _ => {}
            }
            has_changed |= in_result;
            in_result || was_in_result || xml.write_event(event).is_ok()
        })?;
        if has_changed {
            bytes = archive.with_part(&part, xml.get_ref())?;
        }
    }
    Some(bytes)
}

#[test]
fn only_the_results_of_formulas_go() {
    let (sheet, empty) = ("xl/worksheets/sheet1.xml", super::empty_workbook().unwrap());
    let cells = |result| format!("<row><c><f>B1*2</f>{result}</c><c><v>2</v></c></row>");
    let before = Archive::open(&empty)
        .unwrap()
        .with_part(sheet, cells("<v>4</v>").as_bytes())
        .unwrap();
    let mut after =
        zip::ZipArchive::new(std::io::Cursor::new(without_results(before).unwrap())).unwrap();
    assert_eq!(
        std::io::read_to_string(after.by_name(sheet).unwrap()).unwrap(),
        cells("")
    );
}
