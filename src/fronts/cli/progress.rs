//! Long work, as a bar on a terminal and as lines in a log.

use std::{
    fmt::Display,
    io::IsTerminal,
    sync::mpsc::{self, RecvTimeoutError},
    thread::{self, JoinHandle},
    time::Duration,
};

use super::{
    console::{alert, duration, is_quiet, note},
    signals::HeldSignals,
};
use crate::limits::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const LENGTH: u64 = 1 << 20;
const TICK: Duration = Duration::from_millis(100);
/// Work shows a bar on a terminal after this time, and logs a line elsewhere after `BEFORE_A_LOG`.
const BEFORE_A_BAR: Duration = Duration::from_millis(200);
const BEFORE_A_LOG: Duration = Duration::from_secs(3);
const BETWEEN_LOG_LINES: Duration = Duration::from_secs(20);

/// Shows the progress of some work until it is dropped, and says so if a signal ends the work.
pub(super) struct Bar {
    bar: ProgressBar,
    /// The thread that draws the progress. Dropping the sender ends it.
    watcher: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Bar {
    /// Starts to show progress. `way_on` tells the user how to go on after Ctrl-C. Without it, the
    /// caller deals with signals.
    pub fn new(activity: impl Into<String>, way_on: Option<&'static str>) -> Self {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {msg}");
        let bar = ProgressBar::with_draw_target(Some(LENGTH), ProgressDrawTarget::hidden())
            .with_style(style.expect("the template is valid"))
            .with_prefix(activity.into());
        let (sender, dropped) = mpsc::channel();
        let (watched, signals) = (bar.clone(), way_on.map(|way_on| (HeldSignals::new(), way_on)));
        let watch = move || {
            let mut next_line = Duration::ZERO;
            while dropped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if let Some((_, way_on)) = signals.as_ref().filter(|(it, _)| it.has_come()) {
                    let stop =
                        format!("{}: stopped at {}.", watched.prefix(), percent_done(&watched));
                    watched.finish_and_clear();
                    return alert(format!("{stop} {way_on}"));
                }
                draw(&watched, &mut next_line);
            }
        };
        // Without the thread there is no bar, and nothing worse.
        Self {
            bar,
            watcher: thread::Builder::new().spawn(watch).ok().map(|thread| (sender, thread)),
        }
    }

    pub fn note(&self, message: impl Display) {
        self.bar.suspend(|| note(message));
    }

    pub fn show(&self, Progress { done, total }: Progress) {
        self.bar.set_position((done as f64 / total as f64 * LENGTH as f64) as u64);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.watcher.take() {
            drop(sender);
            let _ = thread.join();
        }
        self.bar.finish_and_clear();
    }
}

fn draw(bar: &ProgressBar, next_line: &mut Duration) {
    let elapsed = bar.elapsed();
    let left = time_left(elapsed, bar.position());
    let left = left.map(|left| format!(", about {} left", duration(left))).unwrap_or_default();
    let state = format!("{} after {}{left}", percent_done(bar), duration(elapsed));
    if std::io::stderr().is_terminal() {
        if elapsed > BEFORE_A_BAR && bar.is_hidden() && !is_quiet() {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.set_message(state);
    } else if elapsed > BEFORE_A_LOG.max(*next_line) {
        note(format!("{}: {state}", bar.prefix()));
        *next_line = elapsed + BETWEEN_LOG_LINES;
    }
}

fn percent_done(bar: &ProgressBar) -> String {
    format!("{}%", 100 * bar.position() / LENGTH)
}

/// The work is counted, so the mean rate so far predicts better than the recent one. But the first
/// seconds may have gone mostly to getting memory, so they give no estimate.
fn time_left(elapsed: Duration, done: u64) -> Option<Duration> {
    let has_a_rate = done >= LENGTH / 100 || done > 0 && elapsed > BETWEEN_LOG_LINES;
    has_a_rate.then(|| elapsed.mul_f64(LENGTH.saturating_sub(done) as f64 / done as f64))
}

#[test]
fn the_time_left_comes_after_a_hundredth_of_the_work_or_from_the_second_log_line() {
    let left = |seconds, done| time_left(Duration::from_secs(seconds), done).map(|it| it.as_secs());
    assert_eq!(left(3, LENGTH / 128), None);
    assert_eq!(left(3, LENGTH / 64), Some(189));
    assert_eq!(left(23, LENGTH / 1024), Some(23 * 1023));
    assert_eq!(left(600, 0), None);
    assert_eq!([left(5, LENGTH), left(5, LENGTH + 1)], [Some(0); 2]);
}
