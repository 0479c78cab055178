//! Finds the elements that a written target means.

use super::{Kind, Node, NodeId, Refs};
use crate::syntax::{Pick, Query};
use crate::words::{Wording, affirms, compare, holds_text, same_key};

type Exact<'a> = &'a dyn Fn(&str) -> bool;

/// All that fit, in reading order. A name that fits exactly is preferred to one that only holds the words;
/// with `exact`, nothing else will do.
pub fn resolve(root: &Node, query: &Query, refs: &Refs, exact: bool) -> Vec<NodeId> {
    resolve_with(root, query, refs, &|_| exact)
}

/// `exact` decides for each of the query's texts.
pub fn resolve_with(root: &Node, query: &Query, refs: &Refs, exact: Exact) -> Vec<NodeId> {
    find(root, query, refs, exact)
        .into_iter()
        .map(Node::id)
        .collect()
}

fn find<'a>(root: &'a Node, query: &Query, refs: &Refs, exact: Exact) -> Vec<&'a Node> {
    let scopes = query
        .within
        .as_ref()
        .map_or(vec![root], |outer| find(root, outer, refs, exact));
    let pool = scopes.iter().flat_map(|scope| scope.walk());
    let mut found: Vec<_> = match &query.pick {
        Pick::Ref(number) => pool
            .filter(|node| Some(node.id()) == refs.element(*number))
            .collect(),
        Pick::Css(selector) => pool
            .filter(|node| node.selectors.contains(selector))
            .collect(),
        Pick::Text(text) => prefer_controls(named(
            pool.filter(|node| node.is_printed()).collect(),
            text,
            exact,
        )),
        Pick::Role { role, name } => {
            let mut of_role: Vec<_> = pool.clone().filter(|node| has_role(node, role)).collect();
            // To a person, a field for a number is a box for text too.
            if of_role.is_empty() && role == "textbox" {
                of_role.extend(pool.filter(|node| node.role == "spinbutton"));
            }
            match name.as_deref().filter(|name| !name.is_empty()) {
                Some(name) => named(of_role, name, exact),
                None => of_role,
            }
        }
    };
    let mut listed = std::collections::HashSet::new();
    found.retain(|node| listed.insert(node.id()));
    match (&query.near, &query.within) {
        (Some(words), _) => nearest(
            root,
            found,
            &named(
                root.walk().filter(|node| node.is_printed()).collect(),
                words,
                exact,
            ),
        ),
        // `in "Bob"` names a cell, and means its row.
        (None, Some(_)) if found.is_empty() && scopes.iter().all(|scope| scope.is_printed()) => {
            nearest(
                root,
                find(root, &query.pick.clone().into(), refs, exact),
                &scopes,
            )
        }
        _ => found,
    }
}

fn has_role(node: &Node, role: &str) -> bool {
    match role {
        "text" => node.kind == Kind::Text,
        "textbox" => matches!(node.role.as_str(), "textbox" | "searchbox"),
        "image" => node.role == "img",
        "cell" => matches!(node.role.as_str(), "cell" | "gridcell" | "rowheader"),
        "dialog" => matches!(node.role.as_str(), "dialog" | "alertdialog"),
        _ => node.role == role,
    }
}

fn named<'a>(nodes: Vec<&'a Node>, name: &str, exact: Exact) -> Vec<&'a Node> {
    let exact = exact(name);
    let tests: [&dyn Fn(&str) -> bool; 3] = [
        &|text| same_key(text, name),
        &|text| text.len() < name.len() + 20 && compare(text, name, true) == Wording::Same,
        &|text| !exact && holds_text(text, name) && affirms(text, name),
    ];
    let passes = |node: &Node, test: &dyn Fn(&str) -> bool| match node.is_printed() {
        true => {
            test(&node.name)
                || !node.text.is_empty() && test(&node.text)
                || words_beside_links(node).is_some_and(|own| test(&own))
        }
        // A row or a region goes by what it holds.
        false => {
            test(&node.name)
                || node
                    .walk()
                    .any(|inner| inner.is_printed() && test(&inner.name))
        }
    };
    let passing = tests.iter().map(|test| {
        nodes
            .iter()
            .copied()
            .filter(|node| passes(node, test))
            .collect::<Vec<_>>()
    });
    passing
        .into_iter()
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// "Bob" of a line "Bob Edit Delete" that has two links.
fn words_beside_links(node: &Node) -> Option<String> {
    let links = node
        .children
        .iter()
        .filter(|child| child.kind == Kind::Control);
    let own = links.fold(node.name.clone(), |text, link| {
        text.replacen(&link.name, "", 1)
    });
    (node.kind == Kind::Text && own != node.name)
        .then(|| own.trim_matches([' ', '|', '·']).to_owned())
}

/// A heading that only wraps a link is not a second match.
fn prefer_controls(found: Vec<&Node>) -> Vec<&Node> {
    let holds_another = |node: &Node| {
        node.walk()
            .skip(1)
            .any(|inner| found.iter().any(|other| other.id() == inner.id()))
    };
    found
        .iter()
        .copied()
        .filter(|node| node.children.is_empty() || !holds_another(node))
        .collect()
}

/// Those that share the smallest container with one of the anchors.
fn nearest<'a>(root: &'a Node, found: Vec<&'a Node>, anchors: &[&Node]) -> Vec<&'a Node> {
    let wanted: std::collections::HashSet<_> = found.iter().map(|node| node.id()).collect();
    let mut best: Vec<(usize, Vec<&Node>)> = Vec::new();
    for anchor in anchors.iter().take(200) {
        let Some(path) = root.path_to(anchor.id()) else {
            continue;
        };
        for container in path.iter().rev() {
            let all: Vec<_> = container.walk().collect();
            let mut inside: Vec<_> = all
                .iter()
                .copied()
                .filter(|node| wanted.contains(&node.id()))
                .collect();
            if inside.is_empty() {
                // The words are in a row that has no such control; the next row's will not do.
                if matches!(container.role.as_str(), "row" | "listitem" | "article") {
                    break;
                } else {
                    continue;
                }
            }
            if inside.len() > 1 && container.kind != Kind::Line && container.kind != Kind::List {
                // In a flat run of captions and controls, a caption's control is the one that follows it.
                let after = all
                    .iter()
                    .skip_while(|node| node.id() != anchor.id())
                    .skip(1);
                let next = after
                    .copied()
                    .take_while(|node| node.role != "heading")
                    .find(|node| wanted.contains(&node.id()));
                inside = next.map_or(inside, |node| vec![node]);
            }
            best.push((
                all.len()
                    / if container.kind == Kind::Line {
                        all.len()
                    } else {
                        1
                    },
                inside,
            ));
            break;
        }
    }
    let smallest = best.iter().map(|(size, _)| *size).min();
    let kept: std::collections::HashSet<_> = best
        .iter()
        .filter(|(size, _)| Some(*size) == smallest)
        .flat_map(|(_, nodes)| nodes)
        .map(|node| node.id())
        .collect();
    found
        .into_iter()
        .filter(|node| kept.contains(&node.id()))
        .collect()
}
