//! Work that cannot look for an interrupt itself, such as mapping a large plan.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Does the work on a thread of its own, and waits for it until `poll` fails. The thread then ends unheard, so
/// the work must write no file.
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
