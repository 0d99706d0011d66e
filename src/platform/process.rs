//! What only a desktop process has: signals, an exit, and the system's allocator.

use anyhow::Result;

/// Runs `handler` on Ctrl-C, on a request to terminate, and when the terminal closes.
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) -> Result<()> {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code.
    let ignore_hangups = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    #[cfg(unix)]
    let is_under_nohup = ignore_hangups() == libc::SIG_IGN;
    ctrlc::set_handler(handler)?;
    #[cfg(unix)]
    if is_under_nohup {
        ignore_hangups();
    }
    Ok(())
}

/// Lavapipe frees its bins after every frame, and glibc would hand them back to the kernel each time.
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set two thresholds of the allocator, before any other thread has started.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}

/// A plain exit would tear the driver down under the threads that still use it.
pub fn exit_at_once(status: i32) -> ! {
    // SAFETY: it takes no pointers.
    unsafe { libc::_exit(status) }
}
