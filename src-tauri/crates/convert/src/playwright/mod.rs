//! Writes a route as a test for Playwright's runner.

mod checks;
mod js;
mod locate;
#[cfg(test)]
mod tests;

use waymark_route::file::RouteFile;
use waymark_route::syntax::quote;
use waymark_route::template::Slot;
use waymark_route::typed::Form;
use waymark_route::{Action, BrowserSetup, Input, InputKind, Step};

use self::checks::checks;
use self::locate::locator;

/// A test gets those that it calls. They stand apart by empty lines.
const HELPERS: &str = include_str!("helpers.ts.txt");

pub struct Script {
    pub text: String,
    /// The steps and checks that it lacks.
    pub notes: Vec<String>,
}

fn options_of(setup: &BrowserSetup) -> Option<String> {
    let options = [
        setup
            .window
            .map(|(width, height)| format!("viewport: {{ width: {width}, height: {height} }}")),
        setup
            .locale
            .as_ref()
            .map(|locale| format!("locale: {}", quote(locale))),
        setup
            .zone
            .as_ref()
            .map(|zone| format!("timezoneId: {}", quote(zone))),
        setup.visible.then(|| "headless: false".into()),
    ];
    (!setup.is_usual()).then(|| {
        format!(
            "test.use({{ {} }});",
            options.into_iter().flatten().collect::<Vec<_>>().join(", ")
        )
    })
}

pub fn to_playwright(file: &RouteFile) -> Script {
    let (route, mut notes, mut body) = (&file.route, Vec::new(), Vec::new());
    for Input {
        name,
        kind,
        default,
    } in route.typed_inputs()
    {
        // Waymark works out a date such as "last month", and writes it as the site does.
        let is_date = matches!(kind, InputKind::Date { .. });
        let usual = file
            .with
            .get(&name)
            .or(default.as_ref())
            .filter(|_| !is_date);
        let (variable, usual) = (
            js::variable("INPUT", &name),
            usual.map(|value| format!(", {}", quote(value))),
        );
        body.push(format!(
            "{} = fromEnv({}{});",
            js::value(&name),
            quote(&variable),
            usual.unwrap_or_default()
        ));
        notes.extend(is_date.then(|| {
            format!("The input {name} is a date. Set {variable} to it as the site writes it.")
        }));
    }
    body.push(format!("await page.goto({});", js::address(&route.url)));
    let mut depth = 0usize;
    for (number, step) in (1..).zip(&route.steps) {
        let mut note =
            |what: String| notes.push(format!("Step {number} ({}): {what}.", step.intent));
        let lines = lines_of(step, &mut note).map_err(|why| {
            note(format!(
                "it is not exported, as {why}. The test fails there until it is written by hand"
            ));
            format!(
                "throw new Error({});",
                quote(&format!("Write this step by hand: {}", step.line()))
            )
        });
        let lines = match lines {
            _ if step.action == Action::End => vec!["}".into()],
            Ok(opening) if step.action.opens_block() => opening,
            Err(failure) if step.action.opens_block() => vec!["{".into(), format!("  {failure}")],
            lines => {
                let opening = format!("await test.step({}, async () => {{", quote(&step.intent));
                block(
                    opening,
                    lines.unwrap_or_else(|failure| vec![failure]),
                    "});",
                )
            }
        };
        let is_end = step.action == Action::End;
        body.extend(
            (!is_end && body.last().is_some_and(|last| !last.ends_with('{'))).then(String::new),
        );
        depth = depth.saturating_sub(is_end.into());
        body.extend(lines.iter().map(|line| "  ".repeat(depth) + line));
        depth += usize::from(step.action.opens_block());
    }
    if body.iter().any(|line| line.contains("values")) {
        body.insert(0, "const values: Record<string, string> = {};".into());
    }
    let test = block(
        format!("test({}, async ({{ page }}) => {{", quote(&file.task)),
        body,
        "});",
    )
    .join("\n");
    let is_called = |helper: &&str| {
        let name = helper
            .split('(')
            .next()
            .and_then(|start| start.rsplit(' ').next());
        name.is_some_and(|name| test.contains(&format!("{name}(")))
    };
    let helpers: Vec<_> = HELPERS
        .split("\n\n")
        .map(str::trim)
        .filter(is_called)
        .collect();
    let types = ["Locator", "Page", "Response"].into_iter().filter(|name| {
        helpers
            .iter()
            .any(|helper| helper.contains(&format!(": {name}")))
    });
    let types: String = types.map(|name| format!(", type {name}")).collect();
    let import = format!("import {{ expect, test{types} }} from \"@playwright/test\";");
    let options = options_of(&route.browser);
    let parts: Vec<_> = [import.as_str()]
        .into_iter()
        .chain(options.as_deref())
        .chain([test.as_str()])
        .chain(helpers)
        .collect();
    Script {
        text: parts.join("\n\n") + "\n",
        notes,
    }
}

fn block(opening: String, lines: Vec<String>, closing: &str) -> Vec<String> {
    let inner = lines.into_iter().map(|line| {
        if line.is_empty() {
            line
        } else {
            format!("  {line}")
        }
    });
    [opening]
        .into_iter()
        .chain(inner)
        .chain([closing.into()])
        .collect()
}

fn lines_of(step: &Step, note: &mut impl FnMut(String)) -> Result<Vec<String>, &'static str> {
    let is_value = matches!(
        step.action,
        Action::Read { .. } | Action::Expect { text: Some(_) }
    );
    if step.fingerprint().is_some_and(|print| print.closed_root) {
        return Err("Playwright cannot look into a closed shadow root");
    }
    if step
        .slots()
        .iter()
        .any(|slot| matches!(slot, Slot::Totp(_)))
    {
        return Err("Playwright makes no one-time codes");
    }
    if let Action::Read {
        form: Some(Form::Number | Form::Date { .. }),
        ..
    } = step.action
    {
        note("the test reads the text as it stands, and not as a number or a date".into());
    }
    let found =
        |target| locator(target, is_value).ok_or("Playwright has no locator for its target");
    let it = match (&step.action, &step.target) {
        (Action::Press { .. }, Some(target)) if target.fingerprint.is_none() => String::new(),
        (Action::Each { .. } | Action::ReadRows { .. }, _) | (_, None) => String::new(),
        (_, Some(target)) => found(target)?,
    };
    let destination = step
        .destination
        .as_ref()
        .map(found)
        .transpose()?
        .unwrap_or_default();
    let write = |it: &str| -> Result<_, &'static str> {
        let checks = checks(step, it);
        Ok((
            [checks.before, action(step, it, &destination)?, checks.after].concat(),
            checks.lost,
        ))
    };
    let (mut lines, lost) = write(&it)?;
    lost.iter()
        .for_each(|effect| note(format!("the test does not check that {effect}")));
    if step.sketch.is_some() {
        note("it has never been run, so it has no check and goes by its words".into());
    }
    let is_optional = (step.optional || step.closes_a_banner()) && !it.is_empty();
    if !it.is_empty() && (is_optional || lines.iter().filter(|line| line.contains(&it)).count() > 1)
    {
        lines = write("control")?.0;
        if is_optional {
            lines.insert(0, "if (!(await isThere(control))) return;".into());
        }
        lines.insert(0, format!("const control = {it};"));
    }
    Ok(lines)
}

fn action(step: &Step, it: &str, destination: &str) -> Result<Vec<String>, &'static str> {
    let tag = step.fingerprint().map(|print| print.tag.as_str());
    let is_field = matches!(tag, Some("input" | "textarea"));
    let modifiers: Vec<_> = step
        .held_keys
        .iter()
        .flat_map(|keys| keys.split('+'))
        .map(quote)
        .collect();
    let modifiers = modifiers.join(", ");
    let call = match &step.action {
        Action::Go { url } if url.starts_with(['/', '?', '#']) => {
            format!("page.goto(new URL({}, page.url()).href)", js::address(url))
        }
        Action::Go { url } => format!("page.goto({})", js::address(url)),
        Action::Back => "page.goBack()".into(),
        Action::Reload => "page.reload()".into(),
        Action::Tab { words } => {
            return Ok(vec![format!(
                "page = await tabWith(page, {});",
                js::text(words)
            )]);
        }
        Action::Print { .. } | Action::ReadDownload { .. } | Action::ExpectDownload { .. } => {
            return Err("files are neither made nor read");
        }
        _ if step.save_as.is_some() => return Err("its download would not be saved"),
        _ if step.answer.is_some() => return Err("its prompt would get no answer"),
        Action::Click if !modifiers.is_empty() => {
            format!("{it}.click({{ modifiers: [{modifiers}] }})")
        }
        _ if !modifiers.is_empty() => return Err("its keys would not be held"),
        Action::Scroll => return Err("Playwright does not scroll a box to its end"),
        Action::Click => format!("{it}.click()"),
        Action::DoubleClick => format!("{it}.dblclick()"),
        Action::RightClick => format!("{it}.click({{ button: \"right\" }})"),
        Action::Hover => format!("{it}.hover()"),
        Action::Drag => format!("{it}.dragTo({destination})"),
        Action::Press { key } => {
            format!(
                "{}.press({})",
                if it.is_empty() { "page.keyboard" } else { it },
                quote(&chord(key))
            )
        }
        Action::Fill { text } => format!("{it}.fill({})", js::text(text)),
        Action::Select { label } if tag.is_some_and(|tag| tag != "select") => {
            let option = format!(
                "page.getByRole(\"option\", {{ name: {}, exact: true }})",
                js::text(label)
            );
            return Ok(vec![
                format!("await {it}.click();"),
                format!("await {option}.click();"),
            ]);
        }
        Action::Select { label } => format!("{it}.selectOption({{ label: {} }})", js::text(label)),
        Action::Check => format!("{it}.check()"),
        Action::Uncheck => format!("{it}.uncheck()"),
        Action::Upload { path } if tag.is_some_and(|tag| tag != "input") => {
            let chooser = "const chooser = page.waitForEvent(\"filechooser\");".into();
            return Ok(vec![
                chooser,
                format!("await {it}.click();"),
                format!("await (await chooser).setFiles({});", js::text(path)),
            ]);
        }
        Action::Upload { path } => format!("{it}.setInputFiles({})", js::text(path)),
        Action::If { gone } => {
            return Ok(vec![format!(
                "if ({}await isThere({it})) {{",
                if *gone { "!" } else { "" }
            )]);
        }
        Action::End => return Ok(Vec::new()),
        Action::Each { .. } | Action::ReadRows { .. } => {
            return Err("Playwright does not go through a list by its rows' keys");
        }
        Action::Call { .. } => return Err("the route that it calls is a test of its own"),
        Action::Read { name, form } => {
            let (value, read) = (
                js::value(name),
                match form {
                    // The property has the address in full.
                    Some(Form::Attribute { name }) if name == "href" || name == "src" => {
                        format!(
                            "evaluate((element) => String(Reflect.get(element, {})))",
                            quote(name)
                        )
                    }
                    Some(Form::Attribute { name }) => {
                        format!(
                            "evaluate((element) => element.getAttribute({}) ?? \"\")",
                            quote(name)
                        )
                    }
                    _ => if is_field {
                        "inputValue()"
                    } else {
                        "innerText()"
                    }
                    .into(),
                },
            );
            let annotation = format!(
                "test.info().annotations.push({{ type: {}, description: {value} }});",
                quote(name)
            );
            return Ok(vec![
                format!("{value} = (await {it}.{read}).trim();"),
                annotation,
            ]);
        }
        Action::Expect { text: Some(text) } => match (is_field, text.is_empty()) {
            (_, true) => format!("expect({it}).toBeEmpty()"),
            (true, _) => format!("expect({it}).toHaveValue({})", js::whole_words(text)),
            (false, _) => format!("expect({it}).toContainText({})", js::whole_words(text)),
        },
        Action::Expect { text: None } | Action::Wait => {
            format!("expect({it}.filter({{ visible: true }})).not.toHaveCount(0)")
        }
        Action::ExpectGone => format!("expect({it}.filter({{ visible: true }})).toHaveCount(0)"),
        Action::ExpectUrl { part } => {
            format!(
                "expect(page).toHaveURL((url) => `${{url}} ${{decodeURIComponent(url.href)}}`.includes({}))",
                js::text(part)
            )
        }
    };
    Ok(vec![format!("await {call};")])
}

/// Playwright takes only the names that browsers give keys.
fn chord(written: &str) -> String {
    let name = |key: &str| match key.to_lowercase().as_str() {
        "ctrl" => "Control".into(),
        "cmd" | "command" => "Meta".into(),
        "esc" => "Escape".into(),
        "return" => "Enter".into(),
        "del" => "Delete".into(),
        "up" | "down" | "left" | "right" => format!("Arrow{}", capital(&key.to_lowercase())),
        _ if key.chars().count() > 1 => capital(key),
        _ => key.into(),
    };
    written.split('+').map(name).collect::<Vec<_>>().join("+")
}

fn capital(word: &str) -> String {
    word.chars()
        .take(1)
        .flat_map(char::to_uppercase)
        .chain(word.chars().skip(1))
        .collect()
}
