//! The two passes of the critical path method, on a Gantt chart.

use foldhash::HashMap;

use crate::graph::{self, Critical, First, Graph, Names, Node, Schedule, Task, Weight};
use crate::picture::{Align, Explanation, Mark, Scene, Shape, Sketch, counted, text_width};
use crate::{Control, Result};

/// The most tasks that are drawn.
const ROWS: usize = 80;
// In pixels.
const ROW: f64 = 24.0;
const BAR: f64 = 16.0;
const AXIS: f64 = 560.0;
const MAX_LABEL: f64 = 380.0;

const PSEUDOCODE: [&str; 5] = [
    "for each task, in order:",
    "  start when all it waits for has finished",
    "for each task, in reverse order:",
    "  slack = delay that keeps the end date",
    "follow the tasks without slack",
];

/// A Gantt chart of [`graph::critical`], task by task; or the cycle that leaves no schedule.
///
/// # Errors
/// As [`graph::critical`], and if `names` are not those of the graph's nodes.
pub fn critical(
    graph: &Graph,
    names: &Names,
    first: First,
    durations: Option<&[Weight]>,
    control: &Control,
) -> Result<Explanation> {
    names.check_for(graph)?;
    let Critical::Schedule(schedule) = graph::critical(graph, first, durations, control)? else {
        return super::layers(graph, names, first, control);
    };
    let Schedule { path, length, tasks } = &schedule;
    let (on_path, mut explanation) =
        (graph.flags(path), Explanation::new("Critical path").with_pseudocode(&PSEUDOCODE));
    let shown = tasks_to_draw(tasks, &on_path);
    if shown.len() < tasks.len() {
        explanation
            .notes
            .push(format!("Drawn: the {ROWS} of {} tasks with the least slack.", tasks.len()));
    }
    let legend = [
        (Mark::Chosen, "on the critical path"),
        (Mark::Waiting, "slack"),
        (Mark::Active, "worked out now"),
    ];
    explanation.legend.extend(legend.map(|(mark, meaning)| (mark, meaning.into())));
    let Chart { mut sketch, bars, slacks, links } = Chart::new(&schedule, &shown, names);

    let mut record = |sketch: &Sketch, bar: usize, line: usize, caption: String| {
        explanation.line(line).count("tasks", 1).step(|| {
            let mut sketch = sketch.clone();
            sketch.shapes[bar].mark = Mark::Active;
            (caption, Scene::new().backdrop("", sketch))
        });
    };
    for (&Task { task, start, finish, .. }, &bar) in shown.iter().copied().zip(&bars) {
        sketch.shapes[bar].mark = Mark::Plain;
        let finishes =
            if start == finish { String::new() } else { format!(", and finish at {finish}") };
        record(&sketch, bar, 2, format!("{} can start at {start}{finishes}.", &names[task]));
    }
    for (row, Task { task, slack, .. }) in shown.iter().enumerate().rev() {
        slacks[row].into_iter().for_each(|shape| sketch.shapes[shape].mark = Mark::Waiting);
        let caption = match slacks[row] {
            Some(_) => format!("{} can be {slack} later without delaying the end.", &names[*task]),
            None => format!("{} has no slack: any delay moves the end.", &names[*task]),
        };
        record(&sketch, bars[row], 4, caption);
    }
    let critical_bars = shown.iter().zip(&bars).filter(|(task, _)| on_path[task.task as usize]);
    critical_bars
        .map(|(_, &bar)| bar)
        .chain(links)
        .for_each(|shape| sketch.shapes[shape].mark = Mark::Chosen);
    let summary =
        format!("The end is at {length}, set by a chain of {}.", counted(path.len(), "task"));
    let scene = Scene::new().backdrop("", sketch);
    explanation.line(5).set_count("tasks", 2 * tasks.len() as u64).record(&summary, &scene);
    explanation.steps_left_out += 2 * (tasks.len() - shown.len()) as u64;

    explanation.still = Some(scene);
    explanation.summary.push(summary);
    let path = Vec::from_iter(path.iter().map(|&task| &names[task])).join(" → ");
    explanation.add_answer([format!("Length {length}: {path}")]);
    explanation.add_answer(tasks.iter().map(|Task { task, start, finish, slack }| {
        format!("{}: from {start} to {finish}, slack {slack}", &names[*task])
    }));
    Ok(explanation)
}

/// The tasks of the path and then those with the least slack, in the order of the schedule.
fn tasks_to_draw<'a>(tasks: &'a [Task], on_path: &[bool]) -> Vec<&'a Task> {
    let mut places = Vec::from_iter(0..tasks.len());
    // Floats that are not negative are ordered as their bits are.
    places.sort_by_cached_key(|&at| {
        (!on_path[tasks[at].task as usize], tasks[at].slack.to_f64().to_bits())
    });
    places.truncate(ROWS);
    places.sort_unstable();
    places.into_iter().map(|at| &tasks[at]).collect()
}

/// A sketch in which bars, slack and links are still hidden, and where to find those.
struct Chart {
    sketch: Sketch,
    bars: Vec<usize>,
    slacks: Vec<Option<usize>>,
    links: Vec<usize>,
}

impl Chart {
    fn new(schedule: &Schedule, shown: &[&Task], names: &Names) -> Self {
        let label_width =
            shown.iter().map(|task| text_width(&names[task.task])).fold(0.0, f64::max);
        let left = label_width.min(MAX_LABEL) + 16.0;
        let end = Some(schedule.length.to_f64()).filter(|&end| end > 0.0).unwrap_or(1.0);
        let x = |time: f64| left + AXIS * time / end;
        let y = |row: usize| ROW * (row as f64 + 1.5);
        let height = ROW * (shown.len() + 1) as f64;
        let mut sketch = Sketch::new(left + AXIS + 40.0, height);
        for time in ticks(end) {
            sketch.add(Shape::rule([x(time.to_f64()), ROW - 4.0], [x(time.to_f64()), height]));
            sketch
                .add(Shape::text([x(time.to_f64()), ROW / 2.0 - 2.0], time, Align::Centre).small());
        }

        let rows: HashMap<Node, usize> = shown.iter().map(|task| task.task).zip(0..).collect();
        let links = Vec::from_iter(schedule.path.windows(2).filter_map(|pair| {
            let (&before, &after) = rows.get(&pair[0]).zip(rows.get(&pair[1]))?;
            let ends = [
                [x(shown[before].finish.to_f64()), y(before)],
                [x(shown[after].start.to_f64()), y(after)],
            ];
            Some(sketch.add(Shape::line(ends).width(1.5).mark(Mark::Hidden)))
        }));
        let (mut bars, mut slacks) = (Vec::new(), Vec::new());
        for (row, task) in shown.iter().enumerate() {
            let [start, finish, slack] = [task.start, task.finish, task.slack].map(Weight::to_f64);
            sketch.add(Shape::text([left - 12.0, y(row)], &names[task.task], Align::Right));
            slacks.push((slack > 0.0).then(|| {
                let size = [x(slack) - left, BAR / 2.0];
                sketch.add(Shape::rect([x(finish), y(row) - BAR / 4.0], size).mark(Mark::Hidden))
            }));
            let bar = match task.start == task.finish {
                true => Shape::dot([x(start), y(row)], BAR / 3.0),
                false => Shape::rect(
                    [x(start), y(row) - BAR / 2.0],
                    [(x(finish) - x(start)).max(2.0), BAR],
                ),
            };
            bars.push(sketch.add(bar.mark(Mark::Hidden)));
            let [start, finish, latest] =
                [start, finish, finish + slack].map(|time| (40.0 * time / end).round() as usize);
            let (busy, spare) = ("#".repeat((finish - start).max(1)), ".".repeat(latest - finish));
            sketch.words.push(format!(
                "|{:41}| {}",
                format!("{:start$}{busy}{spare}", ""),
                &names[task.task]
            ));
        }
        Self { sketch, bars, slacks, links }
    }
}

/// At most eleven round times from 0 to `end`.
fn ticks(end: f64) -> impl Iterator<Item = Weight> {
    let exponent = (end / 10.0).log10().floor() as i32;
    let step = [1, 2, 5]
        .into_iter()
        .find(|&step| f64::from(step) * 10f64.powi(exponent + 1) >= end)
        .unwrap_or(10);
    let times = (0..=10)
        .map_while(move |tick| format!("{}e{exponent}", tick * step).parse::<Weight>().ok());
    times.take_while(move |time| time.to_f64() <= end)
}
