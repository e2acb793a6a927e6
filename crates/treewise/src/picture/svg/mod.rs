//! SVG: arranges the panels of a scene, and sets title, legend and summary around them.

mod canvas;
mod figures;
mod graph;

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use super::layout::{Curve, Point, Rect, point};
use super::style::{DARK, INK, MUTED, PAPER, escape};
use super::{Explanation, Figure, Key, Mark, Panel, Scene};
use canvas::{Align, BODY, Canvas, Font, HEADING, Px};
use graph::Placements;

/// Panels wrap at this width, unless one is wider.
const PAGE_WIDTH: f64 = 1000.0;
const GAP: Point = point(30.0, 20.0);
const MARGIN: f64 = 18.0;
const TITLE: Font = Font { size: 17.0, bold: true, colour: INK };
const NOTE: Font = Font { size: 12.5, bold: false, colour: MUTED };

/// Groups of elements, each with how far it is moved.
#[derive(Default)]
pub struct Sheet {
    pub groups: Vec<(Point, Vec<String>)>,
    pub size: Point,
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
        let mut sheet = Self::default();
        for line in texts.into_iter().flat_map(|text| wrap(text, font, width)) {
            let mut canvas = Canvas::new(point(font.width(&line), font.size * 1.45));
            canvas.text(point(0.0, canvas.bounds.centre.y), Align::Left, font, &line);
            sheet.put(point(0.0, sheet.size.y), canvas);
        }
        sheet
    }

    fn legend(entries: &[Key], width: f64) -> Self {
        let (mut sheet, mut corner) = (Self::default(), Point::default());
        for &Key { mark, meaning, only_on_edges } in entries {
            let size = point(28.0 + NOTE.width(meaning), 22.0);
            if corner.x > 0.0 && corner.x + size.x > width {
                corner = point(0.0, corner.y + size.y);
            }
            let mut canvas = Canvas::new(size);
            let swatch = Rect::at(point(11.0, 11.0), point(20.0, 14.0));
            if only_on_edges {
                canvas.edge(&Curve::line(point(0.0, 11.0), point(22.0, 11.0)), mark, false);
                if mark == Mark::Rejected {
                    canvas.cross(swatch.centre, 3.2);
                }
            } else {
                canvas.marked_box(swatch, 5.0, mark);
            }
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
    pub fn outer_size(&self) -> Point {
        point((self.size.x + 2.0 * MARGIN).ceil(), (self.size.y + 2.0 * MARGIN).ceil())
    }

    /// A whole SVG document. It brings its own background, so it is legible on any page.
    pub fn document(&self, title: &str) -> String {
        let (width, height) = (Px(self.outer_size().x), Px(self.outer_size().y));
        let rule = |(light, dark)| {
            format!(
                r#".treewise [fill="{light}"]{{fill:{dark}}}.treewise [stroke="{light}"]{{stroke:{dark}}}"#
            )
        };
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="treewise" role="img" width="{width}" height="{height}" viewBox="-{MARGIN} -{MARGIN} {width} {height}" font-family="Helvetica,Arial,'Liberation Sans',sans-serif">
<title>{}</title>
<style>@media (prefers-color-scheme:dark){{{}}}</style>
<rect x="-{MARGIN}" y="-{MARGIN}" width="100%" height="100%" rx="8" fill="{PAPER}"/>
"#,
            escape(title),
            DARK.map(rule).concat()
        );
        for (at, elements) in &self.groups {
            svg += &format!("<g transform=\"translate({at})\">\n{}\n</g>\n", elements.join("\n"));
        }
        svg + "</svg>\n"
    }
}

/// Breaks `text` at spaces, and anywhere in a word that is longer than a line.
fn wrap(text: &str, font: Font, width: f64) -> Vec<String> {
    let (mut lines, mut line, mut used) = (vec![], String::new(), 0.0);
    for word in text.split_inclusive(' ') {
        let pieces = word.split_inclusive(|c: char| c == ' ' || font.width(word) > width);
        for piece in pieces {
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
        Figure::Graph(graph) => placements.draw(graph),
        Figure::Board(board) => figures::board(board),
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
fn draw_scenes(scenes: &[&Scene], placements: &Placements) -> Vec<Sheet> {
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
    let compose = |(scene, panels): (&&Scene, Vec<Sheet>)| {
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

/// Draws `scenes` with their legend.
fn with_legend(
    explanation: &Explanation,
    scenes: &[&Scene],
    placements: &Placements,
) -> Vec<Sheet> {
    let legend = explanation.legend_of(scenes.iter().copied());
    let mut sheets = draw_scenes(scenes, placements);
    for sheet in sheets.iter_mut().filter(|sheet| !sheet.groups.is_empty()) {
        sheet.append(14.0, Sheet::legend(&legend, sheet.text_width()));
    }
    sheets
}

/// A sheet for each step, and one for the closing scene.
pub fn sheets(explanation: &Explanation) -> (Vec<Sheet>, Sheet) {
    let placements = Placements::new(explanation.scenes());
    let steps: Vec<_> = explanation.steps.iter().map(|step| &step.scene).collect();
    (with_legend(explanation, &steps, &placements), closing_sheet(explanation, &placements))
}

fn closing_sheet(explanation: &Explanation, placements: &Placements) -> Sheet {
    let scenes = Vec::from_iter(explanation.closing_scene());
    with_legend(explanation, &scenes, placements).pop().unwrap_or_default()
}

fn titled(title: &String, picture: Sheet, below: &[(&[String], Font)]) -> String {
    let width = picture.text_width();
    let mut sheet = Sheet::paragraphs([title], TITLE, width);
    sheet.append(12.0, picture);
    for &(lines, font) in below {
        sheet.append(12.0, Sheet::paragraphs(lines, font, width));
    }
    sheet.document(title)
}

pub fn still(explanation: &Explanation) -> String {
    let picture = closing_sheet(explanation, &Placements::new(explanation.closing_scene()));
    titled(&explanation.title, picture, &[(&explanation.summary, BODY), (&explanation.notes, NOTE)])
}

pub fn slides(explanation: &Explanation) -> Vec<String> {
    let steps = sheets(explanation).0.into_iter().zip(&explanation.steps).zip(1..);
    let slide = |((sheet, step), number): ((Sheet, &super::Step), usize)| {
        let caption = [format!("{number}. {}", step.caption)];
        titled(&explanation.title, sheet, &[(&caption, BODY)])
    };
    steps.map(slide).collect()
}
