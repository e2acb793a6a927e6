//! Writing an explanation's steps, and replaying them.

use std::fmt::{Display, Write};

use serde::{Deserialize, Serialize};

use super::change::Change;
use super::{Explanation, Scene, clip, limits};

/// One moment of a run. [`Explanation::scenes`] gives the state after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// What happened, in a sentence or two.
    pub caption: String,
    /// The line of the pseudocode that did it, counted from 1.
    pub line: Option<usize>,
    /// The cost so far, in the order of [`Explanation::cost`]. Counters not yet begun are missing.
    pub cost: Vec<u64>,
    pub(super) change: Change,
}

/// What the next step starts from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Recorder {
    scene: Scene,
    line: Option<usize>,
    changes: usize,
    answer_bytes: usize,
}

impl Explanation {
    /// With these lines of pseudocode, indented by spaces. Up to 44 characters fit a line.
    pub fn with_pseudocode(self, lines: &[&str]) -> Self {
        Self { pseudocode: lines.iter().map(|&line| line.into()).collect(), ..self }
    }

    /// Lights this line of the pseudocode, counted from 1, in the steps that follow.
    pub fn line(&mut self, line: usize) -> &mut Self {
        self.recorder.line = Some(line);
        self
    }

    /// Adds `more` to the counter `name`, such as "comparisons", which starts at 0.
    pub fn count(&mut self, name: &str, more: u64) -> &mut Self {
        let counter = self.counter(name);
        *counter = counter.saturating_add(more);
        self
    }

    /// Sets the counter `name`.
    pub fn set_count(&mut self, name: &str, value: u64) -> &mut Self {
        *self.counter(name) = value;
        self
    }

    fn counter(&mut self, name: &str) -> &mut u64 {
        let index = self.cost.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.cost.push((name.into(), 0));
            self.cost.len() - 1
        });
        &mut self.cost[index].1
    }

    /// Adds the caption and scene that `describe` returns. Once it [is full](Self::is_full) it
    /// only counts the step, in O(1); set [`still`](Self::still) so that the end is shown anyway.
    pub fn step(&mut self, describe: impl FnOnce() -> (String, Scene)) {
        if self.is_full() {
            self.steps_left_out += 1;
        } else {
            let (caption, scene) = describe();
            self.record(caption, &scene);
        }
    }

    /// As [`step`](Self::step), for a scene that the caller keeps and edits. It compares the whole
    /// scene with the one before, and copies only what differs.
    pub fn record(&mut self, caption: impl Display, scene: &Scene) {
        if self.is_full() {
            self.steps_left_out += 1;
            return;
        }
        let change = Change::between(&self.recorder.scene, scene);
        change.apply(&mut self.recorder.scene);
        self.recorder.changes += change.weight();
        let cost = self.cost.iter().map(|&(_, value)| value).collect();
        let line = self.recorder.line;
        self.steps.push(Step { caption: clip::sentence(caption), line, cost, change });
    }

    /// Whether further steps will only be counted: past [`limits::STEPS`] or [`limits::CHANGES`].
    pub fn is_full(&self) -> bool {
        self.steps.len() >= limits::STEPS || self.recorder.changes >= limits::CHANGES
    }

    /// Adds `lines` to the [`answer`](Self::answer). At [`limits::ANSWER_BYTES`] it stops taking
    /// them, and says so in a note.
    pub fn add_answer(&mut self, lines: impl IntoIterator<Item = impl Display>) {
        let mut lines = lines.into_iter();
        while let Some(room) = limits::ANSWER_BYTES.checked_sub(self.recorder.answer_bytes)
            && let Some(line) = lines.next()
        {
            let mut text = Bounded { text: String::new(), room };
            let whole = write!(text, "{line}").is_ok() && room > 0;
            self.recorder.answer_bytes += text.text.len() + usize::from(text.room > 0);
            if !whole {
                self.recorder.answer_bytes = usize::MAX;
                text.text.push('…');
                self.notes.push("The answer is longer than 1 MiB: only its start is here.".into());
            }
            self.answer.push(text.text);
        }
    }

    /// The state after each step, in order.
    pub fn scenes(&self) -> impl Iterator<Item = Scene> {
        self.steps.iter().scan(Scene::new(), |scene, step| {
            step.change.apply(scene);
            Some(scene.clone())
        })
    }

    /// The state after the step at `index`, counted from 0. It replays the steps before it.
    pub fn scene(&self, index: usize) -> Option<Scene> {
        let mut scene = Scene::new();
        self.steps.get(..=index)?.iter().for_each(|step| step.change.apply(&mut scene));
        Some(scene)
    }
}

/// Text that refuses to grow by more than `room` bytes.
struct Bounded {
    text: String,
    room: usize,
}

impl Write for Bounded {
    fn write_str(&mut self, piece: &str) -> std::fmt::Result {
        let kept = &piece[..piece.floor_char_boundary(self.room)];
        self.text += kept;
        self.room -= kept.len();
        if kept.len() < piece.len() { Err(std::fmt::Error) } else { Ok(()) }
    }
}
