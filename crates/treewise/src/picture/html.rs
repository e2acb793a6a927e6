//! The page that plays the steps. Steps share most of their SVG elements, so each element is
//! stored once and a frame lists its elements by number. The script only clones them.

use std::collections::HashMap;

use super::style::escape;
use super::{Explanation, svg};

pub fn page(explanation: &Explanation) -> String {
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{}</title>
</head>
<body class="treewise-page">
{}</body>
</html>
"#,
        escape(&explanation.title),
        player(explanation)
    )
}

fn each(lines: impl IntoIterator<Item = impl AsRef<str>>, tag: &str) -> String {
    lines.into_iter().map(|line| format!("<{tag}>{}</{tag}>\n", escape(line.as_ref()))).collect()
}

pub fn player(explanation: &Explanation) -> String {
    let (steps, closing) = svg::sheets(explanation);
    let (mut numbers, mut elements) = (HashMap::new(), String::new());
    let mut frames = vec![];
    for sheet in steps.iter().chain([&closing]) {
        let mut groups = vec![];
        for (at, group) in &sheet.groups {
            let members = group.iter().map(|element| {
                let next = numbers.len();
                *numbers.entry(element).or_insert_with(|| {
                    elements += element;
                    next
                })
            });
            groups.push((at.to_string(), members.collect::<Vec<_>>()));
        }
        let size = sheet.outer_size();
        frames.push(serde_json::json!({"width": size.x, "height": size.y, "groups": groups}));
    }
    format!(
        r#"<div class="treewise-player" tabindex="0" data-frames='{frames}'>
<style>
{style}</style>
<h2>{title}</h2>
<nav hidden>
<button name="back" title="Previous step (left arrow)">Back</button>
<button name="play" title="Play or pause (space)">Play</button>
<button name="next" title="Next step (right arrow)">Next</button>
<input type="range" min="0" max="{last}" value="0" aria-label="Step">
<output></output>
</nav>
<p class="treewise-caption" aria-live="polite" hidden></p>
<figure>{still}</figure>
<section>
{summary}</section>
<aside>
{notes}</aside>
<ol hidden>
{captions}</ol>
<template><svg>{elements}</svg></template>
<script>
{script}</script>
</div>
"#,
        frames = serde_json::Value::from(frames),
        style = include_str!("player.css"),
        title = escape(&explanation.title),
        last = steps.len(),
        still = closing.document(&explanation.title),
        summary = each(&explanation.summary, "p"),
        notes = each(explanation.notes_on_steps(), "p"),
        captions = each(explanation.steps.iter().map(|step| &step.caption), "li"),
        script = include_str!("player.js"),
    )
}
