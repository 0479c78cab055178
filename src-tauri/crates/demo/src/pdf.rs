//! An invoice as a PDF of one page, in the fonts that every reader has.

use crate::invoices::{ACCOUNT, CENTS_PER_KWH, COMPANY, Invoice, STANDING_CHARGE_CENTS, euros};

pub fn render(invoice: &Invoice) -> Vec<u8> {
    let font = |name| {
        format!("<< /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>")
    };
    let drawing = drawing(invoice);
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>".into(),
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R \
         /Resources << /Font << /Plain 5 0 R /Bold 6 0 R >> >> >>"
            .into(),
        format!(
            "<< /Length {} >>\nstream\n{drawing}\nendstream",
            drawing.len()
        ),
        font("Helvetica"),
        font("Helvetica-Bold"),
    ];

    let size = objects.len() + 1;
    let mut file = String::from("%PDF-1.4\n");
    let mut index = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (object, number) in objects.iter().zip(1..) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!(
        "{file}{index}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n",
        file.len()
    )
    .into_bytes()
}

fn drawing(invoice: &Invoice) -> String {
    // The euro sign is code 200, in octal, of the fonts' encoding.
    let text = |font, x, y, words: &str| {
        format!(
            "BT /{font} Tf {x} {y} Td ({}) Tj ET",
            words.replace('€', "\\200")
        )
    };
    let row = |font, y, what: &str, amount: &str| {
        [text(font, 56, y, what), text(font, 480, y, amount)].join("\n")
    };
    let energy = format!(
        "Electricity, {} kWh at {}",
        invoice.kwh,
        euros(CENTS_PER_KWH)
    );
    [
        "0.06 0.38 0.33 rg 0 752 595 90 re f 1 g".into(),
        text("Bold 22", 56, 788, COMPANY),
        "0.1 g".into(),
        text(
            "Bold 16",
            56,
            690,
            &format!("Invoice {} for {}", invoice.number, invoice.month),
        ),
        text("Plain 11", 56, 668, &format!("Account {ACCOUNT}")),
        row(
            "Plain 12",
            610,
            &energy,
            &euros(invoice.kwh * CENTS_PER_KWH),
        ),
        row(
            "Plain 12",
            586,
            "Standing charge",
            &euros(STANDING_CHARGE_CENTS),
        ),
        "56 570 483 0.6 re f".into(),
        row("Bold 12", 548, "Total", &invoice.amount()),
        text(
            "Plain 9",
            56,
            56,
            "A sample from the Waymark demo. The company is made up.",
        ),
    ]
    .join("\n")
}
