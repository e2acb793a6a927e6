//! The verbs of `treewise graph`.

use std::path::Path;

use treewise::graph::{
    self, NamedGraph, Node, ReadOptions, Weights, cut, explain, postman, streets,
};
use treewise::picture::Explanation;

use crate::form::{At, Facts, Failure, Form, Result};

/// How many names are offered for a start or goal.
const SUGGESTED: usize = 500;

pub fn explain(verb: &str, form: &Form, facts: &mut Facts) -> Result<Explanation> {
    let control = &form.control();
    let options = options(verb, form)?;
    if verb == "postman" {
        return route(form, &options, facts);
    }
    let file = graph::read(form.text("graph").as_bytes(), &options, control).at("graph")?;
    let NamedGraph { graph, names, first, .. } = &file;
    facts.names.extend(names.iter().take(SUGGESTED).map(String::from));
    facts.reading = file.summary();
    let node = |field| form.given(field).map(|name| names.find(name)).transpose().at(field);
    let end =
        |field| -> Result<Node> { node(field)?.ok_or_else(|| Failure::new(field, "name a node")) };
    match verb {
        "dfs" => explain::dfs(graph, names, node("from")?),
        "bfs" => explain::bfs(graph, names, node("from")?),
        "order" => explain::order(graph, names, *first, None, control),
        "layers" => explain::layers(graph, names, *first, control),
        "cycles" => explain::cycles(graph, names, &graph::cycles(graph, control)?),
        "cut" => explain::cut(graph, names, &cut::cheapest(graph, control)?),
        "reduce" => {
            explain::reduce(graph, names, &graph::reduce(graph, control).at("graph")?, control)
        }
        "critical" => explain::critical(graph, names, *first, file.durations.as_deref(), control),
        "path" => explain::path(graph, names, end("from")?, end("to")?, control),
        "euler" => explain::euler(graph, names, node("from")?, control),
        _ => return Err(form.unknown_verb()),
    }
    .at("graph")
}

fn route(form: &Form, reading: &ReadOptions, facts: &mut Facts) -> Result<Explanation> {
    let control = &form.control();
    let streets = streets::read(form.text("graph").as_bytes(), reading, control).at("graph")?;
    facts.names.extend(streets.names.iter().take(SUGGESTED).map(String::from));
    facts.reading = streets.summary();
    let options = postman::Options {
        start: form.given("from").map(|place| streets.find(place)).transpose().at("from")?,
        reachable: form.is_on("reachable"),
        ..postman::Options::default()
    };
    let found = postman::route(&streets.network(), &options, control).at("graph")?;
    Ok(explain::route(&streets, &options, &found, control)?)
}

fn options(verb: &str, form: &Form) -> Result<ReadOptions> {
    let uses_weights = matches!(verb, "path" | "cut" | "postman" | "critical");
    let columns = form.given("columns").map(|text| {
        let names: Vec<_> = text.split(',').map(|name| name.trim().to_owned()).collect();
        names.try_into().map_err(|_| Failure::new("columns", "give two, separated by a comma"))
    });
    let options = ReadOptions {
        format: form.parsed("format")?,
        skip: form.number("skip")?.unwrap_or(0),
        undirected: form.is_on("undirected"),
        weights: match form.given("weight") {
            _ if !uses_weights || form.is_on("unweighted") => Weights::Ignored,
            Some(name) => Weights::Named(name.into()),
            None => Weights::Usual,
        },
        drop: form.list("drop")?,
        columns: columns.transpose()?,
        dot_names: form.parsed("names")?.unwrap_or_default(),
        dev_dependencies: form.is_on("dev"),
        durations: verb == "critical",
    };
    Ok(options.for_file(Path::new(form.text("file"))))
}
