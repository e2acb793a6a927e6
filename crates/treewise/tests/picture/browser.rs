//! The player and the SVG in headless Chromium. Each test adds a script to a page, which acts as
//! a reader would and writes down what it sees.

#![cfg(target_os = "linux")]

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::samples::{MARKUP, everything};

/// What the body of the async function `script` returns, run once `page` has loaded.
fn observe(page: &str, script: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    let probe = format!(
        r#"<script>onload = async () => {{
            const seen = await (async () => {{ {script} }})().catch(String);
            document.documentElement.textContent = encodeURIComponent(JSON.stringify(seen));
        }}</script>"#
    );
    std::fs::write(&path, format!("{page}{probe}")).unwrap();
    let is_root = path.metadata().unwrap().uid() == 0;
    let run = |program: &str| {
        Command::new(program)
            .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"])
            .args([
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
            ])
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
            .args(["--virtual-time-budget=20000", "--dump-dom"])
            .arg(&path)
            .output()
            .ok()
    };
    let output = ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(run);
    let output = output.expect("this test needs Chromium on PATH");
    let dom = String::from_utf8_lossy(&output.stdout);
    let encoded = dom.trim().strip_suffix("</html>").and_then(|dom| dom.rsplit('>').next());
    let mut parts = encoded.unwrap_or_else(|| panic!("{output:?}")).split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    serde_json::from_slice(&bytes).unwrap_or_else(|_| panic!("{dom}"))
}

#[test]
fn the_page_steps_by_buttons_keys_slider_and_play() {
    let script = r#"
        const find = (selector) => document.querySelector(selector);
        const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        const wait = (ms) => new Promise((done) => setTimeout(done, ms));
        const seen = [];
        const look = () => seen.push([
            find(".tw-place").textContent,
            find(".tw-caption").textContent,
            find("figure").textContent.match(/step \d/g).join(),
            find("[name=play]").title.split(" ")[0],
        ].join("|"));
        look();
        find("[name=next]").click(); look();
        find("[name=back]").click(); find("[name=back]").click(); look();
        press("End"); press("ArrowRight"); look();
        press("ArrowLeft"); look();
        find("input").value = 0; find("input").dispatchEvent(new Event("input")); look();
        find("[name=next]").focus(); press(" "); await wait(500); look();
        press(" "); await wait(3000); look();
        press(" "); await wait(5000); look();
        return [seen, performance.getEntriesByType("resource").length];"#;
    let first = "Step 1 of 3|Go 0|step 0|Play";
    let second = "Step 2 of 3|Go 1|step 1|Play";
    let third = "Step 3 of 3|Go 2|step 2|Play";
    let result = "Result|Go|step 2|Play";
    let playing = "Step 2 of 3|Go 1|step 1|Pause";
    let seen = [first, second, first, result, third, first, playing, second, result];
    assert_eq!(observe(&everything("Go").html(), script), json!([seen, 0]));
}

#[test]
fn players_and_pictures_share_a_page_and_keep_names_as_text() {
    let explanation = everything(MARKUP);
    let (player, svg) = (explanation.html_fragment(), explanation.svg());
    let page = format!("<!DOCTYPE html><meta charset=utf-8>{player}{player}<main>{svg}</main>");
    let script = r#"
        const players = [...document.querySelectorAll(".treewise-player")];
        players[1].dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
        const svg = document.querySelector("main svg");
        const [frame, texts] = [svg.getBoundingClientRect(), [...svg.querySelectorAll("text")]];
        const boxes = texts.map((text) => text.getBoundingClientRect());
        const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
        return {
            captions: players.map((player) => player.querySelector(".tw-caption").textContent),
            title: texts[0].textContent,
            foreign: document.querySelectorAll("b, [id], [a]").length,
            clipped: boxes.filter((b) => b.left < frame.left || b.right > frame.right || b.bottom > frame.bottom).length,
            overlapping: texts.filter((_, a) => boxes.some((b) => boxes[a] !== b && meet(boxes[a], b))).map((text) => text.outerHTML),
        };"#;
    let captions = [format!("{MARKUP} 0"), format!("{MARKUP} 1")];
    let expected = json!({"captions": captions, "title": MARKUP, "foreign": 0, "clipped": 0, "overlapping": []});
    assert_eq!(observe(&page, script), expected);
}
