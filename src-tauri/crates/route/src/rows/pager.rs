//! Which control `more T` means. It is clicked on every page with no check of its own, so a stranger must not pass.

use crate::syntax::{Pick, Query, quote};
use crate::words::{compare, is_risky, words};
use crate::{Fingerprint, Target};

/// What is kept of the control. `written` stays if it can fit on every page.
pub fn pager_target(
    print: &Fingerprint,
    css: &str,
    written: Option<&Query>,
) -> Result<Target, String> {
    let Fingerprint {
        role, name, icon, ..
    } = print.clone();
    if name.trim().parse::<u32>().is_ok() {
        return Err(format!(
            "{} leads to one page only. Name the control for the next page, or leave it to `more`",
            quote(&name)
        ));
    }
    refuse_risky(print)?;
    let has_count = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let lasts = |query: &&Query| {
        !query.has_ref()
            && !matches!(&query.pick, Pick::Text(name) | Pick::Role { name: Some(name), .. } if has_count(name))
    };
    let query = match written.filter(lasts) {
        Some(query) => query.clone(),
        None if name.is_empty() || has_count(&name) => Pick::Css(css.into()).into(),
        None => Query {
            near: None,
            ..print.query(Some(css), false)
        },
    };
    // The rest of a fingerprint changes from page to page.
    let fingerprint = Some(Fingerprint {
        role,
        name,
        icon,
        ..Fingerprint::default()
    });
    Ok(Target {
        query: query.to_string(),
        locators: Vec::new(),
        fingerprint,
    })
}

/// The place in `found`, which is all that fits the query. `None` if the control is not there.
pub fn choose_pager(
    query: &Query,
    learned: Option<&Fingerprint>,
    found: &[Fingerprint],
) -> Result<Option<usize>, String> {
    let is_it = |(_, print): &(usize, &Fingerprint)| {
        learned.is_none_or(|learned| look_alike(learned, print))
    };
    let alike: Vec<_> = found.iter().enumerate().filter(is_it).collect();
    let Some(&(at, last)) = alike.last() else {
        // Words also fit other things that hold them. A selector fits the control's place, whatever stands there.
        return match (found.first(), &query.pick) {
            (Some(other), Pick::Css(_)) => Err(format!(
                "{query} now fits another control, {}",
                quote(&other.name)
            )),
            _ => Ok(None),
        };
    };
    // A pager often stands both above and below its list.
    let are_twins = !(last.name.is_empty() && last.icon.is_empty())
        && alike
            .iter()
            .all(|(_, print)| print.name == last.name && print.icon == last.icon);
    if alike.len() > 1 && !are_twins {
        return Err(format!(
            "{query} fits {} controls. Name the one for further rows, or use its ref",
            alike.len()
        ));
    }
    refuse_risky(last).map(|()| Some(at))
}

fn refuse_risky(print: &Fingerprint) -> Result<(), String> {
    match is_risky(&print.name, print.role == "link") {
        true => Err(format!(
            "{} does not sound like a way to further rows",
            quote(&print.name)
        )),
        false => Ok(()),
    }
}

fn look_alike(learned: &Fingerprint, found: &Fingerprint) -> bool {
    match words(&learned.name).is_empty() {
        true => learned.name == found.name && learned.icon == found.icon,
        false => compare(&learned.name, &found.name, false).means_the_same(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::parse_query;

    fn button(name: &str) -> Fingerprint {
        Fingerprint {
            role: "button".into(),
            name: name.into(),
            ..Fingerprint::default()
        }
    }

    #[test]
    fn only_the_learned_control_or_its_twin_is_chosen() {
        let choose = |query, learned: Option<&str>, found: &[&str]| {
            let found: Vec<_> = found.iter().copied().map(button).collect();
            choose_pager(
                &parse_query(query).unwrap(),
                learned.map(button).as_ref(),
                &found,
            )
            .ok()
        };
        assert_eq!(
            choose("\"Next\"", Some("Next"), &["Next", "Next"]),
            Some(Some(1))
        );
        assert_eq!(
            choose("\"Next\"", Some("Next"), &["Next steps"]),
            Some(None)
        );
        assert_eq!(
            choose(
                "css=.more",
                Some("Show 20 more items"),
                &["Show 1 more item"]
            ),
            Some(Some(0))
        );
        assert_eq!(choose("css=nav>a", Some("›"), &["›", "‹"]), Some(Some(0)));
        assert_eq!(choose("css=nav>a", Some("›"), &["‹"]), None);
        assert_eq!(choose("button", Some(""), &["", ""]), None);
        assert_eq!(choose("button", None, &["On", "Back"]), None);
        assert_eq!(choose("button", None, &["Delete all"]), None);
    }

    #[test]
    fn its_query_fits_on_every_page() {
        let kept = |name, written| {
            pager_target(&button(name), "#on", parse_query(written).ok().as_ref())
                .map(|target| target.query)
                .ok()
        };
        assert_eq!(kept("Onward", "e7").unwrap(), "button \"Onward\"");
        assert_eq!(kept("Onward", "\"onward\"").unwrap(), "\"onward\"");
        assert_eq!(kept("", "e7").unwrap(), "css=#on");
        assert_eq!(
            kept("20 further", "button \"20 further\"").unwrap(),
            "css=#on"
        );
        assert_eq!([kept("2", "e7"), kept("Delete all", "e7")], [None, None]);
    }
}
