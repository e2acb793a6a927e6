//! How marks look, in every format.

use super::Mark;

// Colours are written in their light form; `DARK` says what each becomes on a dark page. The hues
// follow Okabe and Ito's palette for colour-blind readers.
pub const PAPER: &str = "#ffffff";
pub const INK: &str = "#1f2328";
pub const MUTED: &str = "#59636e";
pub const FAINT: &str = "#a5aeb8";
pub const SHADE: &str = "#e4e8ed";
const GREY: &str = "#c6ced7";
const YELLOW: [&str; 2] = ["#fff7c7", "#857000"];
const ORANGE: [&str; 2] = ["#ffd599", "#c96f00"];
const BLUE: [&str; 2] = ["#cde6fb", "#0067b1"];
const RED: [&str; 2] = ["#fde9e7", "#c0283c"];

/// Fills that tell the pieces of a sketch apart.
pub const TINTS: [&str; 12] = [
    "#a9d3f5", "#fbd08a", "#a5dfc3", "#f3b5d0", "#cfc3f2", "#f5ea93", "#f7b59e", "#9fe0e3",
    "#cfe39b", "#dcc3a7", "#b3bdf0", "#e7b6ee",
];

pub const DARK: [(&str, &str); 26] = [
    (PAPER, "#14181f"),
    (INK, "#e9eef4"),
    (MUTED, "#a9b3bf"),
    (FAINT, "#5f6a78"),
    (SHADE, "#29313c"),
    (GREY, "#434e5c"),
    (YELLOW[0], "#3f3910"),
    (YELLOW[1], "#e3cf4a"),
    (ORANGE[0], "#663f00"),
    (ORANGE[1], "#ffb340"),
    (BLUE[0], "#123c5e"),
    (BLUE[1], "#62baff"),
    (RED[0], "#451d22"),
    (RED[1], "#ff8591"),
    (TINTS[0], "#1f5680"),
    (TINTS[1], "#7a5310"),
    (TINTS[2], "#1c6346"),
    (TINTS[3], "#7d2f52"),
    (TINTS[4], "#4c3d87"),
    (TINTS[5], "#666010"),
    (TINTS[6], "#853c22"),
    (TINTS[7], "#14636a"),
    (TINTS[8], "#48611a"),
    (TINTS[9], "#614830"),
    (TINTS[10], "#343f8f"),
    (TINTS[11], "#6b3375"),
];

pub struct Style {
    pub fill: &'static str,
    pub line: &'static str,
    pub text: &'static str,
    /// The width of a node's outline, and of an edge.
    pub widths: (f64, f64),
    /// An SVG dash pattern, or nothing.
    pub dashes: &'static str,
    /// What stands before and after it in text.
    pub signs: [char; 2],
    /// Its ANSI colour, or nothing.
    pub ansi: &'static str,
}

impl Mark {
    pub(super) fn style(self) -> Style {
        let ([fill, line], widths, dashes, signs, ansi) = match self {
            Self::Plain | Self::Hidden => ([PAPER, MUTED], (1.3, 1.3), "", [' ', ' '], ""),
            Self::Unvisited => ([PAPER, FAINT], (1.3, 1.3), "2 3", ['(', ')'], "2"),
            Self::Waiting => (YELLOW, (1.7, 2.0), "6 3", ['{', '}'], "35"),
            Self::Active => (ORANGE, (3.2, 3.6), "", ['>', '<'], "1;33"),
            Self::Done => ([GREY, INK], (1.5, 2.3), "", ['[', ']'], "1"),
            Self::Chosen => (BLUE, (1.5, 2.4), "", ['*', '*'], "1;36"),
            Self::Rejected => (RED, (1.5, 1.8), "4 3", ['!', '!'], "31"),
        };
        let text = if self == Self::Unvisited { MUTED } else { INK };
        Style { fill, line, text, widths, dashes, signs, ansi }
    }
}

/// `text` as the content of an XML or HTML element.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
