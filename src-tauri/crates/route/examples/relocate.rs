//! Answers the element relocation benchmark with the product's matcher: a JSON question in, a JSON answer out,
//! a line each. This only translates the benchmark's fields into fingerprints; `matching` decides.

use std::collections::HashMap;
use std::error::Error;
use std::io::{BufRead, Write};

use serde::Deserialize;
use waymark_route::matching::{Purpose, choose};
use waymark_route::{Fingerprint, Rect};

#[derive(Deserialize)]
struct Question {
    element: Element,
    candidates: Vec<Element>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Element {
    tag: String,
    id: String,
    name: String,
    classes: Vec<String>,
    href: String,
    text: String,
    neighbor_text: String,
    xpath: String,
    id_xpath: String,
    is_button: bool,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl Element {
    fn is_within(&self, tag: &str) -> bool {
        self.xpath.split(['/', '[']).any(|step| step == tag)
    }

    /// A part of a link or a button stands for that control, as it does in the page script.
    fn role(&self) -> &'static str {
        match self.tag.as_str() {
            _ if self.is_button => "button",
            "input" | "textarea" => "textbox",
            "select" => "combobox",
            _ if self.is_within("a") => "link",
            _ if self.is_within("button") => "button",
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
            _ => "text",
        }
    }

    fn landmark(&self) -> &'static str {
        let outermost = self.xpath.split(['/', '[']).find_map(|step| match step {
            "header" => Some("banner"),
            "footer" => Some("contentinfo"),
            "nav" => Some("navigation"),
            "aside" => Some("complementary"),
            "main" => Some("main"),
            _ => None,
        });
        outermost.unwrap_or_default()
    }

    fn into_fingerprint(self) -> Fingerprint {
        let (role, landmark) = (self.role(), self.landmark());
        // The benchmark's text of an empty field is its placeholder.
        let (text, placeholder) = match role {
            "textbox" => (String::new(), self.text.clone()),
            _ => (self.text.clone(), String::new()),
        };
        Fingerprint {
            tag: self.tag,
            role: role.into(),
            name: self.text,
            text,
            placeholder,
            id: self.id,
            field_name: self.name,
            classes: self.classes,
            href: self.href,
            landmark: landmark.into(),
            nearby: self.neighbor_text,
            path: self.xpath,
            id_path: self.id_xpath,
            bounds: Rect {
                x: self.x,
                y: self.y,
                width: self.width,
                height: self.height,
            },
            ..Fingerprint::default()
        }
    }
}

fn count_twins(page: &mut [Fingerprint]) {
    let mut counts = HashMap::new();
    for print in page.iter() {
        *counts.entry((&print.role, &print.name)).or_insert(0) += 1;
    }
    let twins: Vec<u32> = page
        .iter()
        .map(|print| counts[&(&print.role, &print.name)] - 1)
        .collect();
    for (print, twins) in page.iter_mut().zip(twins) {
        print.twins = twins;
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut output = std::io::stdout().lock();
    for line in std::io::stdin().lock().lines() {
        let question: Question = serde_json::from_str(&line?)?;
        let mut page: Vec<_> = question
            .candidates
            .into_iter()
            .map(Element::into_fingerprint)
            .collect();
        count_twins(&mut page);
        let choice = choose(&question.element.into_fingerprint(), &page, Purpose::Act);
        let best = choice.ranked.first().map(|best| best.index);
        let answer = serde_json::json!({ "best": best, "sure": choice.sure().is_some() });
        writeln!(output, "{answer}")?;
    }
    Ok(())
}
