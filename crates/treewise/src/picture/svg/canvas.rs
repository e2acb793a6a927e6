//! SVG elements, each complete in itself, so that the player can share them between steps.

use std::fmt::{self, Display};

use unicode_width::UnicodeWidthChar;

use crate::picture::layout::{Curve, Point, Rect, point};
use crate::picture::style::{INK, MUTED, PAPER, escape};
use crate::picture::{Align, Mark};

/// A coordinate, written to a tenth of a pixel.
pub struct Px(pub f64);

impl Display for Px {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // Printing it as a float would take longer than all the rest of a small picture.
        let (tenths, mut digits) = ((self.0 * 10.0).round() as i64, itoa::Buffer::new());
        let (whole, tenth) = (tenths.unsigned_abs() / 10, (tenths.unsigned_abs() % 10) as usize);
        formatter.write_str(if tenths < 0 { "-" } else { "" })?;
        formatter.write_str(digits.format(whole))?;
        formatter.write_str(["", ".1", ".2", ".3", ".4", ".5", ".6", ".7", ".8", ".9"][tenth])
    }
}

impl Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", Px(self.x), Px(self.y))
    }
}

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
    pub colour: &'static str,
}

pub const BODY: Font = Font { size: 14.0, bold: false, colour: INK };
pub const SMALL: Font = Font { size: 12.0, bold: false, colour: MUTED };
pub const HEADING: Font = Font { size: 13.0, bold: true, colour: MUTED };

impl Font {
    pub fn in_colour(self, colour: &'static str) -> Self {
        Self { colour, ..self }
    }

    /// A little more than `text` takes in Helvetica or Arial, since the reader's font is unknown.
    pub fn width(self, text: &str) -> f64 {
        let ems = |c: char| match c {
            'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '|' | '!' | '\'' | ' ' => 0.3,
            'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '{' | '}' | '-' | '/' | '\\' => 0.36,
            'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' | '—' | '←'..='⇿' => 1.0,
            'A'..='Z' | '&' | '<' | '>' | '=' | '+' | '#' => 0.76,
            ' '..='~' => 0.59,
            _ => [0.0, 0.76, 1.1][c.width().unwrap_or(0).min(2)],
        };
        text.chars().map(ems).sum::<f64>() * self.size * if self.bold { 1.08 } else { 1.0 }
    }
}

#[derive(Default)]
pub struct Canvas {
    pub elements: Vec<String>,
    /// What the elements cover.
    pub bounds: Rect,
}

fn stroke(colour: &str, width: f64, dashes: &str) -> String {
    let dashes =
        if dashes.is_empty() { String::new() } else { format!(r#" stroke-dasharray="{dashes}""#) };
    format!(r#" stroke="{colour}" stroke-width="{}"{dashes}"#, Px(width))
}

impl Canvas {
    /// An empty canvas that reaches from the origin to `size`.
    pub fn new(size: Point) -> Self {
        Self { elements: vec![], bounds: Rect::from_corner(Point::default(), size) }
    }

    /// One line of text, with its middle at the height of `at`.
    pub fn text(&mut self, at: Point, align: Align, font: Font, text: &str) {
        if text.is_empty() {
            return;
        }
        let anchor = ["", r#" text-anchor="middle""#, r#" text-anchor="end""#][align as usize];
        let weight = if font.bold { r#" font-weight="bold""# } else { "" };
        let spaces = text.starts_with(' ') || text.ends_with(' ') || text.contains("  ");
        let spaces = if spaces { r#" xml:space="preserve""# } else { "" };
        let (x, y, text) = (Px(at.x), Px(at.y + font.size * 0.35), escape(text));
        let (size, colour) = (Px(font.size), font.colour);
        self.elements.push(format!(
            r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}"{anchor}{weight}{spaces}>{text}</text>"#
        ));
    }

    fn rect_with(&mut self, rect: Rect, radius: f64, fill: &str, stroke: &str) {
        let [x, y, width, height] =
            [rect.start().x, rect.start().y, rect.size.x, rect.size.y].map(Px);
        let radius = if radius > 0.0 { format!(r#" rx="{}""#, Px(radius)) } else { String::new() };
        self.elements.push(format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}"{radius} fill="{fill}"{stroke}/>"#
        ));
    }

    pub fn fill(&mut self, rect: Rect, radius: f64, colour: &str) {
        self.rect_with(rect, radius, colour, "");
    }

    pub fn frame(&mut self, rect: Rect, radius: f64, colour: &str) {
        self.rect_with(rect, radius, "none", &stroke(colour, 1.0, ""));
    }

    /// A box in the style of `mark`.
    pub fn marked_box(&mut self, rect: Rect, radius: f64, mark: Mark) {
        self.filled_box(rect, radius, mark, mark.style().fill);
    }

    /// A box with the outline of `mark`.
    pub fn filled_box(&mut self, rect: Rect, radius: f64, mark: Mark, fill: &str) {
        let style = mark.style();
        self.rect_with(rect, radius, fill, &stroke(style.line, style.widths.0, style.dashes));
        if mark == Mark::Chosen && rect.size.x.min(rect.size.y) > 8.0 {
            self.frame(rect.grown(-2.6), radius - 2.6, style.line);
        } else if mark == Mark::Rejected {
            let corner = point(rect.end().x, rect.start().y) + point(-radius, radius) * 0.25;
            self.cross(corner, 3.2);
        }
    }

    pub fn cross(&mut self, at: Point, arm: f64) {
        let (down, up) = (point(arm, arm), point(arm, -arm));
        let path = format!("M{}L{}M{}L{}", at - down, at + down, at - up, at + up);
        self.line(&path, PAPER, 4.5, "");
        self.line(&path, Mark::Rejected.style().line, 2.0, "");
    }

    pub fn line(&mut self, path: &str, colour: &str, width: f64, dashes: &str) {
        let stroke = stroke(colour, width, dashes);
        self.elements.push(format!(r#"<path d="{path}" fill="none"{stroke}/>"#));
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Point>, colour: &str) {
        let corners: Vec<_> = corners.into_iter().map(|corner| corner.to_string()).collect();
        self.elements.push(format!(r#"<path d="M{}Z" fill="{colour}"/>"#, corners.join(" ")));
    }

    /// An edge in the style of `mark`, with or without an arrowhead at its end.
    pub fn edge(&mut self, curve: &Curve, mark: Mark, arrow: bool) {
        let style = mark.style();
        let mut points = curve.0.clone();
        let last = points.len() - 1;
        let (tip, length) = (points[last], 7.0 + 1.6 * style.widths.1);
        let behind = curve.samples().rfind(|&sample| (sample - tip).length() >= length);
        let back = (behind.unwrap_or(points[0]) - tip).unit();
        if arrow {
            // The line stops inside the head, so that it does not blunt the tip.
            points[last] = tip + back * (length - 1.0);
            points[last - 1] = points[last - 1] + back * (length * 0.6);
        }
        let rest: Vec<_> = points[1..].iter().map(Point::to_string).collect();
        let path = format!("M{}C{}", points[0], rest.join(" "));
        if mark == Mark::Chosen {
            self.line(&path, style.fill, 8.5, "");
        }
        self.line(&path, style.line, style.widths.1, style.dashes);
        if arrow {
            self.arrowhead(tip, back, length, style.line);
        }
    }

    /// `back` is the unit direction from its tip to its base.
    pub fn arrowhead(&mut self, tip: Point, back: Point, length: f64, colour: &str) {
        let (base, wing) = (tip + back * length, back.normal() * (length * 0.42));
        self.polygon([tip, base + wing, base - wing], colour);
    }
}
