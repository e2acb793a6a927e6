//! `graph cycles` and `graph check`, which pass or fail a build.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use treewise::graph::{
    self, Baseline, Culprits, NamedGraph, Names, Node, Rule, Tangle, Violation, explain,
};

use super::scope::{Scope, along, around};
use super::show;
use crate::explain::Explain;
use crate::input;
use crate::output::{self, Output};
use crate::session::{Exit, Session};

/// How many nodes of a tangle, or culprits, are listed as text.
const LISTED: usize = 50;
/// More new edges than this are only counted, as the culprits say what matters.
const LISTED_NEW: usize = 5;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// Each group of nodes that cycles hold together, with its shortest cycle
    #[command(after_help = "\
Examples:
  madge --json src | treewise graph cycles
  treewise graph cycles imports.dot --save-baseline cycles.txt
  treewise graph cycles imports.dot --baseline cycles.txt

Exit status 1 if there is a cycle or, with a baseline, a new one.")]
    Cycles(Checked),
    /// Whether layers and forbidden dependencies hold, with the shortest chain that breaks each
    #[command(after_help = "\
Examples:
  treewise graph check imports.json --layers app.ui,app.api,app.db
  madge --json src | treewise graph check --forbid core:plugins --baseline rules.txt

A name or glob covers itself and what lies under it. Exit status 1 if a rule is broken or, with a
baseline, broken by a new chain.")]
    Check {
        #[command(flatten)]
        rules: Rules,
        #[command(flatten)]
        checked: Checked,
    },
}

#[derive(clap::Args)]
#[group(required = true)]
pub struct Rules {
    /// Layers, highest first: none may reach a higher one. In `a,b|c,d`, b and c may not reach each
    /// other (can be repeated)
    #[arg(long, value_name = "A,B,...")]
    layers: Vec<String>,
    /// FROM may not reach TO (can be repeated)
    #[arg(long, value_name = "FROM:TO")]
    forbid: Vec<String>,
}

#[derive(clap::Args)]
pub struct Checked {
    /// Report only what this saved baseline lacks
    #[arg(long, value_name = "F")]
    baseline: Option<PathBuf>,
    /// Accept what is found today, and save it to this file
    #[arg(long, value_name = "F")]
    save_baseline: Option<PathBuf>,
    #[command(flatten)]
    explain: Explain,
    #[command(flatten)]
    scope: Scope,
}

impl Verb {
    pub fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Cycles(checked) => cycles(&checked, session),
            Self::Check { rules, checked } => check(&rules, &checked, session),
        }
    }
}

impl Rules {
    fn parse(&self, names: &Names, reverse: bool) -> treewise::Result<Vec<Rule>> {
        let layers = self.layers.iter().map(|text| Ok(Rule::layers(text.split(','))));
        let rules = layers.chain(self.forbid.iter().map(|text| Rule::forbid(text, names)));
        rules.map(|rule| if reverse { rule.map(Rule::reversed) } else { rule }).collect()
    }
}

impl Checked {
    fn read_baseline(&self, session: &Session) -> Result<Option<Baseline>> {
        let read = |path| input::parse(Some(path), graph::MAX_INPUT_BYTES, Baseline::parse);
        session.strictly(|| self.baseline.as_deref().map(read).transpose())
    }

    /// The exit status, after saving `today`'s baseline if that was asked for. Saving accepts all
    /// that was found, unless a baseline to check was given too.
    fn conclude(&self, is_clean: bool, today: impl FnOnce() -> Result<Baseline>) -> Result<Exit> {
        let passed = is_clean || self.baseline.is_none() && self.save_baseline.is_some();
        match &self.save_baseline {
            Some(path) if passed => {
                let today = today()?;
                if path.is_file() {
                    // `--save-baseline graph.dot` is an easy slip, and must not cost the graph.
                    let sources = input::sources().clone();
                    input::parse(Some(path), graph::MAX_INPUT_BYTES, |old| {
                        today.check_replaces(old)
                    })?;
                    *input::sources() = sources;
                }
                if let Some(checked) = &self.baseline {
                    input::sources().remove(checked);
                }
                output::save(path, today.to_string().as_bytes())?;
            }
            Some(path) => {
                output::note(format_args!("{} is not saved, as the check failed", path.display()))
            }
            None => {}
        }
        Ok(if passed { Exit::ANSWERED } else { Exit::PROVEN_NO })
    }

    fn write_culprits(
        &self,
        output: &mut Output,
        indent: &str,
        edges: &[[Node; 2]],
        alternatives: &[Vec<[Node; 2]>],
        names: &Names,
    ) -> io::Result<()> {
        for (culprit, others) in edges.iter().zip(alternatives).take(LISTED) {
            let others = others.iter().take(LISTED).map(|ends| ("    or", ends));
            for (lead, &ends) in [("remove", culprit)].into_iter().chain(others) {
                writeln!(output, "{indent}{lead}: {}", show::chain(&named(&ends, names)))?;
                self.scope.write_behind(output, &format!("{indent}          "), ends)?;
            }
        }
        if edges.len() > LISTED {
            writeln!(output, "{indent}remove:{}", more(edges.len()))?;
        }
        Ok(())
    }
}

fn more(count: usize) -> String {
    match count.saturating_sub(LISTED) {
        0 => String::new(),
        more => format!(" and {more} more (see --json)"),
    }
}

fn named<'a>(nodes: &[Node], names: &'a Names) -> Vec<&'a str> {
    nodes.iter().map(|&node| &names[node]).collect()
}

fn cycles(checked: &Checked, session: &Session) -> Result<Exit> {
    let (scope, baseline) = (&checked.scope, checked.read_baseline(session)?);
    let (NamedGraph { graph, names, .. }, found) =
        scope.solve(session, |file, control| match &baseline {
            Some(baseline) => baseline.new_cycles(&file.graph, &file.names, control),
            None => graph::cycles(&file.graph, control),
        })?;
    checked.explain.deliver_strictly(session, || match scope.members() {
        Some(_) => explain::package_cycles(&graph, &names, &found, &session.control()),
        None => explain::cycles(&graph, &names, &found),
    })?;
    let exit = checked.conclude(found.groups.is_empty(), || {
        // An export that failed must not empty the baseline.
        ensure!(graph.node_count() > 0, "there is no graph to save a baseline of");
        Ok(Baseline::of(&graph, &names))
    })?;
    let culprits = found
        .culprits
        .iter()
        .flat_map(|found| found.edges.iter().chain(found.alternatives.iter().flatten()).copied());
    let steps = culprits.chain(found.groups.iter().flat_map(|tangle| around(&tangle.cycle)));
    scope.answer(session, &found.clone().map(|node| &names[node]), steps, |output, _| {
        if found.groups.is_empty() {
            writeln!(output, "no {}cycles", if baseline.is_some() { "new " } else { "" })?;
        }
        if let Some(Culprits { edges, alternatives, optimal, .. }) = &found.culprits {
            checked.write_culprits(output, "", edges, alternatives, &names)?;
            if !optimal {
                writeln!(output, "  (it is not proven that these are the fewest)")?;
            }
        }
        found.groups.iter().try_for_each(|tangle| write_tangle(output, tangle, &names, scope))
    })?;
    Ok(exit)
}

fn write_tangle(
    output: &mut Output,
    tangle: &Tangle,
    names: &Names,
    scope: &Scope,
) -> io::Result<()> {
    let Tangle { nodes, cycle, new_edges, .. } = tangle;
    writeln!(output, "cycle: {}", show::cycle(&named(cycle, names)))?;
    scope.write_steps(output, around(cycle))?;
    match new_edges.len() {
        0 => {}
        1..=LISTED_NEW => {
            let edges = new_edges.iter().map(|ends| show::chain(&named(ends, names)));
            writeln!(output, "  new: {}", Vec::from_iter(edges).join(", "))?;
        }
        count => writeln!(output, "  new: {count} edges now lie on cycles (see --json)")?,
    }
    if nodes.len() > cycle.len() {
        let listed = show::row(&named(&nodes[..nodes.len().min(LISTED)], names));
        writeln!(output, "  in a group of {}: {listed}{}", nodes.len(), more(nodes.len()))?;
    }
    Ok(())
}

fn check(rules: &Rules, checked: &Checked, session: &Session) -> Result<Exit> {
    let (scope, baseline) = (&checked.scope, checked.read_baseline(session)?);
    let (NamedGraph { graph, names, .. }, (found, rules)) =
        scope.solve(session, |NamedGraph { graph, names, .. }, control| {
            let rules = rules.parse(names, scope.source.reverse)?;
            let found = match &baseline {
                Some(baseline) => baseline.new_violations(graph, names, &rules, control),
                None => graph::check(graph, names, &rules, control),
            };
            Ok((found?, rules))
        })?;
    checked.explain.deliver_strictly(session, || explain::check(&graph, &names, &found))?;
    let exit = checked.conclude(found.broken.is_empty(), || {
        Ok(Baseline::of_rules(&graph, &names, &rules, &session.control())?)
    })?;
    let steps = found.broken.iter().flat_map(|broken| {
        broken
            .culprits
            .iter()
            .chain(broken.alternatives.iter().flatten())
            .copied()
            .chain(along(&broken.chain))
    });
    scope.answer(session, &found.clone().map(|node| &names[node]), steps, |output, _| {
        if found.broken.is_empty() {
            writeln!(output, "no {}broken rules", if baseline.is_some() { "newly " } else { "" })?;
        }
        found.broken.iter().try_for_each(
            |Violation { from, to, chain, direct, culprits, alternatives, .. }| {
                writeln!(output, "broken: {} must not reach {}", show::name(from), show::name(to))?;
                checked.write_culprits(output, "  ", culprits, alternatives, &names)?;
                writeln!(output, "  chain: {}", show::chain(&named(chain, &names)))?;
                scope.write_steps(output, along(chain))?;
                if direct.len() > 1 && culprits.is_empty() {
                    writeln!(output, "  {} direct edges:", direct.len())?;
                    let direct = direct.iter().map(|ends| ends.map(|node| &names[node]));
                    show::edge_lines(output, "    ", &Vec::from_iter(direct), LISTED_NEW)?;
                }
                Ok(())
            },
        )
    })?;
    Ok(exit)
}
