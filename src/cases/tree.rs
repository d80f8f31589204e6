//! Finds the cases in parsed JSON or YAML, at any depth.

use std::{borrow::Cow, rc::Rc};

use super::{
    Case,
    draft::{Draft, Field, is_truth_word},
    prose,
};
use crate::{
    game::Rules,
    text::{LineError, decimal, plain_name},
};

const MAX_DEPTH: usize = 64;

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
    pub kind: Kind<'a>,
}

/// Shared, so that a YAML alias costs no memory.
#[derive(Clone)]
pub(super) enum Kind<'a> {
    /// Null is the empty text.
    Scalar(Cow<'a, str>),
    List(Rc<[Node<'a>]>),
    Map(Rc<[(Cow<'a, str>, Node<'a>)]>),
}

impl Node<'_> {
    fn scalar(&self) -> Option<&str> {
        if let Kind::Scalar(text) = &self.kind { Some(text) } else { None }
    }

    fn scalars(&self) -> Option<Vec<&str>> {
        if let Kind::List(items) = &self.kind {
            items.iter().map(Self::scalar).collect()
        } else {
            None
        }
    }

    /// The values of `[4, 6, true]` or `[[4, 6], true]`.
    fn tuple(&self) -> Option<Vec<&str>> {
        let Kind::List(items) = &self.kind else { return None };
        let values = match &items[..] {
            [inputs, claim] if inputs.scalars().is_some_and(|pair| pair.len() == 2) => {
                [inputs.scalars()?, vec![claim.scalar()?]].concat()
            }
            _ => self.scalars()?,
        };
        values.iter().any(|value| decimal(value).is_ok()).then_some(values)
    }
}

pub(super) struct Collector<'r> {
    rules: Option<&'r Rules>,
    /// Each with the rank of its node in the file: a case is only known once its node has ended.
    cases: Vec<(usize, Case)>,
    nodes_seen: usize,
}

impl<'r> Collector<'r> {
    pub fn new(rules: Option<&'r Rules>) -> Self {
        Self { rules, cases: Vec::new(), nodes_seen: 0 }
    }

    pub fn into_cases(mut self) -> Vec<Case> {
        self.cases.sort_by_key(|&(rank, _)| rank);
        self.cases.into_iter().map(|(_, case)| case).collect()
    }

    /// Visits the items of a list, or the documents of a file. Where one is a case, all must hold some.
    pub fn visit_items<'a>(
        &mut self,
        items: impl Iterator<Item = Node<'a>>,
    ) -> Result<(), LineError> {
        let (mut has_case, mut barren) = (false, None);
        for item in items {
            let before = self.cases.len();
            has_case |= self.visit_item(&item)?;
            if self.cases.len() == before && item.scalar() != Some("") {
                barren = barren.or(Some(item.line));
            }
        }
        match barren.filter(|_| has_case) {
            Some(line) => {
                Err(LineError::new(line, "this item stands among cases, but has no M and T"))
            }
            None => Ok(()),
        }
    }

    /// Tells whether the item is itself a case.
    fn visit_item(&mut self, item: &Node) -> Result<bool, LineError> {
        let (rank, before) = (self.next_rank(), self.cases.len());
        match (&item.kind, item.tuple()) {
            (_, Some(values)) => self.emit(rank, &Draft::from_values(&values, item.line)?)?,
            (Kind::List(items), _) => {
                return self.visit_items(items.iter().cloned()).map(|()| false);
            }
            (Kind::Map(entries), _) => {
                let draft = self.gather(entries)?;
                return self.settle(rank, &draft, self.cases.len() > before);
            }
            (Kind::Scalar(text), _) => {
                // A list of sentences may mention M or T; it takes both to make a case.
                let is_question = |draft: &Draft| draft.has(Field::M) && draft.has_target();
                for draft in
                    text_drafts(text, item.line).unwrap_or_default().into_iter().filter(is_question)
                {
                    self.emit(rank, &draft)?;
                }
            }
        }
        Ok(self.cases.len() > before)
    }

    /// The fields of a map, with those of the maps inside it that are not whole cases.
    fn gather<'n>(&mut self, entries: &'n [(Cow<str>, Node)]) -> Result<Draft<'n>, LineError> {
        let mut own = Draft::default();
        let mut parts = Vec::new();
        for (key, node) in entries {
            let (name, rank) = (plain_name(key), self.next_rank());
            let is_input = ["input", "inputs", "in", "args", "arguments", "params", "stdin"]
                .contains(&name.as_str());
            match (&node.kind, Field::named(&name), node.scalars()) {
                (Kind::Scalar(text), Some(field), _) => own.set(field, text.as_ref(), node.line)?,
                (_, Some(field), Some(items)) => {
                    own.set(field, format!("[{}]", items.join(",")), node.line)?
                }
                (Kind::Scalar(text), None, _) if is_input => {
                    parts.extend(
                        text_drafts(text, node.line)?.into_iter().map(|draft| (rank, draft)),
                    );
                }
                (Kind::Scalar(_), ..) => {}
                (Kind::Map(entries), ..) => parts.push((rank, self.gather(entries)?)),
                (Kind::List(items), ..) => match node.tuple() {
                    Some(values) if is_input || values.iter().any(|value| is_truth_word(value)) => {
                        parts.push((rank, Draft::from_values(&values, node.line)?));
                    }
                    Some(_) => {}
                    None => self.visit_items(items.iter().cloned())?,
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
        Ok(own)
    }

    /// Decides whether an item's fields are a case. Beside real cases, one field is a description.
    fn settle(&mut self, rank: usize, draft: &Draft, holds_cases: bool) -> Result<bool, LineError> {
        let is_case = draft.sure_fields() > usize::from(holds_cases)
            || draft.has(Field::M) && draft.has_target();
        if is_case {
            self.emit(rank, draft)?;
        } else if let Some(Ok(rules)) = draft.rules()
            && rules != self.rules.cloned().unwrap_or_default()
        {
            let problem =
                format!("rules outside a case are not applied; add the flags{}", rules.flags());
            return Err(LineError::new(draft.line(), problem));
        }
        Ok(is_case)
    }

    fn emit(&mut self, rank: usize, draft: &Draft) -> Result<(), LineError> {
        self.cases.push((rank, draft.finish(self.rules)?));
        Ok(())
    }

    fn next_rank(&mut self) -> usize {
        self.nodes_seen += 1;
        self.nodes_seen
    }
}

fn text_drafts(text: &str, line: usize) -> Result<Vec<Draft<'_>>, LineError> {
    let mut drafts = Vec::new();
    prose::drafts(text, line, &mut |draft| {
        drafts.push(draft);
        Ok(())
    })?;
    Ok(drafts)
}
