//! The site's HTML. Nothing that a visitor sends is ever put into it.

use waymark_api::DemoDesign;

use crate::invoices::{
    self, ACCOUNT, CENTS_PER_KWH, COMPANY, Invoice, STANDING_CHARGE_CENTS, euros,
};
use crate::look::Look;
use crate::story::{LOGIN, METER_INPUT, PASSWORD};

const STYLE: &str = include_str!("style.css");
const BOLT: &str = r#"<svg width="20" height="20" viewBox="0 0 20 20" aria-hidden="true"><path d="M12 1 3 12h6l-1 7 9-11h-6z" fill="gold"/></svg>"#;

const HEADERS: &str = "<thead><tr><th>Month</th><th>Number</th><th>Energy</th><th>Amount</th><th>Status</th><th>File</th></tr></thead>";

const CONSENT: &str = r#"<div class="$veil" id="$consent">
<div class="$card" role="dialog" aria-modal="true" aria-label="Cookie consent">
<h2>We use cookies</h2><p>May we use optional cookies to measure how this site is used?</p>
<button onclick="document.getElementById('$consent').remove()">Accept all</button>
<button class="$quiet" onclick="document.getElementById('$consent').remove()">Reject all</button>
</div></div>"#;

const ARCHIVE_TILE: &str = r#"<aside class="$card $tile"><span>Your paperwork has a new home.</span>
<button type="button" onclick="location.assign('/archive')">Document archive</button></aside>"#;

const FETCH_BALANCE: &str = r#"<script>
fetch('/api/balance').then((answer) => answer.text()).then((text) => {
  document.getElementById('$balance').textContent = text;
});
</script>"#;

const SEND_ESTIMATE: &str = r#"<script>
document.forms[0].addEventListener('formdata', (event) => event.formData.set('reading', '50000'));
</script>"#;

pub fn sign_in(look: Look, refused: bool) -> String {
    sign_in_at("/sign-in", look, refused)
}

pub fn business_sign_in(refused: bool) -> String {
    sign_in_at("/business/sign-in", Look(DemoDesign::Original), refused)
}

pub fn business_code(refused: bool) -> String {
    let problem = if refused {
        r#"<p class="$problem" role="alert">That code is wrong, or has been used.</p>"#
    } else {
        ""
    };
    let main = format!(
        r#"<form class="$card $narrow" method="post" action="/business/code"><h1>One more step</h1>{problem}
<label for="$code">Code</label><input id="$code" name="code" autocomplete="one-time-code" required>
<button>Verify</button></form>"#
    );
    page(Look(DemoDesign::Original), "Code", "", &main, "")
}

pub fn business_invoices(invoices: &[Invoice], number: usize, count: usize) -> String {
    let rows = invoices
        .iter()
        .map(row)
        .collect::<String>()
        .replace("/files/", "/business/files/");
    let next = if number < count {
        format!(r#"<a href="/business?page={}">Next</a>"#, number + 1)
    } else {
        String::new()
    };
    let main = format!(
        r#"<h1>Business invoices</h1><div class="$card"><table>{HEADERS}<tbody>{rows}</tbody></table>
<p>Page {number} of {count} {next}</p></div>
<form method="post" action="/business/issue"><button class="$quiet">Let a month pass</button></form>"#
    );
    page(
        Look(DemoDesign::Original),
        "Business invoices",
        "",
        &main,
        "",
    )
}

fn sign_in_at(path: &str, look: Look, refused: bool) -> String {
    let problem = if refused {
        r#"<p class="$problem" role="alert">The login or the password is wrong.</p>"#
    } else {
        ""
    };
    let fields = look.wrap(
        r#"<label for="$login">Login</label><input id="$login" name="login" autocomplete="username" required>
<label for="$password">Password</label>
<input id="$password" name="password" type="password" autocomplete="current-password" required>"#,
    );
    let main = format!(
        r#"<form class="$card $narrow" method="post" action="{path}"><h1>Welcome back</h1>{problem}{fields}
<button id="$enter">Sign in</button>
<p class="$note">Try it with <code>{LOGIN}</code> and <code>{PASSWORD}</code>.</p></form>"#
    );
    page(look, "Sign in", "", &main, "")
}

pub fn overview(look: Look) -> String {
    let bar = |invoice: &Invoice| {
        format!(
            r#"<div><i style="height: {}px"></i>{}</div>"#,
            invoice.kwh / 3,
            invoice.month
        )
    };
    let bars: String = invoices::ALL.iter().rev().map(bar).collect();
    let tile = if look.0 == DemoDesign::Reworked {
        ARCHIVE_TILE
    } else {
        ""
    };
    let main = format!(
        r#"<h1>Overview</h1>{tile}<dl class="$figures">
<div class="$card"><dt>Open balance</dt><dd id="$balance">Loading…</dd></div>
<div class="$card"><dt>Due on</dt><dd>14 January</dd></div>
<div class="$card"><dt>Account</dt><dd>{ACCOUNT}</dd></div></dl>
<section class="$card"><h2>Electricity used</h2>
<div class="$chart" role="img" aria-label="Use has risen since August">{bars}</div></section>"#
    );
    let consent = if look.is_restyled() { CONSENT } else { "" };
    page(
        look,
        "Overview",
        &menu(look, "/overview"),
        &main,
        &format!("{consent}{FETCH_BALANCE}"),
    )
}

pub fn invoices(look: Look, with_past: bool) -> String {
    let rows: String = invoices::on_show(look.0)
        .filter(|invoice| with_past || !invoice.settled)
        .map(row)
        .collect();
    let more = look.wrap(&format!(
        r#"<button class="$quiet" id="$past" type="button" onclick="location.assign('/invoices/past')">{}</button>"#,
        look.words("Show past invoices", "View past invoices")
    ));
    let main = format!(
        r#"<h1>Invoices</h1><div class="$card"><table id="$bills">{HEADERS}
<tbody>{rows}</tbody></table></div>{}"#,
        if with_past { "" } else { &more }
    );
    page(look, "Invoices", &menu(look, "/invoices"), &main, "")
}

fn row(invoice: &Invoice) -> String {
    let Invoice {
        month,
        number,
        kwh,
        settled,
    } = invoice;
    let (badge, status) = if *settled {
        ("$badge", "Settled")
    } else {
        ("$badge $due", "Open")
    };
    format!(
        r#"<tr><th scope="row">{month}</th><td>{number}</td><td>{kwh} kWh</td><td class="$amount">{}</td>
<td><span class="{badge}">{status}</span></td><td><a class="$file" href="/files/{}">PDF</a></td></tr>"#,
        invoice.amount(),
        invoice.file_name()
    )
}

pub fn tariff(look: Look) -> String {
    let main = format!(
        r#"<h1>Tariff</h1><dl class="$figures"><div class="$card"><dt>Each kWh</dt><dd>{}</dd></div>
<div class="$card"><dt>Standing charge a month</dt><dd>{}</dd></div></dl>"#,
        euros(CENTS_PER_KWH),
        euros(STANDING_CHARGE_CENTS)
    );
    page(look, "Tariff", &menu(look, "/tariff"), &main, "")
}

pub fn meter(look: Look) -> String {
    let main = format!(
        r#"<form class="$card $narrow" method="post"><h1>Your meter</h1>
<label for="$reading">Meter reading</label><input id="$reading" name="{METER_INPUT}" inputmode="numeric" required>
<button>Send reading</button></form>"#
    );
    let fault = if look.0 == DemoDesign::Estimating {
        SEND_ESTIMATE
    } else {
        ""
    };
    page(look, "Meter", "", &main, fault)
}

pub fn meter_thanks(look: Look) -> String {
    let main = r#"<h1>Thank you</h1><p role="status">Your reading has been saved.</p>"#;
    page(look, "Thank you", "", main, "")
}

pub fn not_found(look: Look) -> String {
    page(
        look,
        "Not found",
        "",
        r#"<h1>Not found</h1><p><a href="/overview">Back to the overview</a></p>"#,
        "",
    )
}

fn menu(look: Look, here: &str) -> String {
    let entries = [
        ("/overview", "Overview"),
        ("/invoices", look.words("Invoices", "Your invoices")),
        ("/tariff", "Tariff"),
    ];
    let shown = entries
        .iter()
        .filter(|(path, _)| look.0 != DemoDesign::Reworked || *path != "/invoices");
    let links = shown.map(|(path, words)| {
        let current = if *path == here {
            r#" aria-current="page""#
        } else {
            ""
        };
        look.wrap(&format!(
            r#"<a id="$to{}" href="{path}"{current}>{words}</a>"#,
            path.trim_start_matches('/')
        ))
    });
    format!("<nav>{}</nav>", links.collect::<String>())
}

fn page(look: Look, title: &str, menu: &str, main: &str, end: &str) -> String {
    let (theme, main) = (
        if look.is_restyled() {
            "$violet"
        } else {
            "$green"
        },
        look.wrap(main),
    );
    look.name_things(&format!(
        r#"<!doctype html><html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<title>{title} · {COMPANY}</title><style>{STYLE}</style></head><body class="{theme}">
<header><span class="$brand">{BOLT}{COMPANY}</span>{menu}</header><main>{main}</main>
<footer>{COMPANY} is made up. This site runs on your own computer, inside Waymark.</footer>{end}</body></html>"#
    ))
}
