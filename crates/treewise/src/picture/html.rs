//! The page that plays the steps: a [film](super::film) and the player.

use super::style::{DARK, escape};
use super::{Explanation, film, svg};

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

/// The style rules that give each colour of a drawing in the player its dark form.
pub fn colour_rules() -> String {
    let rules = DARK.iter().flat_map(|(light, dark)| {
        ["fill", "stroke"].map(|paint| {
            format!(
                ".treewise-player [{paint}=\"{light}\"]{{{paint}:light-dark({light},{dark})}}\n"
            )
        })
    });
    rules.collect()
}

/// Holds the still picture until the script replaces it.
pub fn player(explanation: &Explanation) -> String {
    // Without a `<`, it is no markup even where a notebook strips the script's tags.
    let film = film::json(explanation).replace('<', r"\u003c");
    format!(
        r#"<div class="treewise-embedded">
<style>
{style}</style>
<div class="treewise-still">{still}</div>
<script type="application/json">{film}</script>
<script>
{{
{script}
embedPlayers();
}}
</script>
</div>
"#,
        style = include_str!("player.css").to_owned() + &colour_rules(),
        still = svg::still(explanation),
        script = include_str!("player.js").replace("\nexport ", "\n"),
    )
}
