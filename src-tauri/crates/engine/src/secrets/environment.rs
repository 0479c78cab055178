//! Secrets that a call brings in environment variables. They are never stored.

use waymark_api::{Origin, SECRET_PREFIX, Secrets};

#[derive(Clone, Default)]
pub struct Environment {
    variables: Secrets,
    profile: String,
    /// The site that a variable which names none is for.
    own_site: Option<String>,
    /// An agent has chosen where the job goes.
    pub is_an_agents: bool,
}

pub fn variable_part(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c.is_ascii_alphanumeric() {
                c.to_ascii_uppercase()
            } else {
                '_'
            }
        })
        .collect()
}

impl Environment {
    /// An agent chooses the site of its call, so there a variable has to name the site itself.
    pub fn new(lent: Secrets, origin: Origin, site: &str, profile: &str) -> Self {
        let variables = Secrets(
            Secrets::of_this_process()
                .0
                .into_iter()
                .chain(lent.0)
                .collect(),
        );
        Self {
            variables,
            profile: profile.into(),
            own_site: (origin == Origin::Cli).then(|| site.into()),
            is_an_agents: origin == Origin::Agent,
        }
    }

    pub fn profile(&self) -> &str {
        &self.profile
    }

    pub fn values(&self) -> impl Iterator<Item = &String> {
        self.variables.0.values()
    }

    /// The names and values of a site's secrets. Of two with one name, the first counts.
    pub fn secrets(&self, site: &str) -> Vec<(String, String)> {
        let at_site = format!("_AT_{}", variable_part(site));
        let for_profile = format!("{at_site}_AS_{}", variable_part(&self.profile));
        let endings = [for_profile, at_site]
            .into_iter()
            .chain((self.own_site.as_deref() == Some(site)).then(String::new));
        let with_ending = |ending: String| {
            self.variables
                .0
                .iter()
                .filter_map(move |(variable, value)| {
                    let name = variable
                        .strip_prefix(SECRET_PREFIX)?
                        .strip_suffix(&ending)?;
                    (!name.contains("_AT_")).then(|| (name.to_lowercase(), value.clone()))
                })
        };
        endings.flat_map(with_ending).collect()
    }
}

#[test]
fn a_variable_is_for_one_site() {
    let variables = [
        ("PIN", "1"),
        ("PIN_AT_A_EXAMPLE", "2"),
        ("PIN_AT_A_EXAMPLE_AS_WORK", "3"),
        ("PIN_AT_B_EXAMPLE", "4"),
    ];
    let lent = Secrets(
        variables
            .iter()
            .map(|(name, value)| (format!("{SECRET_PREFIX}{name}"), value.to_string()))
            .collect(),
    );
    let pin = |origin, profile, site| {
        let secrets = Environment::new(lent.clone(), origin, "c.example", profile).secrets(site);
        secrets
            .into_iter()
            .find(|(name, _)| name == "pin")
            .map(|(_, value)| value)
    };
    assert_eq!(pin(Origin::Cli, "work", "a.example").as_deref(), Some("3"));
    assert_eq!(pin(Origin::Cli, "home", "a.example").as_deref(), Some("2"));
    assert_eq!(pin(Origin::Cli, "home", "c.example").as_deref(), Some("1"));
    assert_eq!(pin(Origin::Cli, "home", "d.example"), None);
    assert_eq!(pin(Origin::Agent, "home", "c.example"), None);
}
