//! The task that is learned on the site, and what it should find.

use crate::invoices;

pub const TASK: &str = "Download the invoice for a month";
pub const LOGIN: &str = "demo";
pub const PASSWORD: &str = "amber-kite-4821";

/// Of the one-time codes for business customers. They change more often than most, to keep a demo short.
pub const SEED: &str = "otpauth://totp/demo?secret=KRUGKIDMMFZGWIDTNFXGO4ZAMF2CA3TJ&period=5";

/// The name of the route's one input.
pub const INPUT: &str = "month";
/// The input's value while learning.
pub const MONTH: &str = invoices::VANISHING_MONTH;
/// Another invoice's month, which shows that the input is not baked in.
pub const OTHER_MONTH: &str = "2026-09";

/// What the step `read … as balance` returns.
pub const BALANCE: &str = "€142.80";

/// What an agent would send when the design `Reworked` has broken the route.
pub const REPAIR: &str = r#"click button "Document archive""#;

/// A second task, which changes data. Its one input has the name of the field that the form sends.
pub const METER_TASK: &str = "Report a meter reading";
pub const METER_PATH: &str = "/meter";
pub const METER_INPUT: &str = "reading";
pub const METER_STEPS: &str = r#"fill textbox "Meter reading" "{{reading}}" # Enter the reading
click! button "Send reading" # Send it
"#;
/// The input's value while learning, and a later one.
pub const READING: &str = "41250";
pub const NEXT_READING: &str = "41873";

/// The step lines that teach the task.
pub fn steps() -> String {
    format!(
        r#"fill textbox "Login" "{LOGIN}" # Enter the login
fill textbox "Password" "{PASSWORD}" # Enter the password
click button "Sign in" # Sign in
read css=#balance as balance # Read the open balance
click link "Invoices" # Open the invoices
click button "Show past invoices" # Show the past invoices
read css=.amount near "{{{{month}}}}" as amount # Read the month's amount
click link "PDF" near "{{{{month}}}}" # Download the month's invoice
"#
    )
}

/// What the step `read … as amount` returns for a month.
pub fn amount(month: &str) -> Option<String> {
    invoices::ALL
        .iter()
        .find(|invoice| invoice.month == month)
        .map(|invoice| invoice.amount())
}
