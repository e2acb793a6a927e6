//! A message's walks through the tree.

use std::fmt::{self, Display};

use super::super::codebook::shown;
use super::super::{Bits, Codebook};
use super::drawing::Drawing;
use crate::Result;
use crate::picture::{Explanation, Figure, Item, Mark, Scene, counted, limits};

/// The bits in view at once while decoding.
const PAGE: usize = 64;
const TREE: usize = 0;

/// A message, and the start of it that is followed.
struct Message {
    drawing: Drawing,
    /// Each symbol, with its word as its note.
    first: Vec<Item>,
    explanation: Explanation,
}

impl<S: Display> Codebook<S> {
    /// How a message became `bits`, a step for each of its first symbols. O(n + k log k) for n
    /// bits and k symbols in the code.
    ///
    /// # Errors
    /// If `bits` are not words of this code.
    pub fn explain_encoding(&self, bits: &Bits) -> Result<Explanation> {
        let pseudocode =
            ["for each symbol of the message:", "  write the bits from the root to its leaf"];
        let Message { drawing, first, mut explanation } =
            self.message("Encoding into", &pseudocode, bits)?;
        let unwritten = |item: &Item| Item::new(&item.label).mark(Mark::Unvisited);
        let mut scene = Scene::new()
            .backdrop("Tree", drawing.graph.clone())
            .backdrop("Message", Figure::sequence(first.iter().map(unwritten)));
        for (at, item) in first.iter().enumerate() {
            let Item { label: symbol, note: word, .. } = item;
            drawing.mark_way(scene.graph_mut(TREE), word, Mark::Chosen, Mark::Active);
            scene.sequence_mut(1)[at] = item.clone().mark(Mark::Active);
            explanation.line(2).count("symbols", 1).count("bits", word.len() as u64);
            explanation.record(format!("The way from the root to {symbol} spells {word}."), &scene);
            drawing.mark_way(scene.graph_mut(TREE), word, Mark::Plain, Mark::Plain);
            scene.sequence_mut(1)[at].mark = Mark::Plain;
        }
        explanation.add_answer([bits]);
        self.finish(Message { drawing, first, explanation }, bits)
    }

    /// The walk from the root to a leaf for the first symbols of `bits`, a step for each bit.
    /// O(n + k log k) for n bits and k symbols in the code.
    ///
    /// # Errors
    /// If `bits` are not words of this code.
    pub fn explain_decoding(&self, bits: &Bits) -> Result<Explanation> {
        let pseudocode = [
            "start at the root",
            "for each bit:",
            "  go left on 0, right on 1",
            "  at a leaf: write it, and start again",
        ];
        let Message { drawing, first, mut explanation } =
            self.message("Decoding", &pseudocode, bits)?;
        let digits: Vec<char> = first.iter().flat_map(|item| item.note.chars()).collect();
        let mut scene = Scene::new()
            .backdrop("Tree", drawing.graph.clone())
            .backdrop("Bits", Figure::Sequence(vec![]))
            .backdrop("Message", Figure::Sequence(vec![]));
        let reads = first.iter().flat_map(|item| (1..=item.note.len()).map(move |n| (item, n)));
        for (position, (item, length)) in reads.enumerate() {
            let Item { label: symbol, note: word, .. } = item;
            let (read, arrived) = (&word[..length], length == word.len());
            if position % PAGE == 0 {
                let page = digits[position..].iter().take(PAGE).map(Item::new);
                scene.set(1, Figure::sequence(page));
            }
            let turn = if read.ends_with('0') { "0: go left" } else { "1: go right" };
            let caption = match length {
                _ if arrived => format!("Read {turn}, to a leaf. So {word} is {symbol}."),
                1 => format!("Read {turn} from the root."),
                _ => format!("Read {turn}."),
            };
            drawing.mark_way(scene.graph_mut(TREE), read, Mark::Chosen, Mark::Active);
            scene.sequence_mut(1)[position % PAGE].mark = Mark::Active;
            scene.sequence_mut(2).extend(arrived.then(|| item.clone()));
            explanation.count("symbols", arrived.into()).count("bits", 1);
            explanation.line(if arrived { 4 } else { 3 }).record(caption, &scene);
            drawing.mark_way(scene.graph_mut(TREE), read, Mark::Plain, Mark::Plain);
            scene.sequence_mut(1)[position % PAGE].mark = Mark::Done;
        }
        let are_letters = self.symbols().iter().all(|one| one.to_string().chars().count() == 1);
        explanation.add_answer([fmt::from_fn(|text| {
            self.symbols_in(bits).flatten().enumerate().try_for_each(|(index, symbol)| {
                let gap = if are_letters || index == 0 { "" } else { " " };
                write!(text, "{gap}{}", self.symbols()[symbol])
            })
        })]);
        self.finish(Message { drawing, first, explanation }, bits)
    }

    /// The numbers of the symbols that `bits` spell. A fault is the last item.
    fn symbols_in<'a>(&'a self, bits: &'a Bits<'a>) -> impl Iterator<Item = Result<usize>> {
        let (reader, mut position) = (self.code().reader(bits), 0);
        std::iter::from_fn(move || {
            (position < bits.len()).then(|| match reader.read(&mut position) {
                Some(symbol) => Ok(symbol as usize),
                None => Err(reader.fault(std::mem::replace(&mut position, usize::MAX))),
            })
        })
    }

    fn message(&self, action: &str, pseudocode: &[&str], bits: &Bits) -> Result<Message> {
        let item = |symbol: usize| {
            // A word is walked, so it must not be clipped like a label.
            let note = self.code().words()[symbol].clone();
            Item { note, ..Item::new(shown(&self.symbols()[symbol])) }
        };
        let first = self.symbols_in(bits).take(limits::ITEMS).map(|symbol| symbol.map(item));
        let title = format!("{action} {}", counted(bits.len(), "bit"));
        let mut explanation = Explanation::new(title).with_pseudocode(pseudocode);
        explanation.legend = vec![
            (Mark::Active, "now".into()),
            (Mark::Chosen, "the way from the root".into()),
            (Mark::Done, "read".into()),
            (Mark::Unvisited, "still to come".into()),
        ];
        Ok(Message {
            drawing: self.drawing(self.rule())?,
            first: first.collect::<Result<_>>()?,
            explanation,
        })
    }

    fn finish(&self, message: Message, bits: &Bits) -> Result<Explanation> {
        let Message { drawing, first, mut explanation } = message;
        let count = self.symbols_in(bits).try_fold(0, |count, symbol| symbol.map(|_| count + 1))?;
        explanation.set_count("symbols", count as u64).set_count("bits", bits.len() as u64);
        let (symbols, bits) = (counted(count, "symbol"), counted(bits.len(), "bit"));
        explanation.summary.push(format!("{symbols} in {bits}."));
        explanation.notes.extend(drawing.note);
        if first.len() < count {
            explanation.steps_left_out = 0;
            explanation.notes.push("The steps follow only the start of the message.".into());
        }
        let still = Scene::new().with("Tree", drawing.graph);
        explanation.still = Some(still.with("Message", Figure::Sequence(first)));
        Ok(explanation)
    }
}
