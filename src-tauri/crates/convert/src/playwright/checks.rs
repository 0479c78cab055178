//! A step's learned effects as Playwright's assertions.

use waymark_route::syntax::quote;
use waymark_route::{Action, Effect, Step};

use super::js;

#[derive(Default)]
pub struct Checks {
    /// What has to listen before the action is sent.
    pub before: Vec<String>,
    pub after: Vec<String>,
    /// The effects that no assertion says.
    pub lost: Vec<String>,
}

/// `it` is the locator of its control.
pub fn checks(step: &Step, it: &str) -> Checks {
    let mut checks = Checks::default();
    for effect in &step.check {
        checks.add(effect, step, it);
    }
    checks
}

impl Checks {
    /// Listens for an event, and returns the name of the promise.
    fn listen(&mut self, name: &str, call: String) -> String {
        let earlier = self
            .before
            .iter()
            .filter(|line| line.starts_with(&format!("const {name}")))
            .count();
        let name = if earlier == 0 {
            name.into()
        } else {
            format!("{name}{}", earlier + 1)
        };
        self.before.push(format!("const {name} = {call};"));
        name
    }

    fn add(&mut self, effect: &Effect, step: &Step, it: &str) {
        let stays = !step
            .check
            .iter()
            .any(|effect| matches!(effect, Effect::Address { .. }));
        let line = match (effect, &step.action) {
            (Effect::Address { pattern }, _) => address(pattern),
            (Effect::Request { method, .. }, _) if method == waymark_route::SOCKET => return,
            (Effect::InAnswer, _) => return,
            (
                Effect::Request {
                    method, pattern, ..
                },
                _,
            ) => {
                let method = if method == waymark_route::QUERY {
                    "POST"
                } else {
                    method
                };
                let call = format!(
                    "page.waitForResponse(answerTo({}, {}))",
                    quote(method),
                    js::path(pattern)
                );
                format!(
                    "expect((await {}).status()).toBeLessThan(400);",
                    self.listen("answer", call)
                )
            }
            (Effect::Heading { text }, _) => {
                format!(
                    "await expect(page.getByRole(\"heading\", {{ name: {} }}).first()).toBeVisible();",
                    js::wording(text)
                )
            }
            (Effect::Message { text }, _)
                if step
                    .fingerprint()
                    .is_some_and(|print| !print.frames.is_empty()) =>
            {
                format!(
                    "await expect.poll(() => anyFrameSays(page, {})).toBe(true);",
                    js::wording(text)
                )
            }
            (Effect::Message { text }, _) => {
                format!(
                    "await expect(page.getByText({}).filter({{ visible: true }}).first()).toBeVisible();",
                    js::wording(text)
                )
            }
            (Effect::Confirmation { text }, _) => {
                format!(
                    "await {};",
                    self.listen("confirmed", format!("confirm(page, {})", js::wording(text)))
                )
            }
            (Effect::Tab { pattern }, _) => {
                let tab = self.listen("tab", "page.context().waitForEvent(\"page\")".into());
                self.after.push(format!("page = await {tab};"));
                address(pattern)
            }
            (Effect::Download { extension }, _) => {
                let download = self.listen("download", "page.waitForEvent(\"download\")".into());
                let ending = if extension.is_empty() {
                    "/./".into()
                } else {
                    js::wording(&format!(".{extension}"))
                };
                format!("expect((await {download}).suggestedFilename()).toMatch({ending});")
            }
            (Effect::State { name, on }, _) => match name.as_str() {
                _ if it.is_empty()
                    || step
                        .fingerprint()
                        .is_some_and(|print| print.tag == "summary") =>
                {
                    return self.lost.push(effect.to_string());
                }
                "gone" => format!("await expect({it}).toBeHidden();"),
                "checked" => format!("await expect({it}).toBeChecked({{ checked: {on} }});"),
                "expanded" | "selected" | "pressed" => {
                    format!("await expect({it}).toHaveAttribute(\"aria-{name}\", \"{on}\");")
                }
                _ => return self.lost.push(effect.to_string()),
            },
            // A failed assertion would print the secret.
            (Effect::Holds, Action::Fill { text })
                if stays && !text.contains("{{") && is_plain_field(step) =>
            {
                format!("await expect({it}).toHaveValue({});", js::text(text))
            }
            (Effect::Replaces { placeholder }, _) => {
                return self.before.push(format!(
                    "await expect({it}).not.toHaveText({});",
                    js::text(placeholder)
                ));
            }
            (Effect::FedBy { .. }, _) => {
                return self
                    .before
                    .push("await page.waitForLoadState(\"networkidle\");".into());
            }
            // Playwright's own actions see to the first, and the next step's locator waits for the second.
            (Effect::Holds | Effect::Changed, _) => return,
            // It only forbids, and the assertions beside it say what must be there.
            (Effect::NoObjection, _) => return,
            (Effect::Content { .. }, _) => return self.lost.push(effect.to_string()),
        };
        self.after.push(line);
    }
}

fn is_plain_field(step: &Step) -> bool {
    !step.pace.transient
        && step
            .fingerprint()
            .is_some_and(|print| ["input", "textarea"].contains(&print.tag.as_str()))
}

fn address(pattern: &str) -> String {
    let (pattern, fragment) = pattern.split_once('#').unwrap_or((pattern, ""));
    let (path, query) = pattern.split_once('?').unwrap_or((pattern, ""));
    let mut tests = vec![format!(
        "{}.test(decodeURIComponent(url.pathname))",
        js::path(path)
    )];
    tests.extend(
        query
            .split('&')
            .filter_map(|pair| pair.split_once('='))
            .map(|(name, value)| match value {
                "*" => format!("url.searchParams.has({})", js::text(name)),
                _ => format!(
                    "url.searchParams.get({}) === {}",
                    js::text(name),
                    js::text(value)
                ),
            }),
    );
    let fragment = fragment.split('*').next().filter(|start| !start.is_empty());
    tests.extend(
        fragment.map(|start| format!("url.hash.startsWith({})", js::text(&format!("#{start}")))),
    );
    format!(
        "await expect(page).toHaveURL((url) => {});",
        tests.join(" && ")
    )
}
