//! SVG: arranges the panels of a scene, and sets title, legend and summary around them.

mod board;
mod canvas;
mod drawer;
mod figures;
mod graph;
mod sketch;

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use super::layout::{Curve, Point, Rect, point};
use super::legend::Key;
use super::style::{DARK, INK, MUTED, PAPER, escape};
use super::{Align, Explanation, Figure, Mark, Panel, Scene};
use canvas::{BODY, Canvas, Font, HEADING, Px};
pub use {drawer::Drawer, figures::column_edges, graph::Placed, graph::Placements};

/// Panels wrap at this width, unless one is wider.
const PAGE_WIDTH: f64 = 1000.0;
const GAP: Point = point(30.0, 20.0);
const MARGIN: f64 = 18.0;
const TITLE: Font = Font { size: 17.0, bold: true, colour: INK };
const NOTE: Font = Font { size: 12.5, bold: false, colour: MUTED };

/// About the pixels that `text` takes as a label, for laying out a [`Sketch`](super::Sketch).
pub fn text_width(text: &str) -> f64 {
    BODY.width(text)
}

/// A sample of a legend's mark, 22 pixels square.
pub fn swatch(key: &Key) -> Canvas {
    let (mut canvas, middle) = (Canvas::default(), point(11.0, 11.0));
    if key.only_on_edges {
        canvas.edge(&Curve::line(point(0.0, 11.0), point(22.0, 11.0)), key.mark, false);
        if key.mark == Mark::Rejected {
            canvas.cross(middle, 3.2);
        }
    } else {
        canvas.marked_box(Rect::at(middle, point(20.0, 14.0)), 5.0, key.mark);
    }
    canvas
}

/// Groups of elements, each with how far it is moved.
#[derive(Default)]
struct Sheet {
    groups: Vec<(Point, Vec<String>)>,
    size: Point,
}

impl Sheet {
    fn put(&mut self, corner: Point, canvas: Canvas) {
        self.size = self.size.max(corner + canvas.bounds.size);
        self.groups.push((corner - canvas.bounds.start(), canvas.elements));
    }

    /// Adds `other` underneath, `gap` away.
    fn append(&mut self, gap: f64, other: Self) {
        if other.size.y > 0.0 {
            let corner = point(0.0, self.size.y + if self.size.y > 0.0 { gap } else { 0.0 });
            self.size = self.size.max(corner + other.size);
            self.groups.extend(other.groups.into_iter().map(|(at, group)| (at + corner, group)));
        }
    }

    fn paragraphs<'a>(texts: impl IntoIterator<Item = &'a String>, font: Font, width: f64) -> Self {
        let (mut canvas, mut size) = (Canvas::default(), Point::default());
        for line in texts.into_iter().flat_map(|text| wrap(text, font, width)) {
            canvas.text(point(0.0, size.y + font.size * 0.725), Align::Left, font, &line);
            size = point(size.x.max(font.width(&line)), size.y + font.size * 1.45);
        }
        let group = (size.y > 0.0).then_some((Point::default(), canvas.elements));
        Self { groups: Vec::from_iter(group), size }
    }

    fn legend(entries: &[Key], width: f64) -> Self {
        let (mut sheet, mut corner) = (Self::default(), Point::default());
        for key @ &Key { meaning, .. } in entries {
            let size = point(28.0 + NOTE.width(meaning), 22.0);
            if corner.x > 0.0 && corner.x + size.x > width {
                corner = point(0.0, corner.y + size.y);
            }
            let mut canvas = Canvas { elements: swatch(key).elements, ..Canvas::new(size) };
            canvas.text(point(28.0, 11.0), Align::Left, NOTE, meaning);
            sheet.put(corner, canvas);
            corner.x += size.x + 16.0;
        }
        sheet
    }

    /// The width to which text beside this sheet is wrapped.
    fn text_width(&self) -> f64 {
        self.size.x.clamp(560.0, PAGE_WIDTH)
    }

    /// Its size with the margin, in whole pixels.
    fn outer_size(&self) -> Point {
        point((self.size.x + 2.0 * MARGIN).ceil(), (self.size.y + 2.0 * MARGIN).ceil())
    }

    /// A whole SVG document. It brings its own background, so it is legible on any page.
    fn document(&self, title: &str) -> String {
        let (width, height) = (Px(self.outer_size().x), Px(self.outer_size().y));
        let rule = |(light, dark)| {
            format!(
                r#".treewise [fill="{light}"]{{fill:{dark}}}.treewise [stroke="{light}"]{{stroke:{dark}}}"#
            )
        };
        let is_used = |&(light, _): &(&str, _)| {
            light == PAPER || self.groups.iter().flat_map(|g| &g.1).any(|e| e.contains(light))
        };
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="treewise" role="img" width="{width}" height="{height}" viewBox="-{MARGIN} -{MARGIN} {width} {height}" font-family="Helvetica,Arial,'Liberation Sans',sans-serif">
<title>{}</title>
<style>@media (prefers-color-scheme:dark){{{}}}</style>
<rect x="-{MARGIN}" y="-{MARGIN}" width="100%" height="100%" rx="8" fill="{PAPER}"/>
"#,
            escape(title),
            DARK.into_iter().filter(is_used).map(rule).collect::<String>()
        );
        for (at, elements) in &self.groups {
            svg += &format!("<g transform=\"translate({at})\">\n{}\n</g>\n", elements.join("\n"));
        }
        svg + "</svg>\n"
    }
}

/// `text` in lines as wide as a page.
pub fn wrapped(text: &str) -> Vec<String> {
    wrap(text, BODY, PAGE_WIDTH)
}

/// Breaks `text` at spaces, and anywhere in a word that is longer than a line.
fn wrap(text: &str, font: Font, width: f64) -> Vec<String> {
    let (mut lines, mut line, mut used) = (vec![], String::new(), 0.0);
    for word in text.split_inclusive(' ') {
        let is_overlong = font.width(word) > width;
        for piece in word.split_inclusive(|_| is_overlong) {
            if used > 0.0 && used + font.width(piece.trim_end()) > width {
                lines.push(std::mem::take(&mut line).trim_end().to_owned());
                used = 0.0;
            }
            line += piece;
            used += font.width(piece);
        }
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

fn draw_panel(panel: &Panel, placements: &Placements) -> Sheet {
    let canvas = match &panel.figure {
        Figure::Graph(graph) => Drawer::graph(graph, placements.of(&panel.figure)).draw_all(),
        Figure::Board(board) => Drawer::board(board).draw_all(),
        Figure::Sketch(sketch) => Drawer::Sketch(sketch).draw_all(),
        Figure::Table(table) => figures::table(table),
        Figure::Sequence(items) => figures::sequence(items),
        Figure::Bars(bars) => figures::bars(bars),
    };
    let mut sheet = Sheet::paragraphs([&panel.title], HEADING, f64::INFINITY);
    sheet.put(point(0.0, sheet.size.y * 1.25), canvas);
    sheet
}

/// The corner of each panel: in rows, where a short panel goes under the one before it if both
/// fit beside a taller one.
fn arrange(panels: &[Panel], sizes: &[Point]) -> Vec<Point> {
    let width = sizes.iter().map(|size| size.x).fold(PAGE_WIDTH, f64::max);
    let mut corners: Vec<Point> = vec![];
    let (mut top, mut end) = (0.0, GAP * -1.0);
    for (index, (panel, size)) in panels.iter().zip(sizes).enumerate() {
        let under = corners.last().map(|&last| last + point(0.0, sizes[index - 1].y + GAP.y));
        let fits = |corner: &Point| !panel.starts_row && corner.x + size.x <= width;
        let corner = under
            .filter(|under| fits(under) && under.y + size.y <= end.y + GAP.y)
            .or(Some(point(end.x + GAP.x, top)).filter(fits))
            .unwrap_or_else(|| {
                (top, end.x) = (end.y + GAP.y, 0.0);
                point(0.0, top)
            });
        end = end.max(corner + *size);
        corners.push(corner);
    }
    corners
}

/// Draws `scenes`. Those with the same kinds of figures get the same arrangement, so that nothing
/// jumps from step to step.
fn draw_scenes(scenes: &[Scene], placements: &Placements) -> Vec<Sheet> {
    let kinds = |scene: &Scene| -> Vec<Discriminant<Figure>> {
        scene.panels.iter().map(|panel| discriminant(&panel.figure)).collect()
    };
    let mut slots: HashMap<_, Vec<Point>> = HashMap::new();
    let mut drawn = vec![];
    for scene in scenes {
        let panels: Vec<_> =
            scene.panels.iter().map(|panel| draw_panel(panel, placements)).collect();
        let sizes = slots.entry(kinds(scene)).or_insert(vec![Point::default(); panels.len()]);
        sizes.iter_mut().zip(&panels).for_each(|(size, panel)| *size = size.max(panel.size));
        drawn.push(panels);
    }
    let compose = |(scene, panels): (&Scene, Vec<Sheet>)| {
        let (mut sheet, sizes) = (Sheet::default(), &slots[&kinds(scene)]);
        for ((corner, panel), &size) in
            arrange(&scene.panels, sizes).into_iter().zip(panels).zip(sizes)
        {
            sheet.size = sheet.size.max(corner + size);
            sheet.groups.extend(panel.groups.into_iter().map(|(at, group)| (at + corner, group)));
        }
        sheet
    };
    scenes.iter().zip(drawn).map(compose).collect()
}

/// A document of `picture` between the title and the legend, and then paragraphs in their fonts.
fn titled(title: &String, mut picture: Sheet, keys: &[Key], below: &[(&[String], Font)]) -> String {
    let width = picture.text_width();
    picture.append(14.0, Sheet::legend(keys, width));
    let mut sheet = Sheet::paragraphs([title], TITLE, width);
    sheet.append(12.0, picture);
    for &(lines, font) in below {
        sheet.append(12.0, Sheet::paragraphs(lines, font, width));
    }
    sheet.document(title)
}

pub fn still(explanation: &Explanation) -> String {
    let scene = explanation.closing_scene();
    let keys = explanation.legend_of(&scene);
    let picture =
        draw_scenes(std::slice::from_ref(&scene), &Placements::of_scene(&scene)).remove(0);
    let Explanation { title, summary, answer, notes, .. } = explanation;
    titled(title, picture, &keys, &[(summary, BODY), (answer, BODY), (notes, NOTE)])
}

pub fn slides(explanation: &Explanation) -> Vec<String> {
    let scenes: Vec<_> = explanation.scenes().collect();
    let sheets = draw_scenes(&scenes, &Placements::of_steps(explanation));
    let keys = explanation.whole_legend();
    let slide = |((sheet, step), number): ((Sheet, &super::Step), usize)| {
        let caption = [format!("{number}. {}", step.caption)];
        titled(&explanation.title, sheet, &keys, &[(&caption, BODY)])
    };
    sheets.into_iter().zip(&explanation.steps).zip(1..).map(slide).collect()
}
