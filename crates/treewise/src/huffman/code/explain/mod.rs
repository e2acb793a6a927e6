//! Explains a code by how it is built, and a message by its walk through the tree.

mod drawing;
mod merges;
mod message;
mod packages;

use std::fmt::{self, Display};

use super::codebook::shown;
use super::decimal::common_units;
use super::{Code, Codebook, Left, Method, Tree, tree};
use crate::picture::{Explanation, Item, Mark, Scene, Table, counted};
use crate::{Result, UBig};
use drawing::{Drawing, WHOLE};

const READ_WORDS: &str = "read each word: 0 is left, 1 is right";
const COUNT_WORDS: [&str; 3] =
    ["word = 0", "for each symbol, by length:", "  pad word with 0s, assign it, add 1"];

/// How a code can be made from its weights.
#[derive(Clone, Copy)]
enum Origin {
    Merged(Left),
    Canonical,
    Limited(u8),
    Unknown,
}

impl<S: Display> Codebook<S> {
    /// How the code comes from its weights, and how good it is: Huffman's merges, or package-merge
    /// under a length limit, and then each word. Past 256 symbols it draws the top of the tree.
    /// O(n log n), times the depth of the tree for a limited code.
    ///
    /// # Errors
    /// If the weights are too long to add exactly.
    pub fn explain(&self) -> Result<Explanation> {
        let (origin, count) = (self.origin(), self.symbols().len());
        let (kind, pseudocode) = match origin {
            Origin::Merged(_) => ("Huffman", [&merges::PSEUDOCODE[..], &[READ_WORDS]].concat()),
            Origin::Canonical => {
                ("Canonical Huffman", [&merges::PSEUDOCODE[..], &COUNT_WORDS].concat())
            }
            Origin::Limited(_) => {
                ("Length-limited", [&packages::PSEUDOCODE[..], &COUNT_WORDS].concat())
            }
            Origin::Unknown => (if count == 1 { "Huffman" } else { "Prefix" }, vec![READ_WORDS]),
        };
        let title = format!("{kind} code for {}", counted(count, "symbol"));
        let mut explanation = Explanation::new(title).with_pseudocode(&pseudocode);
        let chosen = if let Origin::Limited(_) = origin { "taken, or a word" } else { "a word" };
        explanation.legend = vec![
            (Mark::Active, "now".into()),
            (Mark::Waiting, "a package".into()),
            (Mark::Chosen, chosen.into()),
        ];
        let drawing = self.drawing(self.rule())?;
        match origin {
            Origin::Merged(rule) => merges::add_steps(&drawing, rule, true, &mut explanation),
            Origin::Canonical => {
                // Of equal weights the later symbols merge first, so that theirs are the longer words.
                let weights: Vec<_> = self.weights().iter().rev().cloned().collect();
                let tree = Tree::new(&weights, Left::Lighter)?;
                let merged = Drawing::new(tree, count, |leaf| self.leaf_name(count - 1 - leaf))?;
                merges::add_steps(&merged, Left::Lighter, false, &mut explanation);
            }
            Origin::Limited(limit) if count <= WHOLE => {
                let names: Vec<_> = (0..count).map(|leaf| self.leaf_name(leaf)).collect();
                packages::add_steps(&names, self.weights(), limit, &mut explanation)?;
            }
            Origin::Limited(_) | Origin::Unknown => {}
        }
        let counts_up = matches!(origin, Origin::Canonical | Origin::Limited(_));
        let mut still = self.add_words(&drawing, counts_up, explanation.line(pseudocode.len()));
        if let Origin::Merged(_) = origin {
            still = still.with("Node table", drawing.node_table(usize::MAX, |_| Mark::Plain));
        }
        explanation.still = (count > 0).then_some(still);
        explanation.summary = self.merits()?;
        explanation.notes.extend(drawing.note);
        explanation.add_answer([fmt::from_fn(|text| {
            let mut words = self.symbols().iter().zip(self.code().words()).enumerate();
            words.try_for_each(|(index, (symbol, word))| {
                write!(text, "{}{}={word}", if index == 0 { "" } else { "  " }, shown(symbol))
            })
        })]);
        Ok(explanation)
    }

    /// The rule that merges the weights into this code, if one does.
    fn rule(&self) -> Option<Left> {
        let builds =
            |&rule: &Left| tree::code(self.weights(), rule).is_ok_and(|code| code == *self.code());
        match self.method {
            _ if self.symbols().len() == 1 => None,
            Some(Method::Textbook) => Some(Left::Lighter),
            Some(Method::LowerIndexLeft) => Some(Left::LowerIndex),
            Some(Method::Canonical { .. }) => None,
            None => [Left::Lighter, Left::LowerIndex].into_iter().find(builds),
        }
    }

    fn origin(&self) -> Origin {
        if let Some(rule) = self.rule() {
            return Origin::Merged(rule);
        }
        let canonical =
            |max_length| Code::from_weights(self.weights(), Method::Canonical { max_length });
        let depth =
            |code: &Code| u8::try_from(code.lengths().max().unwrap_or(0)).unwrap_or(u8::MAX);
        let is_this = |&limit: &u8| canonical(Some(limit)).is_ok_and(|code| code == *self.code());
        match canonical(None) {
            _ if self.symbols().len() < 2 => Origin::Unknown,
            Ok(code) if code == *self.code() => Origin::Canonical,
            unlimited => (depth(self.code())..unlimited.map_or(u8::MAX, |code| depth(&code)))
                .find(is_this)
                .map_or(Origin::Unknown, Origin::Limited),
        }
    }

    fn drawing(&self, rule: Option<Left>) -> Result<Drawing> {
        let tree = match rule {
            Some(rule) => Tree::new(self.weights(), rule)?,
            None => Tree::of_code(self.weights(), self.code())?,
        };
        Drawing::new(tree, self.symbols().len(), |leaf| self.leaf_name(leaf))
    }

    /// A leaf's symbol, written so that it cannot be taken for a weight.
    fn leaf_name(&self, leaf: usize) -> String {
        match shown(&self.symbols()[leaf]) {
            name if name == (leaf + 1).to_string() => format!("#{name}"),
            name if name.bytes().all(|byte| byte.is_ascii_digit()) => format!("'{name}'"),
            name => name,
        }
    }

    /// Adds a step for the word of each leaf drawn, and returns the tree beside the code.
    fn add_words(
        &self,
        drawing: &Drawing,
        counts_up: bool,
        explanation: &mut Explanation,
    ) -> Scene {
        let words = self.code().words();
        let mut leaves: Vec<_> = drawing.numbers.iter().map(|number| number - 1).collect();
        leaves.retain(|&leaf| leaf < words.len());
        if counts_up {
            leaves.sort_by_key(|&leaf| words[leaf].len());
        }
        let mut table = Table::new(["symbol", "weight", "bits", "code"]);
        table.text_columns = vec![0, 3];
        for &leaf in &leaves {
            let (symbol, weight) = (shown(&self.symbols()[leaf]), self.weights()[leaf].to_string());
            table.add_row(Mark::Plain, [symbol, weight, words[leaf].len().to_string(), "".into()]);
        }
        let mut scene =
            Scene::new().backdrop("Tree", drawing.graph.clone()).backdrop("Code", table);
        for (row, &leaf) in leaves.iter().enumerate() {
            let (name, word) = (self.leaf_name(leaf), &words[leaf]);
            let caption = match row.checked_sub(1).map(|before| &words[leaves[before]]) {
                _ if !counts_up || drawing.note.is_some() => {
                    format!("The way from the root to {name} spells {word}.")
                }
                None => format!("Keep only the lengths. {name} comes first, and gets {word}."),
                Some(before) => match "0".repeat(word.len() - before.len()) {
                    zeros if zeros.is_empty() => format!("Add 1 to {before}: {name} gets {word}."),
                    zeros => format!("Add 1 to {before}, and append {zeros}: {name} gets {word}."),
                },
            };
            scene.table_mut(1).rows[row][3] = Item::new(word);
            let mut mark = |way, end| {
                drawing.mark_way(scene.graph_mut(0), word, way, end);
                scene.table_mut(1).rows[row].iter_mut().for_each(|cell| cell.mark = end);
                if end == Mark::Active {
                    explanation.count("words", 1).record(&caption, &scene);
                }
            };
            mark(Mark::Chosen, Mark::Active);
            mark(Mark::Plain, Mark::Plain);
        }
        explanation.set_count("words", words.len() as u64);
        scene
    }

    fn merits(&self) -> Result<Vec<String>> {
        let lengths = || self.code().lengths();
        let terms = self
            .weights()
            .iter()
            .zip(lengths())
            .map(|(weight, length)| format!("{weight}×{length}"));
        let sum = match self.weights().len() {
            1..=16 => terms.collect::<Vec<_>>().join(" + ") + " = ",
            _ => String::new(),
        };
        let mut lines = vec![format!("Weighted path length: {sum}{}.", self.wpl())];
        let units = common_units(self.weights())?.0;
        let total: UBig = units.iter().sum();
        if total.is_zero() {
            return Ok(lines);
        }
        // Divided as whole numbers, since weights can pass the range of a float.
        let share = |units: &UBig| ((units << 100) / &total).to_f64().value() / 2_f64.powi(100);
        let shares: Vec<_> = units.iter().map(share).collect();
        let average: f64 =
            shares.iter().zip(lengths()).map(|(share, length)| share * length as f64).sum();
        let entropy: f64 =
            shares.iter().filter(|&&share| share > 0.0).map(|p| p * p.log2()).sum::<f64>().abs();
        let fixed = units.len().next_power_of_two().ilog2().max(1) as usize;
        let saving = (1000.0 * (1.0 - average / fixed as f64)).round() / 10.0 + 0.0;
        lines.push(format!(
            "Average length: {average:.3} bits a symbol. Entropy: {entropy:.3} bits."
        ));
        lines.push(format!(
            "A fixed-width code takes {} a symbol, so this one saves {saving:.1}%.",
            counted(fixed, "bit")
        ));
        Ok(lines)
    }
}
