//! What a write carries, in its address and its body.

use std::fmt;

use percent_encoding::percent_decode_str;
use url::{Url, form_urlencoded};

use super::fields::{Field, LARGEST_BODY, add_json, add_text, are_cut_short, json_of};

/// A text of this length with no space in it is a token, a signature or a cipher.
const SHORTEST_TOKEN: usize = 40;

#[derive(Clone, Default, PartialEq)]
pub struct Payload {
    pub body: Vec<Field>,
    /// Those of the query, and the parts of the path.
    pub address: Vec<Field>,
    /// Its body is huge or binary, or the browser has not shown it.
    pub is_opaque: bool,
    /// The name of its GraphQL operation or JSON-RPC method.
    pub operation: String,
    /// It is a GraphQL query, and so only reads.
    pub is_query: bool,
}

/// No log may show a body.
impl fmt::Debug for Payload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Payload").finish_non_exhaustive()
    }
}

impl Payload {
    /// `body` is absent where the browser does not show it.
    pub fn read(url: &str, body: Option<&[u8]>) -> Self {
        let fields = body
            .filter(|body| body.len() <= LARGEST_BODY)
            .and_then(fields_of);
        let is_opaque = fields.as_deref().is_none_or(are_cut_short);
        let body = fields.unwrap_or_default();
        let named = |name: &'static str| {
            body.iter()
                .filter(move |field| field.last_name() == name && field.depth() <= 2)
        };
        let documents: Vec<_> = named("query")
            .filter_map(|field| only_queries(&field.text))
            .collect();
        let is_a_call = named("jsonrpc").next().is_some();
        let operation = named(if is_a_call { "method" } else { "operationName" }).next();
        Self {
            operation: operation
                .map(|field| field.text.clone())
                .unwrap_or_default(),
            is_query: !is_opaque && !documents.is_empty() && !documents.contains(&false),
            address: fields_of_address(url),
            is_opaque,
            body,
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> + Clone {
        self.body.iter().chain(&self.address)
    }

    pub fn has_token(&self) -> bool {
        self.body.iter().any(|field| {
            field.text.len() >= SHORTEST_TOKEN && !field.text.contains([' ', '{', '<'])
        })
    }
}

fn fields_of_address(url: &str) -> Vec<Field> {
    let Ok(url) = Url::parse(url) else {
        return Vec::new();
    };
    let parts = url
        .path()
        .split('/')
        .map(|part| Field::new("path", &percent_decode_str(part).decode_utf8_lossy()));
    url.query_pairs()
        .map(|(name, text)| Field::new(&name, &text))
        .chain(parts)
        .collect()
}

/// A site's content type is often wrong, so the body itself says what it is.
fn fields_of(body: &[u8]) -> Option<Vec<Field>> {
    let mut fields = Vec::new();
    if body.starts_with(b"--") && add_parts(&mut fields, &String::from_utf8_lossy(body)).is_some() {
        return Some(fields);
    }
    let text = str::from_utf8(body)
        .ok()
        .filter(|text| !text.contains(|c| c < '\t' || ('\u{e}'..'\u{1b}').contains(&c)))?;
    let bare_text = || serde_json::from_str::<String>(text).ok().map(Into::into);
    if let Some(json) = bare_text().or_else(|| json_of(text)) {
        add_json(&mut fields, "", &json);
    } else if text.trim_end_matches('=').contains('=') && !text.contains([' ', '\n', '<'])
        || is_one_empty_field(text)
    {
        form_urlencoded::parse(body).for_each(|(name, text)| add_text(&mut fields, &name, &text));
    } else if !text.is_empty() {
        fields.push(Field::new("", text));
    }
    Some(fields)
}

/// Base64 may end in the same sign.
fn is_one_empty_field(text: &str) -> bool {
    text.ends_with('=') && text.len() < SHORTEST_TOKEN
}

/// The parts of `multipart/form-data`. A file stands for its name alone.
fn add_parts(fields: &mut Vec<Field>, text: &str) -> Option<()> {
    let (boundary, _) = text.split_once("\r\n")?;
    for (head, content) in text
        .split(boundary)
        .filter_map(|part| part.split_once("\r\n\r\n"))
    {
        let named = |key: &str| Some(head.split_once(key)?.1.split_once('"')?.0);
        let content = content.strip_suffix("\r\n").unwrap_or(content);
        let file = named(" filename=\"").filter(|_| !head.contains("application/json"));
        add_text(
            fields,
            named(" name=\"").unwrap_or_default(),
            file.unwrap_or(content),
        );
    }
    (!fields.is_empty()).then_some(())
}

/// Whether a GraphQL document has no mutation. `None` for any other text.
fn only_queries(document: &str) -> Option<bool> {
    let code: Vec<_> = document
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .collect();
    let code = code.join(" ");
    let names = || code.split(|c: char| !c.is_alphanumeric() && c != '_');
    let first = names().find(|name| !name.is_empty())?;
    let is_graphql = ["query", "mutation", "subscription", "fragment"].contains(&first)
        || code.trim_start().starts_with('{');
    (is_graphql && code.trim_end().ends_with('}') && json_of(&code).is_none())
        .then(|| !names().any(|name| name == "mutation"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(body: &str) -> Payload {
        Payload::read("http://a.test/", Some(body.as_bytes()))
    }

    #[test]
    fn each_format_gives_its_fields() {
        for (body, expected) in [
            ("item=green+tea&n=", "item:green tea n:"),
            ("story=", "story:"),
            (r#""a\"b""#, ":a\"b"),
            (
                r#"{"order":{"lines":[{"n":2},{"n":3}]},"x":null}"#,
                "order.lines.n:2 order.lines.n:3",
            ),
            (r#"42["add",{"item":"tea"}]"#, ":add item:tea"),
            ("data=%7B%22a%22%3A1%7D", r#"data:{"a":1} data.a:1"#),
            ("rename:Plan B", ":rename:Plan B"),
            (
                "--x\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n--x\r\nContent-Disposition: form-data; name=\"f\"; filename=\"p.png\"\r\n\r\n\0\r\n--x--",
                "a:1 f:p.png",
            ),
        ] {
            let fields: Vec<_> = read(body)
                .body
                .iter()
                .map(|field| format!("{}:{}", field.name, field.text))
                .collect();
            assert_eq!(fields.join(" "), expected);
        }
    }

    #[test]
    fn a_huge_or_binary_body_is_no_evidence() {
        assert!(read("\u{8}\u{3}tea").is_opaque && read(&"a ".repeat(LARGEST_BODY)).is_opaque);
        assert!(Payload::read("", None).is_opaque && !read("").is_opaque);
    }

    #[test]
    fn only_a_graphql_query_reads() {
        for (body, is_query) in [
            (r#"{"query":"query Me { me { name } }"}"#, true),
            (r#"{"type":"subscribe","payload":{"query":"{ me }"}}"#, true),
            (
                r#"{"query":"fragment F on A { id } mutation { pay { ...F } }"}"#,
                false,
            ),
            (
                r#"[{"query":"{ me }"},{"query":"mutation { pay }"}]"#,
                false,
            ),
            (r#"{"query":"delete from bills"}"#, false),
            (r#"{"query":"{\"term\":1}"}"#, false),
        ] {
            assert_eq!(read(body).is_query, is_query, "{body}");
        }
    }
}
