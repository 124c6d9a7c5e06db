//! The library's one error type.

use ash::vk;

use crate::effect::EffectError;

/// The result of a call into Motes.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message gives the cause, and the remedy where there is one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An effect is not valid, or one of its textures cannot be read.
    #[error(transparent)]
    Effect(#[from] EffectError),
    /// A handle names an effect, instance or view that has been removed.
    #[error("this {0} has been removed, so its handle is stale")]
    Stale(&'static str),
    /// An argument makes no sense, or a call came out of order.
    #[error("{0}")]
    Invalid(String),
    /// The particles would not fit on the device.
    #[error("{wanted} particles do not fit on this device, which can hold {usable}: use fewer")]
    TooManyParticles {
        /// How many there would have to be room for.
        wanted: u64,
        /// How many like them there is room for.
        usable: u64,
    },
    /// The device, or the lack of one, cannot do what was asked.
    #[error("{0}")]
    Unsupported(String),
    /// The allocator failed.
    #[error(
        "cannot allocate GPU memory ({0}): use fewer particles, smaller textures or a lower resolution"
    )]
    Allocation(#[from] gpu_allocator::AllocationError),
    /// The driver reset the device, or it was unplugged.
    #[error(
        "the Vulkan device was lost: create it again, and if a frame took seconds, draw less in it"
    )]
    DeviceLost,
    /// Any other failure of a Vulkan call.
    #[error("Vulkan failed: {0}")]
    Vulkan(vk::Result),
    /// The validation layer, which a [`headless::Gpu`](crate::headless::Gpu) had on, complained.
    #[error("the Vulkan validation layer reported:\n{0}")]
    Validation(String),
}

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            other => Self::Vulkan(other),
        }
    }
}

/// Fails with [`Error::Invalid`] unless `holds`.
pub(crate) fn require(holds: bool, complaint: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(complaint.to_owned())) }
}
