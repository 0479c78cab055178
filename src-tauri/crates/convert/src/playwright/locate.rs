//! A target as a Playwright locator. Playwright refuses one that fits several elements, as Waymark does.

use waymark_route::syntax::{Pick, Query, parse_query, quote};
use waymark_route::{Fingerprint, LocatorKind, Target};

use super::js::text;

/// Roles of Waymark's own, which Playwright does not know.
const NO_ARIA_ROLE: [&str; 3] = ["text", "clickable", "frame"];
const ROWS: &str = "tr, [role=row]";

/// `is_value`: its text will change, so its text must not find it.
pub fn locator(target: &Target, is_value: bool) -> Option<String> {
    match &target.fingerprint {
        Some(print) => learned(target, print, is_value),
        None => written(&parse_query(&target.query).ok()?),
    }
}

fn role(role: &str, name: &str, is_exact: bool) -> String {
    let role = quote(if role == "image" { "img" } else { role });
    if name.is_empty() {
        format!("getByRole({role})")
    } else {
        let exact = if is_exact { ", exact: true" } else { "" };
        format!("getByRole({role}, {{ name: {}{exact} }})", text(name))
    }
}

fn exactly(method: &str, words: &str) -> String {
    format!("{method}({}, {{ exact: true }})", text(words))
}

/// The smallest box that holds both, as the last of nested matches is the innermost.
fn beside(root: &str, words: &str, inner: &str) -> String {
    let words = exactly("getByText", words);
    format!(
        "{root}.locator(\"*\").filter({{ has: {root}.{words} }}).filter({{ has: {root}.{inner} }}).last().{inner}"
    )
}

fn written(query: &Query) -> Option<String> {
    let root = query
        .within
        .as_deref()
        .map_or(Some("page".into()), written)?;
    let own = match &query.pick {
        Pick::Css(css) => format!("locator({})", text(css)),
        Pick::Text(words) => format!("getByText({0}).or({root}.getByLabel({0}))", text(words)),
        Pick::Role { role, .. } if NO_ARIA_ROLE.contains(&role.as_str()) => return None,
        Pick::Role { role: kind, name } => role(kind, name.as_deref().unwrap_or_default(), false),
        Pick::Ref(_) => return None,
    };
    match &query.near {
        Some(words) if query.within.is_none() => Some(beside(&root, words, &own)),
        Some(_) => None,
        None => Some(format!("{root}.{own}")),
    }
}

fn learned(target: &Target, print: &Fingerprint, is_value: bool) -> Option<String> {
    let root = print.frames.iter().fold("page".to_owned(), |root, frame| {
        let frame = quote(frame);
        format!(
            "{root}.frameLocator({})",
            quote(&format!(
                "iframe[title={frame}], iframe[name={frame}], iframe[src*={frame}]"
            ))
        )
    });
    let stored = |kind| {
        target
            .locators
            .iter()
            .find(|locator| locator.kind == kind)
            .map(|locator| locator.value.as_str())
    };
    let css = stored(LocatorKind::Css);
    let has_role = !NO_ARIA_ROLE.contains(&print.role.as_str());
    let is_named = !is_value || print.is_field();
    let by_words = match () {
        _ if !is_named => None,
        // ARIA gives these no role.
        _ if ["password", "file", "date", "time", "color"].contains(&print.input_type.as_str())
            || print.tag == "summary" =>
        {
            stored(LocatorKind::Label).map(|label| exactly("getByLabel", label))
        }
        _ if has_role && !print.name.is_empty() && stored(LocatorKind::Role).is_some() => {
            Some(role(&print.role, &print.name, true))
        }
        _ => stored(LocatorKind::Text).map(|words| exactly("getByText", words)),
    };
    let is_alone = print.twins == 0;
    let keys: Vec<_> = print
        .records
        .first()
        .map(|record| record.keys())
        .unwrap_or_default();
    if keys.is_empty() || is_alone && by_words.is_some() && !print.is_bound_to_record() {
        let by_test_id = stored(LocatorKind::TestId).filter(|_| is_alone).map(|id| {
            let names = ["testid", "test-id", "test", "cy", "qa"]
                .map(|name| format!("[data-{name}={}]", quote(id)));
            format!("locator({})", text(&names.join(", ")))
        });
        let own = by_words
            .filter(|_| is_alone)
            .or(by_test_id)
            .or(css.map(|css| format!("locator({})", text(css))))?;
        return Some(format!("{root}.{own}"));
    }
    // Its place in the row stays when the rows are shuffled, and its place on the page does not.
    let in_row = css
        .and_then(|css| css.rsplit('>').next())
        .map(|last| format!("locator({})", text(last)));
    let own = by_words
        .or((has_role && is_named).then(|| role(&print.role, "", true)))
        .or(in_row)?;
    if !print.path.contains("/tr") && print.column.is_empty() {
        return Some(beside(&root, &keys[0].text, &own));
    }
    let filters = keys.iter().map(|key| {
        format!(
            ".filter({{ has: {root}.{} }})",
            exactly("getByText", &key.text)
        )
    });
    Some(format!(
        "{root}.locator({}){}.{own}",
        quote(ROWS),
        filters.collect::<String>()
    ))
}
