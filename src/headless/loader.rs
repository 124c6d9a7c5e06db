//! Finding the system's Vulkan loader, and what to install where there is none.

use std::{
    env::{self, consts::OS},
    fmt::Display,
    path::{Path, PathBuf},
};

use crate::error::{Error, Result};

pub fn load() -> Result<ash::Entry> {
    let sdk = env::var_os("VULKAN_SDK").map(PathBuf::from);
    // SAFETY: a Vulkan loader that the system or its user has installed is safe to load.
    unsafe {
        ash::Entry::load().or_else(|error| {
            let mut others = other_places(OS, sdk.as_deref()).into_iter();
            others.find_map(|path| ash::Entry::load_from(path).ok()).ok_or_else(|| no_driver(error))
        })
    }
}

/// Where a loader may be that the system's search for libraries passes over.
fn other_places(os: &str, sdk: Option<&Path>) -> Vec<PathBuf> {
    if os != "macos" {
        return Vec::new();
    }
    // The variable names either the SDK's `macOS` folder or the one above it.
    let sdk = sdk.into_iter().flat_map(|sdk| [sdk.join("lib"), sdk.join("macOS/lib")]);
    let folders = sdk.chain(["/usr/local/lib", "/opt/homebrew/lib"].map(PathBuf::from));
    folders.map(|folder| folder.join("libvulkan.1.dylib")).collect()
}

pub fn no_driver(cause: impl Display) -> Error {
    Error::Unsupported(format!("no Vulkan driver was found ({cause}): {}", driver_advice(OS)))
}

fn driver_advice(os: &str) -> &'static str {
    match os {
        "macos" => {
            "run `brew install molten-vk vulkan-loader`, or install the Vulkan SDK from \
             https://vulkan.lunarg.com and set VULKAN_SDK"
        }
        "windows" => "install the latest driver from your GPU's maker, which includes Vulkan",
        _ => {
            "install your GPU's, or on Debian and Ubuntu the packages `libvulkan1` and \
             `mesa-vulkan-drivers`, which can also draw on the CPU"
        }
    }
}

pub fn no_validation_layer() -> Error {
    let package = match OS {
        "macos" => ", or run `brew install vulkan-validationlayers`",
        "windows" => "",
        _ => ", or on Debian and Ubuntu the package `vulkan-validationlayers`",
    };
    Error::Unsupported(format!(
        "the Vulkan validation layer is missing: install the Vulkan SDK{package}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macos_is_searched_in_the_sdk_first_and_then_where_installers_put_the_loader() {
        let folders = ["/sdk/lib", "/sdk/macOS/lib", "/usr/local/lib", "/opt/homebrew/lib"];
        let files = folders.map(|folder| Path::new(folder).join("libvulkan.1.dylib"));
        assert_eq!(other_places("macos", Some(Path::new("/sdk"))), files);
        assert_eq!(other_places("macos", None), files[2..]);
    }

    #[test]
    fn each_system_gets_its_own_advice() {
        let advice = ["linux", "macos", "windows"].map(driver_advice);
        assert_eq!(advice.map(|advice| advice.contains("Debian")), [true, false, false]);
        assert_eq!(advice.map(|advice| advice.contains("brew")), [false, true, false]);
    }
}
