//! YAML, as events. An alias repeats those of its anchor.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    ops::Range,
};

use granit_parser::{Event as Yaml, Parser};

use super::{
    found::Collector,
    tree::{Event, Tree},
};
use crate::input::text::LineError;

/// Anchors may hold this many values. Aliases may add `MAX_EXPANSION` values and bytes of text.
const MAX_ANCHORED: usize = 500_000;
const MAX_EXPANSION: usize = 10_000_000;

/// The event that is not a scalar, or else a scalar's text.
type Recorded<'a> = Result<Event<'static>, Cow<'a, str>>;

pub(super) fn is_valid(text: &str) -> bool {
    Parser::new_from_str(text).all(|event| event.is_ok())
}

/// The anchors that some alias repeats.
fn repeated_anchors(text: &str) -> HashSet<usize> {
    let events = text.contains('&').then(|| Parser::new_from_str(text)).into_iter().flatten();
    let alias = |(event, _)| match event {
        Yaml::Alias { anchor_id, .. } => Some(anchor_id),
        _ => None,
    };
    events.map_while(Result::ok).filter_map(alias).collect()
}

pub(super) fn read(text: &str, cases: &mut Collector) -> Result<(), LineError> {
    // The events inside anchors, and where those of each anchor lie.
    let (mut recorded, mut anchors) =
        (Vec::<Recorded>::new(), HashMap::<usize, Range<usize>>::new());
    // For each container that is open: its anchor or 0, and where its events start.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let (mut tree, mut expansion, repeated) = (Tree::new(cases), 0, repeated_anchors(text));
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|it| {
            LineError::new(it.marker().line(), format!("this is not valid YAML: {}", it.info()))
        })?;
        let (line, start) = (span.start.line(), recorded.len());
        let is_template =
            matches!(event, Yaml::MappingStart { anchor_id, .. } if repeated.contains(&anchor_id));
        let mut finished = None;
        match event {
            Yaml::MappingStart { anchor_id, .. } | Yaml::SequenceStart { anchor_id, .. } => {
                let is_list = matches!(event, Yaml::SequenceStart { .. });
                recorded.push(Ok(if is_list { Event::List } else { Event::Object }));
                open.push((anchor_id, start));
            }
            Yaml::MappingEnd { .. } | Yaml::SequenceEnd { .. } => {
                recorded.push(Ok(Event::End));
                finished = open.pop();
            }
            Yaml::Scalar { value, anchor_id, .. } => {
                let text = if matches!(&*value, "~" | "null") { "".into() } else { value };
                recorded.push(Err(text));
                finished = Some((anchor_id, start));
            }
            Yaml::Alias { anchor_id, .. } => {
                let events = anchors.get(&anchor_id).cloned().unwrap_or_default();
                let size = |it: &Recorded| 1 + it.as_ref().err().map_or(0, |text| text.len());
                expansion += recorded[events.clone()].iter().map(size).sum::<usize>();
                if expansion <= MAX_EXPANSION {
                    recorded.extend_from_within(events);
                }
            }
            _ => {}
        }
        if expansion > MAX_EXPANSION || recorded.len() > MAX_ANCHORED {
            let problem = "its anchors and aliases hold too much; write it without them";
            return Err(LineError::new(line, problem));
        }
        for event in &recorded[start..] {
            let event = event.as_ref().map_or_else(|text| Event::Scalar(text), |&event| event);
            tree.take(if is_template { Event::Template } else { event }, line)?;
        }
        match finished {
            Some((anchor @ 1.., start)) => _ = anchors.insert(anchor, start..recorded.len()),
            _ if open.iter().all(|&(anchor, _)| anchor == 0) => recorded.truncate(start),
            _ => {}
        }
    }
    Ok(())
}
