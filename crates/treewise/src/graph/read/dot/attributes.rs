//! The few attributes that change the graph, and not only its look.

use std::rc::Rc;

use super::lexer::Id;
use crate::graph::{DotNames, ReadOptions, Weight, Weights};
use crate::table::is_number;
use crate::{Error, Result};

/// Graphviz's own attributes that tell kinds of edges apart. A graph may happen to have none.
const USUAL_KEYS: &str = "color style label xlabel headlabel taillabel tooltip class dir arrowhead \
    arrowtail constraint penwidth fontcolor weight";

/// Attributes of an edge, or the defaults for new edges.
#[derive(Clone, Default)]
pub(super) struct EdgeAttributes {
    pub weight: Option<Weight>,
    /// For each drop rule whose attribute is set, whether it matches.
    matches: Vec<Option<bool>>,
}

impl EdgeAttributes {
    pub fn set(&mut self, key: &str, value: &str, options: &ReadOptions) -> Result<()> {
        let weighs = match &options.weights {
            Weights::Usual => key == "weight",
            Weights::Named(name) => key == name,
            Weights::Ignored => false,
        };
        if weighs {
            // Graphviz writes an empty value to undo a default.
            self.weight =
                Some(if value.is_empty() { Weight::from(1) } else { value.trim().parse()? });
        }
        for (index, rule) in options.drop.iter().enumerate().filter(|(_, rule)| rule.is_about(key))
        {
            self.matches.resize(options.drop.len(), None);
            self.matches[index] = Some(rule.matches(value));
        }
        Ok(())
    }

    /// Takes over those that `newer` sets.
    pub fn update(&mut self, newer: &Self) {
        self.weight = newer.weight.or(self.weight);
        self.matches.resize(self.matches.len().max(newer.matches.len()), None);
        self.matches.iter_mut().zip(&newer.matches).for_each(|(old, new)| *old = new.or(*old));
    }

    /// Fails if a drop rule is about an unusual attribute that is not set here, as after a slip.
    pub fn check_rules(&self, options: &ReadOptions) -> Result<()> {
        for (index, rule) in options.drop.iter().enumerate() {
            let is_set = self.matches.get(index).is_some_and(Option::is_some);
            if !is_set && !USUAL_KEYS.split(' ').any(|key| rule.is_about(key)) {
                let (key, value) = (&rule.key, &rule.value);
                let cause = format!("cannot drop {key}={value}: no edge has the attribute {key:?}");
                return Err(Error::invalid(cause));
            }
        }
        Ok(())
    }

    pub fn is_dropped(&self) -> bool {
        self.matches.contains(&Some(true))
    }
}

/// The name of this attribute, if it looks like a weight although it is not `weight`.
pub(super) fn like_weight(key: &str, value: &str) -> Option<&'static str> {
    let names = ["label", "len", "length", "cost", "distance"];
    names.into_iter().find(|&name| name == key).filter(|_| is_number(value.trim()))
}

/// What `node […]` and `edge […]` have set in one graph or subgraph.
#[derive(Clone, Default)]
pub(super) struct Defaults {
    pub edge: EdgeAttributes,
    pub label: Option<Rc<str>>,
}

impl Defaults {
    pub fn update(&mut self, newer: &Self) {
        self.edge.update(&newer.edge);
        self.label = newer.label.clone().or(self.label.take());
    }
}

/// Whether the node `id` goes by its label.
pub fn takes_label(id: &str, names: DotNames) -> bool {
    let made_of =
        |text: &str, test: fn(&u8) -> bool| !text.is_empty() && text.as_bytes().iter().all(test);
    let numbered = |prefix: &&str| {
        id.split_at_checked(prefix.len()).is_some_and(|(start, number)| {
            start.eq_ignore_ascii_case(prefix)
                && made_of(number.trim_start_matches('_'), u8::is_ascii_digit)
        })
    };
    let is_address =
        id.split_once("0x").is_some_and(|(_, digits)| made_of(digits, u8::is_ascii_hexdigit));
    let is_hash = id.len() >= 16 && made_of(id, |byte| byte.is_ascii_hexdigit() || *byte == b'-');
    match names {
        DotNames::Auto => ["", "n", "node"].iter().any(numbered) || is_address || is_hash,
        DotNames::Id => false,
        DotNames::Label => true,
    }
}

/// The first line of `label` that shows anything. `\N`, which stands for the ID, shows nothing.
pub(super) fn first_line(label: &Id) -> String {
    let (mut line, mut chars) = (String::new(), label.text.chars());
    while let Some(c) = chars.next() {
        let shown = match c {
            '<' if label.html => {
                let tag: String = chars.by_ref().take_while(|&c| c != '>').collect();
                let name = tag.split([' ', '/']).next().unwrap_or_default();
                ["br", "tr"].iter().any(|breaks| breaks.eq_ignore_ascii_case(name)).then_some('\n')
            }
            '\\' if !label.html => match chars.next() {
                Some('N') => return String::new(),
                Some('n' | 'l' | 'r') => Some('\n'),
                escaped => escaped,
            },
            _ => Some(c),
        };
        if shown == Some('\n') && !line.trim().is_empty() {
            break;
        }
        line.extend(shown.filter(|c| !line.is_empty() || !c.is_whitespace()));
    }
    line.trim_end().to_owned()
}

/// The start of a label that many nodes share, since each takes a copy.
pub(super) fn shared(label: &str) -> &str {
    &label[..label.floor_char_boundary(64)]
}
