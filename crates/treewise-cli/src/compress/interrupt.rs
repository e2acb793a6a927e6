//! Removes the unfinished output when a signal ends the process, on systems where it has a name.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// The latest temporary file. Its name is random, so removing it once it is finished does nothing.
static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

pub fn remove_on_signal(path: &Path) -> io::Result<()> {
    let unfinished = || UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
    if unfinished().replace(path.to_owned()).is_none() {
        let mut signals = Signals::new([SIGINT, SIGTERM])?;
        std::thread::spawn(move || {
            for signal in &mut signals {
                let _ = unfinished().as_ref().map(std::fs::remove_file);
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    }
    Ok(())
}
