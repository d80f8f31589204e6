//! Finds the cases in parsed JSON or YAML, at any depth.

use std::{borrow::Cow, collections::HashSet, rc::Rc};

use super::{
    case::{Case, Cases, Found},
    code,
    draft::{Draft, Field, is_label, is_truth_word},
    statement,
};
use crate::text::{LineError, decimal, plain_name, whole_number};

/// A list is read in parts of this many items, so that a long one takes little memory.
const ITEMS_AT_ONCE: usize = 1024;
/// The memory of a node and its key: an upper bound on what was measured.
const NODE_BYTES: u64 = 128;
const INPUT_KEYS: [&str; 7] = ["input", "inputs", "in", "args", "arguments", "params", "stdin"];
const MAX_DEPTH: usize = 64;

/// Whether a text is not in the layout at all, or is in it and has a fault.
pub(super) enum Failure {
    Syntax(LineError),
    Content(LineError),
}

pub(super) fn check_depth(depth: usize, line: usize) -> Result<(), LineError> {
    if depth > MAX_DEPTH {
        return Err(LineError::new(
            line,
            format!("the nesting is deeper than the limit of {MAX_DEPTH}; flatten it"),
        ));
    }
    Ok(())
}

#[derive(Clone)]
pub(super) struct Node<'a> {
    pub line: usize,
    pub kind: Content<'a>,
}

/// Shared, so that a YAML alias costs no memory.
#[derive(Clone)]
pub(super) enum Content<'a> {
    /// Null is the empty text.
    Scalar(Cow<'a, str>),
    List(Rc<[Node<'a>]>),
    Map(Rc<[(Cow<'a, str>, Node<'a>)]>),
    /// Items of a list that have been read already.
    Read(Items),
}

/// What was found among the items of a list.
#[derive(Clone, Copy, Default)]
pub(super) struct Items {
    has_case: bool,
    /// The line of the first that held no case.
    barren: Option<usize>,
}

impl Node<'_> {
    fn count(&self) -> u64 {
        1 + match &self.kind {
            Content::Scalar(_) | Content::Read(_) => 0,
            Content::List(items) => items.iter().map(Self::count).sum(),
            Content::Map(entries) => entries.iter().map(|(_, node)| 1 + node.count()).sum(),
        }
    }

    fn scalar(&self) -> Option<&str> {
        if let Content::Scalar(text) = &self.kind { Some(text) } else { None }
    }

    fn scalars(&self) -> Option<Vec<&str>> {
        if let Content::List(items) = &self.kind {
            items.iter().map(Self::scalar).collect()
        } else {
            None
        }
    }

    /// The values of `[4, 6, true]` or `[[4, 6], true]`.
    fn tuple(&self) -> Option<Vec<&str>> {
        let Content::List(items) = &self.kind else {
            return None;
        };
        let values = match &items[..] {
            [inputs, claim] if inputs.scalars().is_some_and(|pair| pair.len() == 2) => {
                [inputs.scalars()?, vec![claim.scalar()?]].concat()
            }
            _ => self.scalars()?,
        };
        values.iter().any(|value| decimal(value).is_ok()).then_some(values)
    }
}

pub(super) struct Collector<'c, 'r> {
    cases: &'c mut Cases<'r>,
    /// For each case, the rank of its node in the file: a case is only known once its node has ended.
    ranks: Vec<u32>,
    nodes_seen: u32,
    /// The cases in texts under other keys, which often repeat the rest.
    quoted: Cases<'r>,
    nodes_held: u64,
    has_read_ahead: bool,
    /// Within a map that names its own question, loose values are only data about it.
    is_in_a_case: bool,
}

impl<'c, 'r> Collector<'c, 'r> {
    pub fn new(cases: &'c mut Cases<'r>) -> Self {
        let quoted = Cases::new(cases.reading);
        Self {
            cases,
            ranks: Vec::new(),
            nodes_seen: 0,
            quoted,
            nodes_held: 0,
            has_read_ahead: false,
            is_in_a_case: false,
        }
    }

    /// Puts the cases in the order of the file.
    pub fn finish(self) -> Result<(), LineError> {
        let Self { cases, ranks, quoted, has_read_ahead, .. } = self;
        if !ranks.is_sorted() {
            let mut ranks = ranks.into_iter();
            cases.found.cases.sort_by_cached_key(|_| ranks.next());
        }
        let Found { cases: mut new, unread, .. } = quoted.found;
        let is_disordered = has_read_ahead || !new.is_empty();
        if !new.is_empty() {
            let known: HashSet<_> =
                cases.found.cases.iter().map(|case| (&case.position, case.claim)).collect();
            new.retain(|case| {
                case.claim.is_some() && !known.contains(&(&case.position, case.claim))
            });
        }
        new.into_iter().try_for_each(|case| cases.push(case))?;
        if is_disordered && !cases.found.cases.is_sorted_by_key(|case| case.line) {
            cases.found.cases.sort_by_key(|case| case.line);
        }
        unread.into_iter().try_for_each(|error| cases.go_on(Err(error)))
    }

    /// Counts a new node against the memory.
    pub fn hold(&mut self, line: usize) -> Result<(), LineError> {
        self.nodes_held += 1;
        self.cases.make_room(self.nodes_held * NODE_BYTES, line)
    }

    /// Reads the items so far of a long list, and leaves what was found in their place.
    pub fn read_ahead(&mut self, items: &mut Vec<Node>) -> Result<(), LineError> {
        // A list of numbers is one value, such as the picks.
        let is_number = |item: &Node| item.scalar().is_some_and(|text| text.parse::<f64>().is_ok());
        if items.len() >= ITEMS_AT_ONCE && !is_number(&items[0]) {
            let (line, found) = (items[0].line, self.find_in(items)?);
            self.nodes_held = self.nodes_held.saturating_sub(items.iter().map(Node::count).sum());
            self.has_read_ahead = true;
            *items = vec![Node { line, kind: Content::Read(found) }];
        }
        Ok(())
    }

    /// Visits the items of a list, or the documents of a file. Where one is a case, all must hold some.
    pub fn visit_items(&mut self, items: &[Node]) -> Result<(), LineError> {
        match self.find_in(items)? {
            Items { has_case: true, barren: Some(line) } => self.cases.go_on(Err(LineError::new(
                line,
                "this item stands among cases, but has no M and T",
            ))),
            _ => Ok(()),
        }
    }

    fn find_in(&mut self, items: &[Node]) -> Result<Items, LineError> {
        let mut found = Items::default();
        for item in items {
            let before = self.count();
            if let Content::Read(earlier) = item.kind {
                found = earlier;
                continue;
            }
            let was_in_a_case = self.is_in_a_case;
            let visited = self.visit_item(item).map(|is_a_case| found.has_case |= is_a_case);
            self.is_in_a_case = was_in_a_case;
            self.cases.go_on(visited)?;
            if self.count() == before && item.scalar() != Some("") {
                found.barren = found.barren.or(Some(item.line));
            }
        }
        Ok(found)
    }

    fn count(&self) -> usize {
        self.cases.count() + self.quoted.count()
    }

    /// Tells whether the item is itself a case.
    fn visit_item(&mut self, item: &Node) -> Result<bool, LineError> {
        let (rank, before) = (self.next_rank(), self.count());
        match (&item.kind, item.tuple()) {
            (_, Some(values)) => self.emit(rank, &Draft::from_values(&values, item.line)?)?,
            (Content::List(items), _) => {
                return self.visit_items(items).map(|()| false);
            }
            (Content::Map(entries), _) => {
                let draft = self.gather(entries)?;
                return self.settle(rank, &draft, self.count() > before);
            }
            (Content::Read(_), _) => {}
            (Content::Scalar(text), _) => {
                // A list of sentences may mention M or T; it takes both to make a case.
                let drafts = match text_drafts(text, item.line) {
                    _ if self.quote(text, item.line)? => Vec::new(),
                    Err(error)
                        if text
                            .split(|c: char| !c.is_alphabetic())
                            .any(|it| it == "true" || it == "false") =>
                    {
                        return Err(error);
                    }
                    drafts => drafts.unwrap_or_default(),
                };
                drafts
                    .into_iter()
                    .filter(Draft::is_question)
                    .try_for_each(|draft| self.emit(rank, &draft))?;
                return Ok(self.ranks.last() == Some(&rank));
            }
        }
        Ok(self.count() > before)
    }

    /// The fields of a map, with those of the maps inside it that are not whole cases.
    fn gather<'n>(&mut self, entries: &'n [(Cow<str>, Node)]) -> Result<Draft<'n>, LineError> {
        let mut own = Draft::default();
        let (mut parts, mut loose, before) = (Vec::new(), Vec::new(), self.count());
        let has_tuples =
            entries.iter().any(|(_, node)| node.tuple().is_some_and(|it| is_claimed(&it)));
        let names = Vec::from_iter(entries.iter().map(|(key, _)| plain_name(key)));
        let asks = names.iter().any(|name| Field::named(name) == Some(Field::M) || name == "input");
        let was_in_a_case = self.is_in_a_case;
        self.is_in_a_case |= asks;
        for ((key, node), name) in entries.iter().zip(names) {
            let (rank, is_input) = (self.next_rank(), INPUT_KEYS.contains(&name.as_str()));
            if asks
                && !is_input
                && Field::named(&name).is_none()
                && !matches!(node.kind, Content::Map(_))
            {
                self.cases.ignore(key);
            }
            match (&node.kind, Field::named(&name), node.scalars()) {
                (Content::Scalar(text), Some(Field::Doubtful), _)
                    if text.contains(' ') && text.len() > 40 => {}
                (Content::Scalar(text), Some(field), _) => {
                    own.set_named(field, key, text.as_ref(), node.line)?
                }
                (_, Some(field), Some(items)) => {
                    own.set_named(field, key, format!("[{}]", items.join(",")), node.line)?
                }
                (_, Some(Field::Picked), None) => {
                    return Err(LineError::new(node.line, "picked must be a list of numbers"));
                }
                (Content::Scalar(text), None, _) if is_input => {
                    parts.extend(
                        text_drafts(text, node.line)?.into_iter().map(|draft| (rank, draft)),
                    );
                }
                (Content::Scalar(text), ..)
                    if !self.quote(text, node.line)? && !is_label(&name) =>
                {
                    loose.push(node)
                }
                (Content::Scalar(_) | Content::Read(_), ..) => {}
                (Content::Map(entries), ..) => match self.gather(entries)? {
                    unnamed if unnamed.is_empty() && is_input => {
                        // Arguments come in their order, whatever their names.
                        let values: Option<Vec<_>> =
                            entries.iter().map(|entry| entry.1.scalar()).collect();
                        if let Some(pair @ [_, _]) = values.as_deref() {
                            parts.push((rank, Draft::from_values(pair, node.line)?));
                        }
                    }
                    part => parts.push((rank, part)),
                },
                (Content::List(items), ..) => match node.tuple() {
                    Some(values)
                        if is_input || is_claimed(&values) || has_tuples && values.len() == 3 =>
                    {
                        parts.push((rank, Draft::from_values(&values, node.line)?));
                    }
                    Some(_) => loose.push(node),
                    None => self.visit_items(items)?,
                },
            }
        }

        let is_whole =
            |draft: &Draft| draft.has(Field::M) && draft.has_target() && draft.has(Field::Expected);
        let questions = parts.iter().filter(|(_, part)| part.has(Field::M)).count()
            + usize::from(own.has(Field::M));
        for (rank, part) in parts {
            if is_whole(&part) || (questions > 1 && part.has(Field::M)) {
                self.emit(rank, &part)?;
            } else {
                own.absorb(part)?;
            }
        }
        self.is_in_a_case = was_in_a_case;
        if self.count() == before && !was_in_a_case {
            complete_from(&mut own, &loose)?;
        }
        Ok(own)
    }

    /// Decides whether an item's fields are a case. Beside real cases, one field is a description.
    fn settle(&mut self, rank: u32, draft: &Draft, holds_cases: bool) -> Result<bool, LineError> {
        let is_case = draft.sure_fields() > usize::from(holds_cases)
            || draft.has(Field::M) && draft.has_target();
        if is_case {
            self.emit(rank, draft)?;
        } else if draft.has(Field::Picked) && draft.text(Field::Picked) != "[]"
            || draft.has(Field::Doubtful) && holds_cases
        {
            return Err(draft.apart());
        } else if let Some(Ok(rules)) = draft.rules()
            && rules != self.cases.reading.rules.cloned().unwrap_or_default()
        {
            return Err(draft.apart());
        }
        Ok(is_case)
    }

    /// Reads a text that is a whole example or a test, and tells whether it was one.
    fn quote(&mut self, text: &str, line: usize) -> Result<bool, LineError> {
        let has_truth = ["true", "false", "True", "False"].iter().any(|word| text.contains(word));
        let mut own = Cases::new(self.cases.reading);
        match text.split_once("Input").or(text.split_once("输入")) {
            _ if !has_truth => return Ok(false),
            Some(_) if text.contains("Output") || text.contains("输出") => {
                statement::read(text, &mut own)
            }
            _ if text.contains("assert") && code::looks_like(text) => {
                code::read(text, "", &mut own).map(drop)
            }
            _ => return Ok(false),
        }
        .map_err(|error| LineError { line, ..error })?;
        own.found
            .cases
            .into_iter()
            .try_for_each(|case| self.quoted.push(Case { line: line as u32, ..case }))?;
        own.found
            .unread
            .into_iter()
            .try_for_each(|error| self.quoted.go_on(Err(LineError { line, ..error })))?;
        Ok(true)
    }

    fn emit(&mut self, rank: u32, draft: &Draft) -> Result<(), LineError> {
        draft.finish(self.cases)?;
        self.ranks.resize(self.cases.found.cases.len(), rank);
        Ok(())
    }

    fn next_rank(&mut self) -> u32 {
        self.nodes_seen += 1;
        self.nodes_seen
    }
}

fn is_claimed(values: &[&str]) -> bool {
    values.iter().any(|value| is_truth_word(value))
}

/// Takes one truth value under any key for the claim, and a pair of whole numbers for M and T.
fn complete_from<'n>(draft: &mut Draft<'n>, loose: &[&'n Node]) -> Result<(), LineError> {
    let is_whole = |text: &&str| whole_number(text).is_ok();
    let scalars = || loose.iter().filter_map(|node| Some((node.scalar()?, node.line)));
    let truths = Vec::from_iter(scalars().filter(|it| is_truth_word(it.0)));
    let claims = truths.len() + usize::from(draft.has_claim());
    if !draft.has(Field::M) && !draft.has_target() && claims == 1 {
        let numbers = Vec::from_iter(scalars().filter(|it| is_whole(&it.0)));
        let lists =
            Vec::from_iter(loose.iter().filter_map(|node| Some((node.scalars()?, node.line))));
        match (&lists[..], &numbers[..]) {
            ([(pair, line)], []) if pair.len() == 2 && pair.iter().all(is_whole) => {
                draft.absorb(Draft::from_values(pair, *line)?)?;
            }
            ([], [(_, line), _]) => {
                return Err(LineError::new(
                    *line,
                    "which number is M would be a guess; call the keys m and t",
                ));
            }
            _ => {}
        }
    }
    match truths[..] {
        [(truth, line)] if draft.is_question() && !draft.has_claim() => {
            draft.set(Field::Expected, truth, line)
        }
        _ => Ok(()),
    }
}

fn text_drafts(text: &str, line: usize) -> Result<Vec<Draft<'static>>, LineError> {
    let mut drafts = Vec::new();
    statement::drafts(&format!("Input: {text}"), line, &mut |draft| {
        drafts.push(draft?);
        Ok(())
    })?;
    Ok(drafts)
}
