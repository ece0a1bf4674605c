//! Runs work that cannot check for an interrupt itself, such as mapping a large plan.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Runs `work` on its own thread, and waits for it until `poll` fails. The thread is then detached, so `work` must
/// write no file.
pub fn in_background<T: Send + 'static, E>(
    work: impl FnOnce() -> T + Send + 'static,
    mut poll: impl FnMut() -> Result<(), E>,
) -> Result<T, E> {
    let (done, waiting) = channel::<()>();
    let start = move || {
        let _done = done;
        work()
    };
    let worker = std::thread::spawn(start);
    while waiting.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        poll()?;
    }
    Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
