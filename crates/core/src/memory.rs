//! Refusing work that cannot fit in memory, before any of it is allocated.

use crate::{Error, Result};

/// Refuses `bytes` of state if the machine, the container that this runs in or the process itself has less.
pub fn check(bytes: u64) -> Result<()> {
    let installed = installed();
    if bytes <= installed {
        return Ok(());
    }
    let gigabytes = |bytes| bytes as f64 / 1e9;
    Err(Error::input(
        format!(
            "the scene needs {:.1} GB of memory, and this process may use {:.1} GB",
            gigabytes(bytes),
            gigabytes(installed)
        ),
        "lower this number",
    ))
}

#[cfg(not(target_family = "wasm"))]
fn installed() -> u64 {
    static BYTES: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
        let Ok(mut system) = sysinfo::System::new() else { return u64::MAX };
        system.refresh_memory();
        let container = system.cgroup_limits().map(|limits| limits.total_memory);
        // Zero means that the platform does not say.
        container
            .into_iter()
            .chain(process_limits())
            .chain([system.total_memory()])
            .filter(|bytes| *bytes > 0)
            .min()
            .unwrap_or(u64::MAX)
    });
    *BYTES
}

/// The memory limits that `ulimit` has set on Linux, in bytes.
#[cfg(not(target_family = "wasm"))]
fn process_limits() -> Vec<u64> {
    let table = std::fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let rows = table
        .lines()
        .filter_map(|row| row.strip_prefix("Max address space").or(row.strip_prefix("Max data size")));
    rows.filter_map(|row| row.split_whitespace().next()?.parse().ok()).collect()
}

/// All that 32-bit WebAssembly can address.
#[cfg(target_family = "wasm")]
fn installed() -> u64 {
    1 << 32
}
