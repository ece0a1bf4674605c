//! Finding the system packages that a chore lacks, and installing them where that is allowed.

use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Result, shell};

/// Something that a chore needs of the system.
pub struct Need {
    sign: Sign,
    /// What provides it, for each of [`MANAGERS`].
    packages: [&'static str; 3],
}

/// How to tell that it is there.
enum Sign {
    Program(&'static str),
    Library(&'static str),
    /// A file under `/usr`.
    File(&'static str),
    VulkanDriver,
    PythonVenv,
}

/// Debian's, Fedora's and Arch's, each with the commands that install without asking again.
const MANAGERS: [(&str, &[&str]); 3] = [
    // Automatic upgrades may hold the lock, so it waits.
    ("apt-get", &["update -qq", "install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=600"]),
    ("dnf", &["install -y"]),
    ("pacman", &["-S --needed --noconfirm"]),
];

const fn need(sign: Sign, packages: [&'static str; 3]) -> Need {
    Need { sign, packages }
}

/// Mesa's drivers include lavapipe, which draws with no GPU.
pub const DRAWING: &[Need] = &[
    need(Sign::Library("libvulkan.so.1"), ["libvulkan1", "vulkan-loader", "vulkan-icd-loader"]),
    need(Sign::VulkanDriver, ["mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-swrast"]),
];

/// What the window loads as it opens on X11.
pub const X_LIBRARIES: &[Need] = &[
    need(Sign::Library("libX11-xcb.so.1"), ["libx11-xcb1", "libX11-xcb", "libx11"]),
    need(Sign::Library("libXcursor.so.1"), ["libxcursor1", "libXcursor", "libxcursor"]),
    need(Sign::Library("libXi.so.6"), ["libxi6", "libXi", "libxi"]),
    need(
        Sign::Library("libxkbcommon-x11.so.0"),
        ["libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"],
    ),
    need(Sign::Library("libfontconfig.so.1"), ["libfontconfig1", "fontconfig", "fontconfig"]),
];

/// A display with no screen, and a hand for its mouse.
pub const VIRTUAL_DISPLAY: &[Need] = &[
    need(Sign::Program("Xvfb"), ["xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"]),
    need(Sign::Program("xdotool"), ["xdotool"; 3]),
];

/// What Blender's Python module links to, even with no window.
pub const BLENDER_LIBRARIES: &[Need] = &[
    need(Sign::Library("libXrender.so.1"), ["libxrender1", "libXrender", "libxrender"]),
    need(Sign::Library("libXfixes.so.3"), ["libxfixes3", "libXfixes", "libxfixes"]),
    need(Sign::Library("libSM.so.6"), ["libsm6", "libSM", "libsm"]),
    need(Sign::Library("libGL.so.1"), ["libgl1", "libglvnd-glx", "libglvnd"]),
];

pub const VALGRIND: &[Need] = &[need(Sign::Program("valgrind"), ["valgrind"; 3])];

/// A C compiler with Vulkan's headers, lavapipe, and Mesa's driver for AMD's cards with its shader compiler.
pub const VULKAN_DRIVER_KIT: &[Need] = &[
    need(Sign::Program("cc"), ["gcc"; 3]),
    need(Sign::File("include/vulkan/vulkan.h"), ["libvulkan-dev", "vulkan-loader-devel", "vulkan-headers"]),
    need(Sign::Library("libvulkan_lvp.so"), ["mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-swrast"]),
    need(
        Sign::Library("libvulkan_radeon.so"),
        ["mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-radeon"],
    ),
];

pub const FFMPEG: &[Need] = &[need(Sign::Program("ffmpeg"), ["ffmpeg"; 3])];

pub const CHROMIUM: &[Need] = &[need(Sign::Program("chromium"), ["chromium"; 3])];

pub const PYTHON: &[Need] = &[need(Sign::PythonVenv, ["python3-venv", "python3", "python"])];

/// Installs what is missing: at once as root, or after asking. Else the error gives the command.
pub fn ensure(groups: &[&[Need]]) -> Result {
    let missing: Vec<&Need> = groups.iter().copied().flatten().filter(|need| !need.sign.is_there()).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let packages = |manager: usize| missing.iter().map(|need| need.packages[manager]).collect::<Vec<_>>();
    let Some(manager) = MANAGERS.iter().position(|(program, _)| shell::is_on_path(program)) else {
        let names = packages(0).join(" ");
        return Err(if cfg!(target_os = "macos") {
            format!("this needs {names}; run\n\n    brew install {}", packages(2).join(" ")).into()
        } else {
            format!("install this system's counterparts of the Debian packages {names}, and try again").into()
        });
    };

    let is_root = shell::read(Command::new("id").arg("-u")).is_ok_and(|user| user.trim() == "0");
    let mut commands = installers(manager, &packages(manager), is_root);
    let line = commands.iter().map(shell::spell).collect::<Vec<_>>().join(" && ");
    if is_root || is_allowed(&line)? {
        return commands.iter_mut().try_for_each(shell::run);
    }
    Err(format!("some system packages are missing; install them with\n\n    {line}\n\nand try again").into())
}

fn installers(manager: usize, packages: &[&str], is_root: bool) -> Vec<Command> {
    let (program, steps) = MANAGERS[manager];
    let command = |(index, step): (usize, &&str)| {
        let mut command = Command::new(if is_root { program } else { "sudo" });
        command
            .args((!is_root).then_some(program))
            .args(step.split(' '))
            .env("DEBIAN_FRONTEND", "noninteractive");
        if index + 1 == steps.len() {
            command.args(packages);
        }
        command
    };
    steps.iter().enumerate().map(command).collect()
}

fn is_allowed(line: &str) -> Result<bool> {
    if !std::io::stdin().is_terminal() || !shell::is_on_path("sudo") {
        return Ok(false);
    }
    eprint!("Some system packages are missing. Install them with\n\n    {line}\n\nnow? [y/N] ");
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

impl Sign {
    fn is_there(&self) -> bool {
        match self {
            Self::Program("ffmpeg") => shell::is_on_path("ffmpeg"),
            Self::PythonVenv => {
                let mut trial = Command::new(PYTHON_PROGRAM);
                trial.args(["-c", "import ensurepip, venv"]).stderr(Stdio::null());
                trial.status().is_ok_and(|status| status.success())
            }
            // Other systems bring their own windows and drivers.
            _ if !cfg!(target_os = "linux") => true,
            Self::Program(name) => shell::is_on_path(name),
            Self::Library(name) => has_library(name),
            Self::File(path) => Path::new("/usr").join(path).exists(),
            Self::VulkanDriver => has_vulkan_driver(),
        }
    }
}

pub const PYTHON_PROGRAM: &str = if cfg!(windows) { "python" } else { "python3" };

fn has_library(name: &str) -> bool {
    let folders = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    std::env::split_paths(&folders).any(|folder| folder.join(name).exists())
        || shell::read(Command::new("/sbin/ldconfig").arg("-p")).is_ok_and(|known| known.contains(name))
}

/// Looks where Vulkan's loader does.
fn has_vulkan_driver() -> bool {
    let has_manifest = |folder: &&str| {
        Path::new(folder).join("vulkan/icd.d").read_dir().is_ok_and(|mut entries| entries.next().is_some())
    };
    ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].iter().any(|name| std::env::var_os(name).is_some())
        || ["/usr/share", "/usr/local/share", "/etc", "/run/opengl-driver/share"].iter().any(has_manifest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_user_gets_a_command_that_can_be_pasted() {
        let lines: Vec<_> = installers(0, &["xvfb", "ffmpeg"], false).iter().map(shell::spell).collect();
        assert_eq!(
            lines,
            [
                "sudo apt-get update -qq",
                "sudo apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=600 xvfb ffmpeg"
            ]
        );
        assert_eq!(shell::spell(&installers(1, &["xdotool"], true)[0]), "dnf install -y xdotool");
    }

    #[test]
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    fn what_is_there_is_told_from_what_is_not() {
        assert!(Sign::Library("libc.so.6").is_there() && Sign::Program("sh").is_there());
        assert!(!Sign::Library("libabsent.so.0").is_there() && !Sign::Program("absent-program").is_there());
    }
}
