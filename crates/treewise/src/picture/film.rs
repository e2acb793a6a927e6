//! The steps as data for the player, which knows nothing of figures.
//!
//! A panel is a list of slots, each holding one element: SVG for a drawing, HTML for a table,
//! sequence or chart, so that those wrap and scroll. Each distinct element is stored once, as a
//! sprite, and a frame says which slots get which sprites.

use foldhash::HashMap;
use serde::Serialize;

use super::change::{Change, Edit};
use super::style::escape;
use super::svg::{self, Drawer, Placed, Placements};
use super::{Bar, Explanation, Figure, Item, Mark, Scene, Table};

#[derive(Serialize)]
struct Film<'a> {
    title: &'a str,
    pseudocode: &'a [String],
    counters: Vec<&'a str>,
    /// Each entry's swatch, as SVG, and meaning.
    legend: Vec<(String, &'a str)>,
    summary: &'a [String],
    answer: &'a [String],
    notes: Vec<String>,
    sprites: Vec<String>,
    /// One for each step, and one for the result.
    frames: Vec<Frame<'a>>,
}

#[derive(Serialize)]
struct Frame<'a> {
    caption: &'a str,
    line: Option<usize>,
    cost: &'a [u64],
    panels: usize,
    updates: Vec<Update>,
}

/// What changes in one panel.
#[derive(Serialize)]
struct Update {
    panel: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    /// Present where the panel shows another figure.
    #[serde(skip_serializing_if = "Option::is_none")]
    view: Option<View>,
    length: usize,
    /// Slots and their sprites, by turns.
    set: Vec<usize>,
}

#[derive(Serialize)]
struct View {
    kind: &'static str,
    /// Left, top, width and height: of a drawing exactly, and of the others about.
    area: [f64; 4],
    /// The least scale at which a drawing can be read.
    legible: f64,
    /// A table's header.
    head: String,
}

/// The film of an explanation that is within the limits.
pub fn json(explanation: &Explanation) -> String {
    let mut camera = Camera {
        placements: &Placements::of_steps(explanation),
        scene: Scene::new(),
        numbers: HashMap::from_iter([(String::new(), 0)]),
        shown: vec![],
    };
    let mut frames: Vec<_> = (explanation.steps.iter())
        .map(|step| camera.frame(&step.caption, step.line, &step.cost, &step.change))
        .collect();
    let total: Vec<_> = explanation.cost.iter().map(|&(_, value)| value).collect();
    let closing = Change::between(&camera.scene, &explanation.closing_scene());
    frames.push(camera.frame("", None, &total, &closing));

    let mut sprites = vec![String::new(); camera.numbers.len()];
    camera.numbers.into_iter().for_each(|(sprite, number)| sprites[number] = sprite);
    let legend = explanation.whole_legend();
    let film = Film {
        title: &explanation.title,
        pseudocode: &explanation.pseudocode,
        counters: explanation.cost.iter().map(|(name, _)| name.as_str()).collect(),
        legend: legend
            .iter()
            .map(|key| (svg::swatch(key).elements.concat(), key.meaning))
            .collect(),
        summary: &explanation.summary,
        answer: &explanation.answer,
        notes: explanation.notes_on_steps(),
        sprites,
        frames,
    };
    serde_json::to_string(&film).expect("a film is plain data")
}

struct Camera<'a> {
    placements: &'a Placements,
    scene: Scene,
    numbers: HashMap<String, usize>,
    /// The sprite in each slot of each panel, and the layout of its graph.
    shown: Vec<(Vec<usize>, Option<&'a Placed>)>,
}

impl Camera<'_> {
    fn frame<'a>(
        &mut self,
        caption: &'a str,
        line: Option<usize>,
        cost: &'a [u64],
        change: &Change,
    ) -> Frame<'a> {
        change.apply(&mut self.scene);
        let panels = self.scene.panels.len();
        self.shown.resize(panels, (vec![], None));
        let by_panel = change.edits.chunk_by(|a, b| a.0 == b.0).filter(|edits| edits[0].0 < panels);
        let updates = by_panel.map(|edits| self.update(edits)).collect();
        Frame { caption, line, cost, panels, updates }
    }

    /// Draws again the slots that `edits`, all of one panel, touch.
    fn update(&mut self, edits: &[(usize, Edit)]) -> Update {
        let index = edits[0].0;
        let (panel, (shown, placed)) = (&self.scene.panels[index], &mut self.shown[index]);
        let any = |kind: fn(&Edit) -> bool| edits.iter().any(|(_, edit)| kind(edit));
        let whole = any(|edit| matches!(edit, Edit::Whole(_)));
        let retitled = whole || any(|edit| matches!(edit, Edit::Title(_)));
        if whole {
            shown.clear();
            *placed = self.placements.of(&panel.figure);
        }
        let slots = Slots::of(&panel.figure, *placed);
        shown.resize(slots.len(), 0);
        let touched: Vec<_> = match &slots {
            _ if whole => (0..slots.len()).collect(),
            Slots::Drawing(drawer) => edits.iter().flat_map(|(_, e)| drawer.touched(e)).collect(),
            // One bar can change the scale of all.
            Slots::Bars(..) => (0..slots.len()).collect(),
            _ => edits.iter().flat_map(|(_, edit)| listed(edit)).collect(),
        };
        let mut set = vec![];
        for slot in touched.into_iter().filter(|&slot| slot < slots.len()) {
            let next = self.numbers.len();
            let sprite = *self.numbers.entry(slots.sprite(slot)).or_insert(next);
            if std::mem::replace(&mut shown[slot], sprite) != sprite {
                set.extend([slot, sprite]);
            }
        }
        Update {
            panel: index,
            title: retitled.then(|| panel.title.clone()),
            view: whole.then(|| slots.view()),
            length: slots.len(),
            set,
        }
    }
}

/// The rows or members that `edit` sets.
fn listed(edit: &Edit) -> Vec<usize> {
    match edit {
        Edit::Rows(patch) => patch.indices().collect(),
        Edit::Items(patch) => patch.indices().collect(),
        _ => vec![],
    }
}

/// A figure, cut into slots.
enum Slots<'a> {
    Drawing(Drawer<'a>),
    /// With whether each column holds numbers.
    Table(&'a Table, Vec<bool>),
    Sequence(&'a [Item]),
    /// With the greatest value.
    Bars(&'a [Bar], u64),
}

impl<'a> Slots<'a> {
    fn of(figure: &'a Figure, placed: Option<&'a Placed>) -> Self {
        match figure {
            Figure::Graph(graph) => Self::Drawing(Drawer::graph(graph, placed)),
            Figure::Board(board) => Self::Drawing(Drawer::board(board)),
            Figure::Sketch(sketch) => Self::Drawing(Drawer::Sketch(sketch)),
            Figure::Table(table) => {
                Self::Table(table, (0..table.columns()).map(|c| table.is_numeric(c)).collect())
            }
            Figure::Sequence(items) => Self::Sequence(items),
            Figure::Bars(bars) => Self::Bars(bars, Bar::longest(bars)),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Drawing(drawer) => drawer.slots(),
            Self::Table(table, _) => table.rows.len(),
            Self::Sequence(items) => items.len(),
            Self::Bars(bars, _) => bars.len(),
        }
    }

    fn view(&self) -> View {
        let rows = |count: usize| 28.0 * (count + 1) as f64;
        let (kind, area, head) = match self {
            Self::Drawing(drawer) => {
                let (corner, size) = (drawer.bounds().start(), drawer.bounds().size);
                ("drawing", [corner.x, corner.y, size.x, size.y], String::new())
            }
            Self::Table(table, numeric) => {
                let name = |(name, &numeric): (&String, &bool)| {
                    format!("<th{}>{}</th>", classes(Mark::Plain, numeric), escape(name))
                };
                let width = svg::column_edges(table)[table.columns()];
                let head = table.header.iter().zip(numeric).map(name).collect();
                ("table", [0.0, 0.0, width, rows(table.rows.len())], head)
            }
            Self::Sequence(_) => ("sequence", [0.0; 4], String::new()),
            Self::Bars(bars, _) => ("bars", [0.0, 0.0, 340.0, rows(bars.len())], String::new()),
        };
        let legible = match self {
            Self::Drawing(Drawer::Board(board)) => board.legible_scale(),
            _ => 0.75,
        };
        View { kind, area: area.map(f64::round), legible, head }
    }

    /// One element, or nothing.
    fn sprite(&self, slot: usize) -> String {
        match self {
            Self::Drawing(drawer) => match drawer.draw(slot) {
                (canvas, _) if canvas.elements.is_empty() => String::new(),
                (canvas, Mark::Active) => {
                    format!(r#"<g class="tw-active">{}</g>"#, canvas.elements.concat())
                }
                (canvas, _) => format!("<g>{}</g>", canvas.elements.concat()),
            },
            Self::Table(table, numeric) => {
                let cell = |(cell, &numeric): (&Item, &bool)| {
                    format!(
                        "<td{}>{}</td>",
                        classes(cell.mark, numeric),
                        escape(&cell.in_one_line())
                    )
                };
                match &table.rows[slot] {
                    row if row.iter().all(|cell| cell.mark == Mark::Hidden) => String::new(),
                    row => format!(
                        "<tr>{}</tr>",
                        row.iter().zip(numeric).map(cell).collect::<String>()
                    ),
                }
            }
            Self::Sequence(items) => match &items[slot] {
                Item { mark: Mark::Hidden, .. } => String::new(),
                Item { label, note, mark } => format!(
                    "<li{}>{}<small>{}</small></li>",
                    classes(*mark, false),
                    escape(label),
                    escape(note)
                ),
            },
            Self::Bars(bars, longest) => match &bars[slot] {
                Bar { mark: Mark::Hidden, .. } => String::new(),
                Bar { label, value, mark } => format!(
                    r#"<tr><th>{}</th><td><i{} style="--share:{:.3}"></i>{value}</td></tr>"#,
                    escape(label),
                    classes(*mark, false),
                    *value as f64 / *longest as f64
                ),
            },
        }
    }
}

/// The class attribute, if one is needed.
fn classes(mark: Mark, numeric: bool) -> String {
    let name = match mark {
        Mark::Plain | Mark::Hidden => None,
        Mark::Unvisited => Some("tw-unvisited"),
        Mark::Waiting => Some("tw-waiting"),
        Mark::Active => Some("tw-active"),
        Mark::Done => Some("tw-done"),
        Mark::Chosen => Some("tw-chosen"),
        Mark::Rejected => Some("tw-rejected"),
    };
    let names: Vec<_> = name.into_iter().chain(numeric.then_some("tw-number")).collect();
    if names.is_empty() { String::new() } else { format!(r#" class="{}""#, names.join(" ")) }
}
