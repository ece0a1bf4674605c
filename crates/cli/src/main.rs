//! The `teem` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    quiet_mesa();
    teem_cli::main(std::env::args_os()).into()
}

/// Mesa's device-select layer asks Wayland for the desktop's GPU, and complains on standard error where
/// there is no session to ask. Only the environment turns it off, and a process cannot safely change its
/// own, so the program starts over with the switch set.
#[cfg(target_os = "linux")]
fn quiet_mesa() {
    use std::env;
    use std::os::unix::process::CommandExt;

    const SWITCH: &str = "NODEVICE_SELECT";
    let has_session = env::var_os("XDG_RUNTIME_DIR").is_some_and(|folder| !folder.is_empty());
    let is_chosen =
        [SWITCH, "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].iter().any(|name| env::var_os(name).is_some());
    if let (false, Ok(program)) = (has_session || is_chosen, env::current_exe()) {
        // It returns only if it fails, and then the complaint is the lesser evil.
        drop(std::process::Command::new(program).args(env::args_os().skip(1)).env(SWITCH, "1").exec());
    }
}
