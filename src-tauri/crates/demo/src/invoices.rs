use waymark_api::DemoDesign;

pub const COMPANY: &str = "Larkfield Power";
pub const ACCOUNT: &str = "LP-204816";
pub const CENTS_PER_KWH: u32 = 30;
pub const STANDING_CHARGE_CENTS: u32 = 1200;
/// The design `RowGone` lacks this invoice.
pub const VANISHING_MONTH: &str = "2026-11";

pub struct Invoice {
    pub month: &'static str,
    pub number: u32,
    pub kwh: u32,
    pub settled: bool,
}

/// Newest first.
pub const ALL: &[Invoice] = &[
    Invoice {
        month: "2026-12",
        number: 58412,
        kwh: 436,
        settled: false,
    },
    Invoice {
        month: "2026-11",
        number: 57730,
        kwh: 388,
        settled: true,
    },
    Invoice {
        month: "2026-10",
        number: 56981,
        kwh: 321,
        settled: true,
    },
    Invoice {
        month: "2026-09",
        number: 56207,
        kwh: 274,
        settled: true,
    },
    Invoice {
        month: "2026-08",
        number: 55468,
        kwh: 239,
        settled: true,
    },
    Invoice {
        month: "2026-07",
        number: 54719,
        kwh: 252,
        settled: true,
    },
];

impl Invoice {
    pub fn amount(&self) -> String {
        euros(self.kwh * CENTS_PER_KWH + STANDING_CHARGE_CENTS)
    }

    pub fn file_name(&self) -> String {
        format!("invoice-{}.pdf", self.month)
    }
}

pub fn euros(cents: u32) -> String {
    format!("€{}.{:02}", cents / 100, cents % 100)
}

pub fn on_show(design: DemoDesign) -> impl Iterator<Item = &'static Invoice> {
    ALL.iter()
        .filter(move |invoice| design != DemoDesign::RowGone || invoice.month != VANISHING_MONTH)
}
