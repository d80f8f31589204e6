//! YAML, built from the parser's events so that depth and aliases can be limited on the way.

use std::{borrow::Cow, collections::HashMap};

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::{
    case::Cases,
    tree::{Collector, Content, Failure, Node, check_depth},
};
use crate::text::LineError;

/// How much aliases may add to a file: one for each value, and one for each byte of text.
const MAX_ALIAS_EXPANSION: usize = 10_000_000;
/// What the parser takes for text that it holds: an upper bound on what was measured.
const HELD_BYTES_PER_BYTE: u64 = 200;

/// Whether some line near the top starts a list item or a nested block.
pub(super) fn looks_like(text: &str) -> bool {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).take(1000).collect();
    let is_item = |line: &&str| line.trim_start().starts_with("- ") || line.trim() == "-";
    let has_anchor = |line: &&str| line.contains(": &");
    let opens_block = |pair: &[&str]| pair[0].trim_end().ends_with(':') && pair[1].starts_with(' ');
    lines.iter().any(is_item) || lines.iter().any(has_anchor) || lines.windows(2).any(opens_block)
}

pub(super) fn read(text: &str, cases: &mut Cases) -> Result<(), Failure> {
    cases
        .make_room(HELD_BYTES_PER_BYTE * longest_held(text) as u64, 1)
        .map_err(Failure::Content)?;
    let text = prepared(text);
    let mut builder = Builder::default();
    let mut collector = Collector::new(cases);
    for event in Parser::new_from_str(&text) {
        let (event, span) = event.map_err(|error| {
            Failure::Syntax(LineError::new(
                error.marker().line(),
                format!("this is not valid YAML: {}", error.info()),
            ))
        })?;
        builder.take(event, span.start.line(), &mut collector).map_err(Failure::Content)?;
    }
    collector.finish().map_err(Failure::Content)
}

/// The longest stretch in brackets that could be a key, and that the parser so holds whole.
fn longest_held(text: &str) -> usize {
    let (mut longest, mut depth) = (0, 0usize);
    let mut held: Option<(usize, usize)> = None;
    let mut previous = b':';
    for (at, byte) in text.bytes().enumerate().filter(|(_, byte)| *byte != b' ') {
        match byte {
            b'[' | b'{' => {
                held = held.or((previous != b':').then_some((at, depth)));
                depth += 1;
            }
            b']' | b'}' => {
                depth = depth.saturating_sub(1);
                held = held.filter(|&(_, outer)| depth > outer);
            }
            _ => {}
        }
        longest = longest.max(held.map_or(0, |(start, _)| at - start));
        previous = byte;
    }
    longest
}

fn prepared(text: &str) -> Cow<'_, str> {
    let (first_line, rest) = text.split_once('\n').unwrap_or((text, ""));
    if text.starts_with(['[', '{']) {
        // Otherwise it could be a key, and the parser would hold all its tokens until it knew.
        format!("--- {text}").into()
    } else if first_line.contains(['/', '.']) && !first_line.trim().contains([' ', ':', '#']) {
        // The file's own path, which comes along when it is copied from a web page.
        format!("\n{rest}").into()
    } else {
        text.into()
    }
}

/// A node, with the size and depth that it has once its aliases are expanded.
#[derive(Clone)]
struct Measured<'a> {
    node: Node<'a>,
    size: usize,
    depth: usize,
}

/// A list or map whose end has not come yet.
struct Open<'a> {
    line: usize,
    anchor: usize,
    is_list: bool,
    children: Vec<Node<'a>>,
    size: usize,
    depth: usize,
}

#[derive(Default)]
struct Builder<'a> {
    open: Vec<Open<'a>>,
    anchors: HashMap<usize, Measured<'a>>,
    expansion: usize,
}

impl<'a> Builder<'a> {
    fn take(
        &mut self,
        event: Event<'a>,
        line: usize,
        collector: &mut Collector,
    ) -> Result<(), LineError> {
        let (anchor, done) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let is_list = matches!(event, Event::SequenceStart(..));
                self.open.push(Open {
                    line,
                    anchor,
                    is_list,
                    children: Vec::new(),
                    size: 1,
                    depth: 1,
                });
                return check_depth(self.open.len(), line);
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { line, anchor, children, size, depth, .. }) = self.open.pop() else {
                    return Ok(());
                };
                let kind = if event == Event::MappingEnd {
                    map(children)
                } else {
                    Content::List(children.into())
                };
                (anchor, Measured { node: Node { line, kind }, size, depth })
            }
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain
                    && ["~", "null", "Null", "NULL"].contains(&text.as_ref());
                let (size, kind) =
                    (1 + text.len(), Content::Scalar(if is_null { "".into() } else { text }));
                (anchor, Measured { node: Node { line, kind }, size, depth: 1 })
            }
            Event::Alias(anchor) => (0, self.expand(anchor, line)?),
            _ => return Ok(()),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, done.clone());
        }
        collector.hold(line)?;
        // An alias would need the items again.
        let is_anchored = self.open.iter().any(|open| open.anchor != 0);
        match self.open.last_mut() {
            Some(parent) => {
                (parent.size, parent.depth) =
                    (parent.size + done.size, parent.depth.max(done.depth + 1));
                parent.children.push(done.node);
                if parent.is_list && !is_anchored {
                    collector.read_ahead(&mut parent.children)?;
                }
            }
            None => collector.visit_items(&[done.node])?,
        }
        Ok(())
    }

    fn expand(&mut self, anchor: usize, line: usize) -> Result<Measured<'a>, LineError> {
        let target = self
            .anchors
            .get(&anchor)
            .ok_or_else(|| LineError::new(line, "an alias refers to itself"))?;
        self.expansion += target.size;
        if self.expansion > MAX_ALIAS_EXPANSION {
            let problem = format!(
                "aliases expand past the limit of {MAX_ALIAS_EXPANSION} values and bytes; use fewer"
            );
            return Err(LineError::new(line, problem));
        }
        check_depth(self.open.len() + target.depth, line)?;
        Ok(target.clone())
    }
}

/// Pairs up keys and values, and takes from `<<` the entries that the map does not have itself.
fn map(children: Vec<Node>) -> Content {
    let mut entries: Vec<(Cow<str>, Node)> = Vec::with_capacity(children.len() / 2);
    let mut merged = Vec::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        match (key.kind, &value.kind) {
            (Content::Scalar(key), Content::List(maps)) if key == "<<" => {
                merged.extend(maps.iter().cloned())
            }
            (Content::Scalar(key), _) if key == "<<" => merged.push(value),
            (Content::Scalar(key), _) => entries.push((key, value)),
            _ => entries.push(("".into(), value)),
        }
    }
    if !merged.is_empty() {
        let mut keys: std::collections::HashSet<Cow<str>> =
            entries.iter().map(|(key, _)| key.clone()).collect();
        for source in merged {
            if let Content::Map(defaults) = source.kind {
                entries
                    .extend(defaults.iter().filter(|(key, _)| keys.insert(key.clone())).cloned());
            }
        }
    }
    Content::Map(entries.into())
}
