//! The progress line on a terminal.

use std::io::{IsTerminal, stderr};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use treewise::Control;
use treewise::control::Progress;

/// Quick jobs finish without a flicker.
const QUIET_START: Duration = Duration::from_secs(1);

/// Makes `control` draw its progress, if standard error is a terminal.
pub fn show(control: Control) -> Control {
    show_adjusted(control, |_| {})
}

/// As [`show`], where `adjust` places each report within a larger job.
pub fn show_adjusted(
    control: Control,
    adjust: impl Fn(&mut Progress<'_>) + Send + Sync + 'static,
) -> Control {
    if !stderr().is_terminal() {
        return control;
    }
    let started = Instant::now();
    let bar = OnceLock::new();
    control.on_progress(move |mut progress| {
        adjust(&mut progress);
        if started.elapsed() >= QUIET_START {
            draw(
                bar.get_or_init(|| ProgressBar::no_length().with_finish(ProgressFinish::AndClear)),
                progress,
            );
        }
    })
}

fn draw(bar: &ProgressBar, Progress { stage, done, total, .. }: Progress<'_>) {
    if bar.message() != stage || bar.length() != total {
        let template = match total {
            Some(_) => "{msg} {wide_bar} {percent}%, {eta} left",
            None => "{msg}: {human_pos}",
        };
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        match total {
            Some(total) => bar.set_length(total),
            None => bar.unset_length(),
        }
        bar.set_position(done);
        bar.reset_eta();
        bar.set_message(stage.to_owned());
    }
    bar.set_position(done);
}
