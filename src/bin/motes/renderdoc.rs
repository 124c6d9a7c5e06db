//! Running under RenderDoc, and asking it for a capture.

use std::{
    env,
    ffi::c_void,
    fs::File,
    io::{self, Seek, Write},
    mem::ManuallyDrop,
    path::{Path, PathBuf},
    process::Command,
    ptr,
};

use anyhow::{Context, Result, anyhow, ensure};
use motes::{ash, headless::Gpu};

use crate::output::Output;

/// Has the Vulkan loader turn on RenderDoc's layer.
const SWITCH: &str = "ENABLE_VULKAN_RENDERDOC_CAPTURE";

/// Whether RenderDoc's layer is on, by [`relaunch`] or because RenderDoc launched this process.
pub fn is_on() -> bool {
    env::var_os(SWITCH).is_some_and(|value| value == "1")
}

/// Starts this command again with RenderDoc's layer on. It returns only in the new process.
pub fn relaunch() -> Result<()> {
    if is_on() {
        return pin_layer();
    }
    // The lack of a driver is best reported without the layer.
    Gpu::devices()?;
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1)).env(SWITCH, "1");
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    };
    Err(error).context("cannot start again under RenderDoc")
}

/// Keeps the layer in memory for good. Otherwise the loader loads and unloads it to list the
/// instance extensions, and the thread that it has started by then runs on into unmapped code.
fn pin_layer() -> Result<()> {
    // SAFETY: the system's Vulkan loader is safe to load, and the instance is never used.
    unsafe {
        let entry = ManuallyDrop::new(ash::Entry::load()?);
        let instance = entry.create_instance(&Default::default(), None)?;
        // The API's handle on the library is never closed.
        let pinned = RenderDoc::attached().map(drop);
        instance.destroy_instance(None);
        pinned
    }
}

/// RenderDoc's in-application API.
pub struct RenderDoc(renderdoc::RenderDoc<renderdoc::V141>);

impl RenderDoc {
    /// The RenderDoc that this process runs under. Unless it was [relaunched](relaunch), open the
    /// device first: that is what loads the layer.
    pub fn attached() -> Result<Self> {
        let advice = match env::consts::OS {
            "macos" => "RenderDoc does not run on macOS, so use Xcode's Metal debugger",
            "windows" => {
                "run the installer from https://renderdoc.org; with the zip, register the layer \
                 by the warning in qrenderdoc's Launch Application tab"
            }
            _ => {
                "on Debian, install the package `renderdoc`; elsewhere, get RenderDoc from \
                 https://renderdoc.org, and run `renderdoccmd vulkanlayer --register --user`"
            }
        };
        let api = renderdoc::RenderDoc::new();
        api.map(Self).map_err(|_| anyhow!("RenderDoc's Vulkan layer was not found: {advice}"))
    }

    /// Captures all that `frame` submits.
    pub fn capture(&mut self, output: Output, frame: impl FnOnce() -> Result<()>) -> Result<()> {
        // RenderDoc's own keys and window go on writing there when the draft's folder has gone.
        let usual = self.0.get_capture_file_path_template().to_owned();
        let captured = output.finish_in(|folder| self.capture_into(folder, frame));
        self.0.set_capture_file_path_template(usual);
        captured
    }

    fn capture_into(
        &mut self,
        folder: &Path,
        frame: impl FnOnce() -> Result<()>,
    ) -> Result<PathBuf> {
        let (api, any) = (&mut self.0, ptr::null::<c_void>());
        ensure!(folder.to_str().is_some(), "RenderDoc needs a folder with a UTF-8 name");
        api.set_capture_file_path_template(folder.join("draft"));
        let index = api.get_num_captures();
        api.start_frame_capture(any, any);
        if let Err(error) = frame() {
            api.discard_frame_capture(any, any);
            return Err(error);
        }
        api.end_frame_capture(any, any);
        let (path, _) = api
            .get_capture(index)
            .context("RenderDoc made no capture; check the disk's space, or use a lower --count")?;
        check_whole(&path)?;
        Ok(path)
    }
}

/// RenderDoc does not report a failed write. But a file that ran out of room cannot grow.
fn check_whole(capture: &Path) -> io::Result<()> {
    let mut file = File::options().write(true).open(capture)?;
    let length = file.seek(io::SeekFrom::End(0))?;
    file.write_all(&vec![0; 1 << 20])?;
    file.set_len(length)?;
    file.sync_data()
}
