//! Turns a library's panic into a value, for those that panic on bad data or a lost device.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static REPORT: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs `work`. If it panics, gives what would have been printed.
pub fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    // Where a panic ends the program, its own hook has to hear of it.
    if cfg!(panic = "abort") {
        return Ok(work());
    }
    static QUIETEN: Once = Once::new();
    // A destructor may come here during a panic, when changing the hook would abort.
    if !std::thread::panicking() {
        QUIETEN.call_once(|| {
            let print = panic::take_hook();
            panic::set_hook(Box::new(
                move |panic| if IS_CATCHING.get() { REPORT.set(panic.to_string()) } else { print(panic) },
            ));
        });
    }
    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    outcome.map_err(|_| REPORT.take())
}
