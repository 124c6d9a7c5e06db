//! A host of our own, with no window, for tools and tests. Unlike the rest, it submits and waits.
//!
//! A [`Renderer`] plays an effect into a picture. It is a [`Player`] and a target of its own; the
//! viewer gives the same player a window.
//!
//! ```
//! use motes::{Effect, glam::uvec2, headless::{Gpu, Renderer, Settings}};
//!
//! let gpu = Gpu::new(&Default::default())?;
//! let settings = Settings { size: uvec2(320, 180), ..Settings::default() };
//! let mut renderer = Renderer::new(&gpu, &Effect::builtin("fog")?, &settings)?;
//! renderer.frame(0.5)?;
//! assert!(renderer.picture()?.total_light().x > 0.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bandwidth;
mod commands;
mod devices;
#[cfg(feature = "images")]
mod encode;
mod executables;
mod gpu;
mod graphics;
mod instance;
mod loader;
#[cfg(feature = "images")]
mod openexr;
mod picture;
mod player;
mod probe;
mod renderer;
mod rig;
mod settings;
mod submitter;
mod vertices;

pub use commands::{Clear, Commands, ImageUse};
pub use devices::DeviceInfo;
#[cfg(feature = "images")]
pub use encode::Format;
pub use executables::ShaderStatistic;
pub use gpu::{Gpu, GpuOptions};
pub use graphics::{Attachment, Graphics, Image, Readback};
#[cfg(feature = "images")]
pub use openexr::Exr;
pub use picture::Picture;
pub use player::{DepthBuffer, Drawing, Frame, Player};
pub use probe::{Arithmetic, VertexProbe};
pub use renderer::Renderer;
pub use settings::{Precision, Settings};
pub use submitter::FrameTime;
#[cfg(test)]
pub(crate) use submitter::Submitter;
