use serde_json::{Value, json};

use super::*;

const CLEAN: &str = "name,zip_code\nÅsa Müller,00123\n\"Lund, Bo\",98100\n";

fn wanted() -> Wanted {
    let column = |name: &str, required| Column {
        name: name.into(),
        required,
    };
    Wanted {
        columns: vec![
            column("name", true),
            column("zip_code", true),
            column("plan", false),
        ],
        most_rows: 100,
        ..Wanted::default()
    }
}

fn cells(bytes: impl AsRef<[u8]>) -> Result<Vec<Vec<String>>, String> {
    Ok(read(bytes.as_ref(), &wanted())?
        .rows
        .into_iter()
        .map(|row| row.cells.into_values().collect())
        .collect())
}

#[test]
fn every_ordinary_form_gives_the_clean_rows() {
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let forms: Vec<Vec<u8>> = vec![
        CLEAN.into(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(),
        CLEAN.replace('\n', "\r").into(),
        utf16("\u{feff}name\tzip_code\r\nÅsa Müller\t00123\r\nLund, Bo\t98100"),
        encoding_rs::WINDOWS_1252.encode(CLEAN).0.into(),
        "sep=;\nName;ZIP Code\nÅsa Müller;00123\nLund, Bo;98100\n;\n".into(),
        "Customers, May\n\n,Zip-Code,note,NAME,\n,00123,x,Åsa Müller,\n\n,98100,,\"Lund, Bo\",\n".into(),
        "name, zip_code\n A\u{30a}sa Müller , \"00123\"\nname,zip_code\n\"Lund, Bo\" ,=\"98100\"".into(),
        "{\"Name\":\"Åsa Müller\",\"zip code\":\"00123\"}\n\n{\"zip_code\":98100,\"name\":\"Lund, Bo\",\"plan\":null}"
            .into(),
        "[{\"name\":\"Åsa Müller\",\"zip_code\":\"00123\"},{\"name\":\"Lund, Bo\",\"zip_code\":98100}]".into(),
        include_bytes!("../samples/customers.xlsx").into(),
    ];
    for form in forms {
        let expected = [["Åsa Müller", "00123"], ["Lund, Bo", "98100"]];
        assert_eq!(
            cells(&form).unwrap(),
            expected,
            "{}",
            String::from_utf8_lossy(&form)
        );
    }
}

#[test]
fn what_is_ambiguous_names_its_row_and_cause() {
    let forms: [(&[u8], &str); 16] = [
        (b"", "it is empty"),
        (b"name,zip_code\n", "no rows"),
        (b"Ann,1\n", "no row names the columns"),
        (b"\nname,zip\nAnn,1", "row 2 has no column zip_code"),
        (b"name,Name,zip_code\na,b,1", "names name twice"),
        (
            b"name,zip_code\n\n\nLund, Bo,1",
            "row 4 has \"1\" to the right",
        ),
        (b"name,zip_code\n\"a\nb\",1\nAnn,", "row 3 has no zip_code"),
        (
            b"name,zip_code\n\"Ann,1\n\"Bo\",2",
            "row 2 has a quotation mark",
        ),
        (b"name,zip_code\nAnn,1.2E+15", "row 2: zip_code is 1.2E+15"),
        (
            b"name,zip_code\nAnn,1\nTotal:,1",
            "row 3 looks like a total",
        ),
        (
            b"name,zip_code\n\xc3\x85sa,1\n\xc5sa,2",
            "row 3 is not UTF-8",
        ),
        (
            b"{\"name\":\"a\",\"zip_code\":1}\n\n{\"name\":[],\"zip_code\":1}",
            "row 3: name is a list",
        ),
        (b"{\"name\":\"a\",\"zip_code\":1}\n{name}", "line 2"),
        (b"// May\n{\"name\":\"a\",\"zip_code\":1}", "not JSON"),
        (
            b"name,zip_code\n\x1b[1mAnn,1",
            "row 2: name holds a control character",
        ),
        (b"PK\x03\x04broken", "damaged"),
    ];
    for (form, cause) in forms {
        let error = cells(form).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn guesses_and_unused_columns_are_told() {
    let sheet = read(
        b"name,zip_code,note\nM\xfcller,,x",
        &Wanted {
            allow_empty: true,
            ..wanted()
        },
    )
    .unwrap();
    assert_eq!(sheet.rows[0].cells["zip_code"], "");
    assert!(
        sheet.remarks[0].contains("\"note\"") && sheet.remarks[1].contains("windows-1252"),
        "{sheet:?}"
    );
}

/// LibreOffice has saved `samples/formats.fods` in each kind.
#[test]
fn a_cell_is_read_as_its_sheet_shows_it() {
    let names = ["rate", "zip", "plus", "invoice", "money", "day", "note"];
    let wanted = Wanted {
        columns: names
            .map(|name| Column {
                name: name.into(),
                required: true,
            })
            .into(),
        ..wanted()
    };
    let files: [&[u8]; 3] = [
        include_bytes!("../samples/formats.ods"),
        include_bytes!("../samples/formats.xls"),
        include_bytes!("../samples/formats.xlsx"),
    ];
    for file in files {
        let sheet = read(file, &wanted).unwrap();
        let rows: Vec<_> = sheet
            .rows
            .iter()
            .map(|row| {
                (
                    row.number,
                    names.map(|name| row.cells[name].as_str()).join("|"),
                )
            })
            .collect();
        assert_eq!(
            rows,
            [
                (
                    2,
                    "7%|01067|01067-0012|INV-0012|23.79|2026-03-14|R&D\nnow".to_owned()
                ),
                (
                    3,
                    "25%|98100|98100-1234|INV-4711|1234.50|2026-11-30|late".to_owned()
                ),
            ]
        );
        assert!(
            sheet.remarks[0].contains("hidden or filtered out run too: 1 of them, such as row 3")
                && sheet.remarks[1].contains("fewer decimals"),
            "{sheet:?}"
        );
    }
}

#[test]
fn an_amount_is_a_plain_number_in_any_language() {
    for (value, shown, text) in [
        (1234.5, Some("1.234,50 €"), "1234.50"),
        (1.234, Some("1,234"), "1.234"),
        (1234.0, Some("1,234"), "1234"),
        (-12.0, Some("($12.00)"), "-12.00"),
        (0.1 + 0.2, None, "0.3"),
        (123456789012.0, Some("1.23E+11"), "123456789012"),
        (5551234567.0, Some("(555) 123-4567"), "(555) 123-4567"),
    ] {
        assert_eq!(workbook::number(value, shown).unwrap().text, text);
    }
    assert!(workbook::number(4111111111111111.0, None).is_err());
}

#[test]
fn a_stray_cell_an_open_formula_and_a_long_file_are_refused_by_name() {
    let refusal = |bytes: &[u8]| cells(bytes).unwrap_err();
    assert!(
        refusal(include_bytes!("../samples/stray-cell.xlsx"))
            .contains("row 1000000 has \"x\" to the right")
    );
    assert!(
        refusal(include_bytes!("../samples/open-formula.xlsx"))
            .contains("row 3: name is a formula with no stored result")
    );
    for (head, row) in [
        ("name,zip_code\n", "a,1\n"),
        ("", "{\"name\":\"a\",\"zip_code\":1}\n"),
    ] {
        assert_eq!(
            cells(format!("{head}{}", row.repeat(100))).unwrap().len(),
            100
        );
        assert!(
            refusal(format!("{head}{}", row.repeat(101)).as_bytes())
                .contains("more than the 100 rows")
        );
    }
}

#[test]
fn values_become_rows_and_no_cell_a_formula() {
    let csv = |values: Value| to_csv(&records_of(&Record::new(), values.as_object().unwrap()));
    assert_eq!(
        csv(json!({ "a": "=1+1", "b": -2, "c": "-3.50", "@d": "-A1" })),
        "a,b,c,'@d\n'=1+1,-2,-3.50,'-A1\n"
    );
    let table = json!({ "rows": [{ "n": "x,y" }, { "n": "z", "sum": 1 }], "sum": 9 });
    assert_eq!(csv(table), "sum,n,sum_2\n9,\"x,y\",\n9,z,1\n");
    assert_eq!(
        csv(json!({ "a": [{ "n": 1 }], "b": [2] })),
        "table,n,b\na,1,\nb,,2\n"
    );
    assert_eq!(csv(json!({ "rows": [] })), "");
    assert_eq!(csv(json!({ "a": "\u{1b}[2J" })), "a\n\u{fffd}[2J\n");
}

#[test]
fn a_number_is_rounded_as_a_spreadsheet_rounds_it() {
    for (value, format, sent) in [
        (19.99 / 2.0, "0.00", "10.00"),
        (-1.005, "0.00", "-1.01"),
        (1.004, "0.00", "1.00"),
        (0.145, "0%", "15%"),
        (1_234_567.0, "#,##0", "1234567"),
        (999_999_999_999_999.0, "#,##0", "999999999999999"),
        (1_234_567.0, "#,##0,\"k\"", "1,235k"),
        (491_701_234_567.0, "+0", "+491701234567"),
        (1.0, "\"TRUE\";\"TRUE\";\"FALSE\"", "TRUE"),
    ] {
        let shown = crate::workbook::formatted(value, format);
        assert_eq!(
            crate::workbook::number(value, shown.as_deref())
                .unwrap()
                .text,
            sent,
            "{format}"
        );
    }
}
