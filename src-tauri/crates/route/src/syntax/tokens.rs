//! Splits a line into bare words, quoted texts and its intent.

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    Word(String),
    Quoted(String),
    Css(String),
}

pub struct Tokens<'a> {
    pub tokens: Vec<Token>,
    /// The part of the line that holds them.
    pub source: &'a str,
    pub intent: Option<String>,
}

pub fn tokenize(line: &str) -> Result<Tokens<'_>, String> {
    let (line, mut tokens) = (line.trim(), Vec::new());
    let mut rest = line;
    while !rest.is_empty() {
        if let Some(intent) = rest
            .strip_prefix('#')
            .filter(|after| after.chars().next().is_none_or(char::is_whitespace))
        {
            let intent = Some(intent.trim().to_owned()).filter(|text| !text.is_empty());
            return Ok(Tokens {
                tokens,
                source: line[..line.len() - rest.len()].trim_end(),
                intent,
            });
        }
        let (token, after) = match rest.strip_prefix("css=") {
            Some(selector) => {
                text_at(selector).map(|(text, _, after)| (Token::Css(text), after))?
            }
            None => text_at(rest).map(|(text, quoted, after)| {
                (
                    if quoted {
                        Token::Quoted(text)
                    } else {
                        Token::Word(text)
                    },
                    after,
                )
            })?,
        };
        tokens.push(token);
        rest = after.trim_start();
    }
    Ok(Tokens {
        tokens,
        source: line,
        intent: None,
    })
}

pub fn without_comment(line: &str) -> &str {
    tokenize(line).map_or(line, |tokens| tokens.source)
}

/// The text at the start of `rest`, whether it was quoted, and what follows it.
fn text_at(rest: &str) -> Result<(String, bool, &str), String> {
    let (body, closers): (_, &[char]) =
        match (rest.strip_prefix('"'), rest.strip_prefix(['“', '„', '”'])) {
            (Some(body), _) => (body, &['"']),
            // Word processors curl the quotes.
            (_, Some(body)) => (body, &['”', '“']),
            _ => {
                let (word, after) =
                    rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
                return Ok((word.to_owned(), false, after));
            }
        };
    let mut json = String::from('"');
    let mut escaped = false;
    for (at, character) in body.char_indices() {
        match character {
            _ if escaped => json.push(character),
            _ if closers.contains(&character) => {
                json.push('"');
                let text = serde_json::from_str(&json)
                    .map_err(|_| r#"a quoted text has a wrong escape. Write \\ for a backslash, \" for a quote and \n for a new line"#)?;
                return Ok((text, true, &body[at + character.len_utf8()..]));
            }
            '"' => json.push_str("\\\""),
            '\t' => json.push_str("\\t"),
            _ => json.push(character),
        }
        escaped = character == '\\' && !escaped;
    }
    Err("a quoted text has no closing quote".into())
}
