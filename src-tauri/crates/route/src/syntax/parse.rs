use std::iter::Peekable;
use std::vec::IntoIter;

use super::tokens::{Token, Tokens, tokenize};
use super::{Instruction, Line, Look, MAX_LINES, Pick, Query, SyntaxError};
use crate::Action;

const MAX_LINE_BYTES: usize = 100_000;
const MAX_NESTING: usize = 8;
const TARGETS: &str = r#"a ref (e12), a role and name (button "Save"), "visible text" or css=…"#;

/// Each verb with an example of its use.
const VERBS: &[(&str, &str)] = &[
    ("go", "go https://example.org/page"),
    ("back", "back"),
    ("reload", "reload"),
    ("tab", r#"tab "words in its title or address""#),
    (
        "click",
        r#"click button "Save", click e12 with Control, click e12 answer "text" or click e12 save as "path""#,
    ),
    ("dblclick", "dblclick e12"),
    ("rightclick", "rightclick e12"),
    ("hover", "hover e12"),
    ("scroll", "scroll e12"),
    ("drag", "drag e12 to e15"),
    ("press", "press Enter"),
    ("fill", r#"fill textbox "Name" "text""#),
    ("select", r#"select e12 "label""#),
    ("check", "check e12"),
    ("uncheck", "uncheck e12"),
    ("upload", r#"upload e12 "path""#),
    ("print", r#"print "path.pdf""#),
    (
        "read",
        r#"read e12 as name, with number, date or attribute "href" behind it, read rows e12 as name more or read download as name"#,
    ),
    (
        "input",
        r#"input month date "YYYY-MM" default "last month"; types are text, number, date, choice "a" "b" and file"#,
    ),
    (
        "each",
        r#"each new row in e12 as name by "Column" where "Column" is "text" more limit 50, then steps, then end"#,
    ),
    ("if", "if e12 or if gone e12, then steps, then end"),
    ("end", "end"),
    (
        "browser",
        "browser window 1920x1080 locale de-DE zone Europe/Berlin visible",
    ),
    (
        "call",
        r#"call route-name with input_name "text" using value_name"#,
    ),
    (
        "expect",
        r#"expect e12 "text", expect gone e12, expect url "part" or expect download "text""#,
    ),
    ("wait", r#"wait "text""#),
    ("look", r#"look, look e12 or look "words""#),
    ("text", "text, text e12 or text 2"),
    ("screenshot", "screenshot"),
    ("plan", r#"plan "first part" "second part""#),
    ("now", r#"now "subgoal""#),
    (
        "note",
        r#"note "fact", note site "fact", note guess "fact" or note e12 "fact""#,
    ),
    ("avoid", r#"avoid "warning" or avoid e12 "warning""#),
    ("checkpoint", "checkpoint NAME"),
    ("return", "return NAME"),
    ("ledger", r#"ledger or ledger "words""#),
    ("maybe", "maybe click e12"),
    ("insert", "insert click e12"),
    ("confirm", "confirm"),
    ("drop", "drop"),
    ("try", r#"try, or try with input_name "text""#),
    ("undo", "undo"),
    ("restart", "restart"),
    ("relearn", "relearn"),
];

const ROLES: &str = "alert alertdialog article banner button cell checkbox columnheader combobox complementary \
    contentinfo dialog form frame grid gridcell group heading image img link list listbox listitem main menu menubar \
    menuitem menuitemcheckbox menuitemradio navigation option progressbar radio radiogroup region row rowheader searchbox slider \
    spinbutton status switch tab table tablist tabpanel text textbox tree treegrid treeitem clickable";

/// The lines with their numbers. Empty lines and lines that start with `#` are passed over.
pub fn parse_lines(text: &str) -> Result<Vec<(usize, Line)>, SyntaxError> {
    let mut lines = Vec::new();
    for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        let error = |problem| SyntaxError {
            line: index + 1,
            problem,
        };
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        if lines.len() == MAX_LINES {
            return Err(error(format!(
                "a call takes at most {MAX_LINES} steps. Send the rest in another"
            )));
        }
        if line.len() > MAX_LINE_BYTES {
            return Err(error(format!(
                "a line takes at most {MAX_LINE_BYTES} bytes. Pass long text as an input"
            )));
        }
        lines.push((index + 1, parse_line(line).map_err(error)?));
    }
    Ok(lines)
}

pub fn parse_query(text: &str) -> Result<Query, String> {
    let mut parser = Parser(tokenize(text)?.tokens.into_iter().peekable());
    let query = parser.query(0)?;
    parser.end().map(|()| query)
}

fn parse_line(line: &str) -> Result<Line, String> {
    let Tokens { tokens, intent, .. } = tokenize(line)?;
    let mut parser = Parser(tokens.into_iter().peekable());
    let inserts = parser.keyword("insert");
    let optional = parser.keyword("maybe");
    let Some(Token::Word(word)) = parser.0.next() else {
        return Err(r#"a step starts with a verb, as in: click button "Save""#.into());
    };
    let word = word.to_lowercase();
    let verb = word.trim_end_matches('!');
    let (_, example) = VERBS
        .iter()
        .find(|(known, _)| *known == verb)
        .ok_or_else(|| unknown_verb(verb))?;
    let line = parser
        .rest(verb)
        .and_then(|line| parser.endings(line))
        .and_then(|line| parser.end().map(|()| line));
    match line.map_err(|problem| format!("{problem}. Write it like: {example}"))? {
        Line::Do(instruction) => {
            let risky = word.ends_with('!');
            if risky && instruction.action.observes() {
                return Err(format!(
                    "{verb} changes nothing, so it cannot be risky. Leave out the !"
                ));
            }
            let instruction = Instruction {
                risky,
                optional,
                intent,
                ..instruction
            };
            Ok(if inserts {
                Line::Insert(instruction)
            } else {
                Line::Do(instruction)
            })
        }
        _ if inserts || optional => Err(format!(
            "{verb} is not saved, so it cannot follow maybe or insert"
        )),
        line => Ok(line),
    }
}

fn unknown_verb(verb: &str) -> String {
    let meant = match verb {
        "type" | "enter" | "write" => Some("fill"),
        "goto" | "open" | "navigate" | "visit" => Some("go"),
        "assert" | "verify" => Some("expect"),
        "choose" => Some("select"),
        "for" | "foreach" | "loop" | "repeat" => Some("each"),
        "extract" | "get" => Some("read"),
        "snapshot" | "find" => Some("look"),
        _ => None,
    };
    let near = |known: &str| {
        meant == Some(known)
            || meant.is_none() && verb.len() < 20 && strsim::osa_distance(known, verb) == 1
    };
    match VERBS.iter().find(|(known, _)| near(known)) {
        Some((_, example)) => format!("there is no step {verb:?}. Write it like: {example}"),
        None => {
            format!(
                "that is not a step. Steps are: {}",
                VERBS.iter().map(|(v, _)| *v).collect::<Vec<_>>().join(", ")
            )
        }
    }
}

pub(super) struct Parser(pub Peekable<IntoIter<Token>>);

impl Parser {
    fn rest(&mut self, verb: &str) -> Result<Line, String> {
        let plain = |action| Ok(Line::Do(Instruction::new(action, None)));
        match verb {
            "undo" => Ok(Line::Undo),
            "try" => self.given_inputs().map(Line::Try),
            "drop" => Ok(Line::Drop),
            "confirm" => Ok(Line::Confirm),
            "restart" => Ok(Line::Restart),
            "relearn" => Ok(Line::Relearn),
            "look" => self.look().map(Line::Look),
            "text" => self.prose().map(Line::Look),
            "screenshot" => Ok(Line::Look(Look::Screenshot)),
            "ledger" => Ok(Line::Look(Look::Ledger(self.quoted()))),
            "return" => self.checkpoint_name().map(Line::Return),
            "plan" | "now" | "note" | "avoid" | "checkpoint" => self.note(verb).map(Line::Note),
            "maybe" | "insert" => Err("it starts with insert, then maybe, then the step".into()),
            "browser" => self.browser().map(Line::Browser),
            "input" => self.input().map(Line::Input),
            "each" => self.each().map(Line::Do),
            "read" if self.keyword("rows") => self
                .list(|name, listing| Action::ReadRows { name, listing })
                .map(Line::Do),
            "read" if self.keyword("download") => plain(Action::ReadDownload {
                name: self.value_name()?,
            }),
            "expect" if self.keyword("download") => plain(Action::ExpectDownload {
                text: self.text("the text")?,
            }),
            "print" => plain(Action::Print {
                path: self.text("the file's path")?,
            }),
            "if" => Ok(Line::Do(Instruction::new(
                Action::If {
                    gone: self.keyword("gone"),
                },
                Some(self.query(0)?),
            ))),
            "end" => plain(Action::End),
            "call" => plain(self.call()?),
            "back" => plain(Action::Back),
            "reload" => plain(Action::Reload),
            "go" => plain(Action::Go {
                url: self.word_or_text("the address")?,
            }),
            "tab" => plain(Action::Tab {
                words: self.word_or_text("the tab's words")?,
            }),
            "press" => plain(Action::Press {
                key: self.word_or_text("the key")?,
            }),
            "expect" if self.keyword("url") => plain(Action::ExpectUrl {
                part: self.word_or_text("the part of the address")?,
            }),
            "expect" if self.keyword("gone") => Ok(Line::Do(Instruction::new(
                Action::ExpectGone,
                Some(self.query(0)?),
            ))),
            _ => self.targeted(verb).map(Line::Do),
        }
    }

    fn targeted(&mut self, verb: &str) -> Result<Instruction, String> {
        let mut target = self.query(0)?;
        let mut destination = None;
        let action = match verb {
            "click" => Action::Click,
            "dblclick" => Action::DoubleClick,
            "rightclick" => Action::RightClick,
            "hover" => Action::Hover,
            "scroll" => Action::Scroll,
            "check" => Action::Check,
            "uncheck" => Action::Uncheck,
            "fill" => Action::Fill {
                text: self.text_for(&mut target, "the text to type")?,
            },
            "select" => Action::Select {
                label: self.text_for(&mut target, "the option's label")?,
            },
            "upload" => Action::Upload {
                path: self.text_for(&mut target, "the file's path")?,
            },
            "expect" => Action::Expect {
                text: self.quoted(),
            },
            "read" => Action::Read {
                name: self.value_name()?,
                form: self.form()?,
            },
            "drag" if self.keyword("to") => {
                destination = Some(self.query(0)?);
                Action::Drag
            }
            "drag" => return Err("`to` and a second target are missing".into()),
            _ => Action::Wait,
        };
        let is_a_click = matches!(
            action,
            Action::Click | Action::DoubleClick | Action::RightClick
        );
        let held_keys = (is_a_click && self.keyword("with"))
            .then(|| self.held_keys())
            .transpose()?;

        Ok(Instruction {
            destination,
            held_keys,
            ..Instruction::new(action, Some(target))
        })
    }

    /// What may follow any step that works a control.
    fn endings(&mut self, mut line: Line) -> Result<Line, String> {
        if let Line::Do(instruction) = &mut line
            && instruction.action.works_a_control()
        {
            if self.keyword("answer") {
                instruction.answer = Some(self.text("the answer")?);
            }
            if self.keyword("save") {
                self.keyword("as");
                instruction.save_as = Some(self.text("the file's path")?);
            }
        }
        Ok(line)
    }

    /// A role with one quoted text is the target, and the text is the verb's.
    fn text_for(&mut self, target: &mut Query, what: &str) -> Result<String, String> {
        if let (None, Some(outer)) = (self.0.peek(), target.within.as_deref_mut()) {
            return self.text_for(outer, what);
        }
        match (&mut target.pick, self.0.peek()) {
            (
                Pick::Role {
                    name: name @ Some(_),
                    ..
                },
                None,
            ) if target.near.is_none() => Ok(name.take().unwrap_or_default()),
            _ => self.text(what),
        }
    }

    fn held_keys(&mut self) -> Result<String, String> {
        const KEYS: [&str; 5] = ["Control", "Shift", "Alt", "Meta", "ControlOrMeta"];
        let known = |key: &str| match key.to_lowercase().as_str() {
            "ctrl" => Some("Control"),
            "cmd" | "command" => Some("Meta"),
            key => KEYS
                .into_iter()
                .find(|known| known.eq_ignore_ascii_case(key)),
        };
        let keys: Option<Vec<_>> = self
            .word_or_text("the key to hold")?
            .split('+')
            .map(known)
            .collect();
        keys.map(|keys| keys.join("+"))
            .ok_or_else(|| format!("a click can be made with {}", KEYS.join(", ")))
    }

    fn prose(&mut self) -> Result<Look, String> {
        let number = |token: &Token| {
            if let Token::Word(word) = token {
                word.parse::<usize>().ok()
            } else {
                None
            }
        };
        let target = if self.0.peek().is_some_and(|token| number(token).is_none()) {
            Some(self.query(0)?)
        } else {
            None
        };
        let part = self
            .0
            .next_if(|token| number(token).is_some())
            .and_then(|token| number(&token));
        Ok(Look::Text {
            target,
            part: part.unwrap_or(1),
        })
    }

    fn look(&mut self) -> Result<Look, String> {
        if self.0.peek().is_none() {
            return Ok(Look::Page);
        }
        let from = self.keyword("from");
        match self.query(0)? {
            Query {
                pick: Pick::Ref(number),
                ..
            } if from => Ok(Look::From(number)),
            _ if from => Err("`look from` takes a ref".into()),
            Query {
                pick: Pick::Text(words),
                within: None,
                near: None,
            } => Ok(Look::Words(words)),
            query => Ok(Look::Part(query)),
        }
    }

    pub(super) fn query(&mut self, depth: usize) -> Result<Query, String> {
        if depth > MAX_NESTING {
            return Err(format!("a target takes at most {MAX_NESTING} `in`"));
        }
        let mut query = Query::from(self.pick()?);
        loop {
            if query.within.is_none() && self.keyword("in") {
                query.within = Some(Box::new(self.query(depth + 1)?));
            } else if query.near.is_none() && self.keyword("near") {
                query.near = Some(self.text("the words after `near`")?);
            } else {
                return Ok(query);
            }
        }
    }

    fn pick(&mut self) -> Result<Pick, String> {
        match self.0.next() {
            Some(Token::Quoted(text) | Token::Css(text)) if text.trim().is_empty() => {
                Err("the target is empty".into())
            }
            Some(Token::Quoted(text)) => Ok(Pick::Text(text)),
            Some(Token::Css(selector)) => Ok(Pick::Css(selector)),
            Some(Token::Word(word)) => {
                let word = word.to_lowercase();
                if let Some(number) = word
                    .strip_prefix('e')
                    .and_then(|digits| digits.parse().ok())
                {
                    Ok(Pick::Ref(number))
                } else if ROLES.split_whitespace().any(|role| role == word) {
                    Ok(Pick::Role {
                        role: word,
                        name: self.quoted(),
                    })
                } else {
                    Err(format!("the target must be {TARGETS}"))
                }
            }
            None => Err(format!("the target is missing: {TARGETS}")),
        }
    }

    pub(super) fn value_name(&mut self) -> Result<String, String> {
        if !self.keyword("as") {
            return Err("`as` and a name for the value are missing".into());
        }
        let name = self.word_or_text("the value's name")?;
        if crate::template::is_name(&name) {
            Ok(name)
        } else {
            Err("a value's name takes letters, digits and _ only".into())
        }
    }

    pub(super) fn keyword(&mut self, keyword: &str) -> bool {
        self.0
            .next_if(
                |token| matches!(token, Token::Word(word) if word.eq_ignore_ascii_case(keyword)),
            )
            .is_some()
    }

    pub(super) fn quoted(&mut self) -> Option<String> {
        match self.0.next_if(|token| matches!(token, Token::Quoted(_))) {
            Some(Token::Quoted(text)) => Some(text),
            _ => None,
        }
    }

    pub(super) fn text(&mut self, what: &str) -> Result<String, String> {
        self.quoted()
            .ok_or_else(|| format!("{what} is missing, or is not in double quotes"))
    }

    pub(super) fn word_or_text(&mut self, what: &str) -> Result<String, String> {
        match self.0.next() {
            Some(Token::Word(text) | Token::Quoted(text)) if !text.is_empty() => Ok(text),
            _ => Err(format!("{what} is missing")),
        }
    }

    fn end(&mut self) -> Result<(), String> {
        if self.0.peek().is_none() {
            Ok(())
        } else {
            Err("there is more on the line than the step takes".into())
        }
    }
}
