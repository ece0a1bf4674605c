//! What a real GPU would be asked to do, on a machine that has none. The C sources are in `xtask/gpu`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::packages::{self, DRAWING, VULKAN_DRIVER_KIT};
use crate::{Result, shell};

/// A driver that poses as a discrete card and drops every dispatch, and AMD's shader compiler.
pub struct IdleGpu {
    teem: PathBuf,
    folder: PathBuf,
}

/// One submit, and what was made since the one before.
pub struct Submit {
    pub dispatches: u64,
    pub buffers: u64,
    pub bind_groups: u64,
    pub shaders: u64,
}

/// What a run asked of the driver.
pub struct Calls {
    /// What the command printed with `--json`.
    pub summary: Value,
    pub submits: Vec<Submit>,
    /// The SPIR-V of each shader.
    pub shaders: Vec<Vec<u8>>,
}

/// The vector registers that a shader takes on a Navi 21, and those that it spills to memory.
#[derive(Clone, Copy, Default)]
pub struct Registers {
    pub used: u64,
    pub spilled: u64,
}

impl IdleGpu {
    pub fn build(teem: PathBuf) -> Result<Self> {
        packages::ensure(&[DRAWING, VULKAN_DRIVER_KIT])?;
        let folder = shell::target()?.join("idle-gpu");
        fs::create_dir_all(&folder)?;
        let compile = |output: &str, arguments: &str| {
            shell::run(
                Command::new("cc").args(["-O1", "-o"]).arg(folder.join(output)).args(arguments.split(' ')),
            )
        };
        compile("idle_gpu.so", "-shared -fPIC -Wl,-z,nodelete xtask/gpu/idle_gpu.c -ldl")?;
        compile("registers", "xtask/gpu/registers.c -lvulkan")?;
        for (manifest, library) in
            [("idle.json", folder.join("idle_gpu.so")), ("amd.json", "libvulkan_radeon.so".into())]
        {
            let driver = json!({ "api_version": "1.3.230", "library_path": library });
            fs::write(
                folder.join(manifest),
                json!({ "file_format_version": "1.0.0", "ICD": driver }).to_string(),
            )?;
        }
        Ok(Self { teem, folder })
    }

    /// Runs a scene of the gallery, or else `toml`, with these options. Runs of different names may overlap.
    pub fn run(&self, name: &str, toml: Option<&str>, options: &str) -> Result<Calls> {
        let folder = self.folder.join("runs").join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("submits"), "")?;
        let mut teem = self.with_driver(&self.teem, "idle.json");
        match toml {
            Some(toml) => {
                fs::write(folder.join("scene.toml"), toml)?;
                teem.args(["run", "scene.toml"])
            }
            None => teem.args(["run", name]),
        };
        teem.arg("--json").args(options.split(' ')).current_dir(&folder).env("IDLE_GPU_FOLDER", &folder);
        let summary = serde_json::from_str(&shell::read(&mut teem)?)?;

        let submit = |line: &str| -> Result<Submit> {
            match line.split(' ').map(str::parse).collect::<Result<Vec<u64>, _>>()?[..] {
                [dispatches, buffers, bind_groups, shaders] => {
                    Ok(Submit { dispatches, buffers, bind_groups, shaders })
                }
                _ => Err(format!("the driver wrote `{line}`").into()),
            }
        };
        let submits =
            fs::read_to_string(folder.join("submits"))?.lines().map(submit).collect::<Result<_>>()?;
        let shaders =
            (0..).map_while(|index| fs::read(folder.join(format!("{index:03}.spv"))).ok()).collect();
        Ok(Calls { summary, submits, shaders })
    }

    /// Compiles a shader, through a file of this name.
    pub fn registers(&self, name: &str, spirv: &[u8]) -> Result<Registers> {
        let file = self.folder.join("runs").join(name).with_extension("spv");
        fs::write(&file, spirv)?;
        let mut compiler = self.with_driver(&self.folder.join("registers"), "amd.json");
        compiler.arg(file).envs([("RADV_FORCE_FAMILY", "navi21"), ("MESA_SHADER_CACHE_DISABLE", "true")]);
        let printed = shell::read(&mut compiler)?;
        let figure = |key: &str| {
            let found = printed.split_whitespace().find_map(|pair| pair.strip_prefix(key)?.parse().ok());
            found.ok_or_else(|| format!("the compiler printed `{printed}`"))
        };
        Ok(Registers { used: figure("registers=")?, spilled: figure("spilled=")? })
    }

    fn with_driver(&self, program: &Path, manifest: &str) -> Command {
        let mut command = Command::new(program);
        // Newer loaders read the first of these before the second.
        for variable in ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"] {
            command.env(variable, self.folder.join(manifest));
        }
        command.env("NODEVICE_SELECT", "1");
        command
    }
}
