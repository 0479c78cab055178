//! What a route will touch, and how to aim it at another host.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::syntax::quote;
use crate::template::{Slot, with_inputs};
use crate::{Action, Effect, Input, Route, site_of};

/// As far as its steps say. A site can always lead a browser to another.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Reach {
    pub sites: Vec<String>,
    /// The names of the secrets that it types.
    pub secrets: Vec<String>,
    /// The paths that it uploads.
    pub files: Vec<String>,
    /// The paths that it saves files under.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub saves: Vec<String>,
    /// The routes that it calls, with what it gives them.
    pub calls: Vec<String>,
    /// The lines of the steps that cannot be taken back.
    pub risky: Vec<String>,
    /// How many steps have never been done. Their first run accepts whatever confirmation they raise.
    pub unlearned: u32,
}

fn add(list: &mut Vec<String>, item: &str) {
    if !item.is_empty() && !list.iter().any(|listed| listed == item) {
        list.push(item.into());
    }
}

impl Reach {
    /// Adds what a route that it calls will touch.
    pub fn take_in(&mut self, called: Self) {
        let Self {
            sites,
            secrets,
            files,
            saves,
            calls,
            risky,
            ..
        } = called;
        let own = [
            &mut self.sites,
            &mut self.secrets,
            &mut self.files,
            &mut self.saves,
            &mut self.calls,
            &mut self.risky,
        ];
        for (list, more) in own
            .into_iter()
            .zip([sites, secrets, files, saves, calls, risky])
        {
            more.iter().for_each(|item| add(list, item));
        }
    }
}

/// Nothing for a path, which stays on the site that is open.
fn site_opened_by(url: &str) -> Option<String> {
    // A browser takes a backslash for a slash, and passes over tabs and line ends.
    let url = url.replace('\\', "/").replace(['\t', '\n', '\r'], "");
    let host_has_input = url.split('/').take(3).any(|part| part.contains("{{"));
    match url.strip_prefix("//") {
        _ if url.starts_with("{{") || host_has_input && url.contains("//") => {
            Some(format!("wherever {url} leads"))
        }
        Some(rest) => site_of(&format!("https://{rest}")),
        None => site_of(&url),
    }
}

impl Route {
    pub fn reach(&self) -> Reach {
        let mut reach = Reach::default();
        reach.sites.extend(site_opened_by(&self.url));
        for step in &self.steps {
            match &step.action {
                Action::Go { url } => {
                    add(&mut reach.sites, &site_opened_by(url).unwrap_or_default())
                }
                Action::Upload { path } => {
                    let default =
                        |input: &Input| Some((input.name.clone(), input.default.clone()?));
                    add(
                        &mut reach.files,
                        &with_inputs(path, &self.declared.iter().filter_map(default).collect()),
                    );
                }
                Action::Call { route, inputs, .. } => {
                    let given = inputs
                        .iter()
                        .map(|(name, text)| format!(" with {name} {}", quote(text)));
                    add(
                        &mut reach.calls,
                        &given.fold(route.clone(), |call, given| call + &given),
                    );
                }
                _ => {}
            }
            for effect in &step.check {
                if let Effect::Address { pattern }
                | Effect::Tab { pattern }
                | Effect::Request { pattern, .. } = effect
                {
                    let host = pattern
                        .split('/')
                        .next()
                        .filter(|host| !host.ends_with(":*"))
                        .unwrap_or_default();
                    if !reach
                        .sites
                        .iter()
                        .any(|site| site.split(':').next() == Some(host))
                    {
                        add(&mut reach.sites, host);
                    }
                }
            }
            step.slots()
                .into_iter()
                .filter_map(Slot::secret)
                .for_each(|name| add(&mut reach.secrets, name));
            add(&mut reach.saves, step.saved_path().unwrap_or_default());
            reach.risky.extend(step.risky.then(|| step.line()));
            reach.unlearned += u32::from(step.sketch.is_some());
        }
        reach
    }

    /// The same, but for the ids of the steps.
    pub fn does_the_same_as(&self, other: &Self) -> bool {
        let mut own = self.clone();
        own.steps
            .iter_mut()
            .zip(&other.steps)
            .for_each(|(step, other)| step.id = other.id);
        own == *other
    }

    /// The same route with `to` wherever it has the origin `from`. An empty `from` moves a start that is a path.
    pub fn moved(&self, from: &str, to: &str) -> Self {
        let moved = |url: &str| {
            let rest = url
                .get(..from.len())
                .filter(|start| start.eq_ignore_ascii_case(from))
                .map(|_| &url[from.len()..]);
            let rest = rest.filter(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']));
            rest.map_or_else(|| url.to_owned(), |rest| format!("{to}{rest}"))
        };
        let mut route = Self {
            url: moved(&self.url),
            ..self.clone()
        };
        for step in route
            .steps
            .iter_mut()
            .filter(|_| !from.is_empty() && !to.is_empty())
        {
            let has_own_intent = step.intent != step.default_intent();
            if let Action::Go { url } | Action::ExpectUrl { part: url } = &mut step.action {
                *url = moved(url);
            }
            if !has_own_intent {
                step.intent = step.default_intent();
            }
        }
        route
    }

    /// The scheme, host and port of its start, as they are written. Empty if it starts at a path.
    pub fn origin(&self) -> &str {
        let Some(host) = self
            .url
            .find("://")
            .map(|at| at + 3)
            .filter(|_| !self.url.starts_with('/'))
        else {
            return "";
        };
        &self.url[..self.url[host..]
            .find(['/', '?', '#'])
            .map_or(self.url.len(), |end| host + end)]
    }
}

#[cfg(test)]
mod tests {
    use crate::file::RouteFile;

    const TEXT: &str = r#"url https://shop.test/in
        fill textbox "Password" "{{secret:pw}}"
        click "Pay"
          then address "bank.test/pay"
        go https://shop.test/cart
        go https://shop.test.example/
        go "/\\elsewhere.test/x"
        go {{link}}
        upload! css=#file "../notes.txt""#;

    #[test]
    fn all_that_it_touches_is_listed() {
        let reach = RouteFile::read(TEXT, "pay").unwrap().route.reach();
        let sites = [
            "shop.test",
            "bank.test",
            "shop.test.example",
            "elsewhere.test",
            "wherever {{link}} leads",
        ];
        assert_eq!(reach.sites, sites);
        assert_eq!(
            (reach.secrets, reach.files),
            (vec!["pw".to_owned()], vec!["../notes.txt".to_owned()])
        );
        assert_eq!((reach.risky.len(), reach.unlearned), (1, 6));
    }

    #[test]
    fn only_its_own_origin_moves() {
        let route = RouteFile::read(TEXT, "pay").unwrap().route;
        let moved = route.moved(route.origin(), "http://localhost:81");
        assert_eq!(moved.url, "http://localhost:81/in");
        assert_eq!(moved.steps[2].line(), "go http://localhost:81/cart");
        assert_eq!(moved.steps[3], route.steps[3]);
        assert_eq!(moved.moved("http://localhost:81", route.origin()), route);
    }
}
