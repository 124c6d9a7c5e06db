//! Creating and destroying a system, and what is kept beside it for C's sake.

use std::{
    ffi::{CStr, CString},
    mem::MaybeUninit,
    sync::Mutex,
};

use motes::{Error, Features, Host, Light, Loader, Motes, ReadyEffect, Result, ash};
use slotmap::{DefaultKey, SlotMap};

use crate::{
    arguments::{given, handle},
    handles::MotesSystem,
    lights::MotesEmittedLight,
    memory::{MotesAllocator, own_allocator},
    result::{MotesResult, answer, call, lock},
    stats::MotesPassTime,
    table::Table,
    vulkan::*,
};

/// What Motes can use, but works without. Set only what you have enabled.
#[repr(C)]
pub struct MotesFeatures {
    /// `shaderInt64` and `shaderBufferInt64Atomics`, which make additive particles faster.
    pub int64_atomics: bool,
    /// `meshShader` of `VK_EXT_mesh_shader`, for `MOTES_EXPANSION_MESH`.
    pub mesh_shader: bool,
    /// `textureCompressionBC`, with which compressed files stay compressed.
    pub texture_compression_bc: bool,
    /// `independentBlend`, for a target with several colour attachments.
    pub independent_blend: bool,
    /// The instance extension `VK_EXT_debug_utils`, to name objects and label passes.
    pub debug_utils: bool,
}

/// Your device. Motes needs Vulkan 1.2, and no extension or feature.
#[repr(C)]
pub struct MotesHost {
    /// Every Vulkan function comes from this, so Motes links to no loader.
    pub get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    /// Made with an API version of 1.2 or later.
    pub instance: VkInstance,
    /// The device's physical device.
    pub physical_device: VkPhysicalDevice,
    /// It outlives the system.
    pub device: VkDevice,
    /// The family of the one queue that runs Motes' commands. It does graphics and compute.
    pub queue_family: u32,
    /// From 1 to 16. When you call `motes_update`, the frame this many before has finished.
    pub frames_in_flight: u32,
    /// May be null. It outlives the system, and is not externally synchronised.
    pub pipeline_cache: VkPipelineCache,
    /// The optional features that you have enabled.
    pub features: MotesFeatures,
    /// Where memory comes from. It is used until the system has been destroyed.
    pub allocator: MotesAllocator,
}

/// Creates a system with no effects and no views.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_create(
    host: Option<&MotesHost>,
    out: Option<&mut MaybeUninit<MotesSystem>>,
) -> MotesResult {
    answer(out, || {
        // SAFETY: the host vouches for its handles.
        let motes = unsafe { given("host", host)?.open()? };
        let (loader, ready) = (motes.loader(), Mutex::default());
        let state = Mutex::new((motes, Scratch::default()));
        Ok(MotesSystem { id: SYSTEMS.insert(System { ready, loader, state }) })
    })
}

/// Destroys a system and all that is in it, once every frame that it recorded has finished. It
/// first lets any call on another thread return. A null handle is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn motes_destroy(system: MotesSystem) -> MotesResult {
    call(|| SYSTEMS.remove(system.id))
}

impl MotesHost {
    /// # Safety
    ///
    /// As for [`Motes::new`], though anything may be null.
    unsafe fn open(&self) -> Result<Motes> {
        let physical_device = handle("physical_device", self.physical_device)?;
        let callbacks = self.allocator.callbacks()?;
        let features = Features {
            int64_atomics: self.features.int64_atomics,
            mesh_shader: self.features.mesh_shader,
            texture_compression_bc: self.features.texture_compression_bc,
            independent_blend: self.features.independent_blend,
            debug_utils: self.features.debug_utils,
        };
        // SAFETY: the caller's promise is the same.
        unsafe {
            let (instance, device) = &self.load_functions()?;
            let Self { queue_family, frames_in_flight, pipeline_cache, .. } = *self;
            macro_rules! with {
                ($allocator:expr) => {
                    Motes::new(&Host {
                        instance,
                        physical_device,
                        device,
                        allocator: $allocator,
                        queue_family,
                        frames_in_flight,
                        pipeline_cache,
                        features,
                    })
                };
            }
            match callbacks {
                Some(callbacks) => with!(callbacks),
                None => with!(own_allocator(instance, physical_device, device)?),
            }
        }
    }

    /// `ash` puts a stub that aborts in the place of a missing function, so this looks for one of
    /// each version and extension first.
    ///
    /// # Safety
    ///
    /// As for [`open`](Self::open).
    unsafe fn load_functions(&self) -> Result<(ash::Instance, ash::Device)> {
        let get_instance_proc_addr = given("get_instance_proc_addr", self.get_instance_proc_addr)?;
        let (instance, device) =
            (handle("instance", self.instance)?, handle("device", self.device)?);
        let require = |is_met: bool, name: &CStr, remedy: &str| {
            let missing = || Error::Unsupported(format!("{name:?} cannot be found: {remedy}"));
            is_met.then_some(()).ok_or_else(missing)
        };
        let newer = "create the instance and the device for Vulkan 1.2 or later";
        // SAFETY: the handles and the function are the host's, and none is null.
        unsafe {
            for name in [c"vkGetDeviceProcAddr", c"vkGetPhysicalDeviceProperties2"] {
                require(get_instance_proc_addr(instance, name.as_ptr()).is_some(), name, newer)?;
            }
            let instance = ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, instance);
            let MotesFeatures { mesh_shader, debug_utils, .. } = self.features;
            let enable = "enable its extension, or leave it out of `features`";
            for (is_needed, name, remedy) in [
                (true, c"vkGetSemaphoreCounterValue", newer),
                (mesh_shader, c"vkCmdDrawMeshTasksIndirectEXT", enable),
                (debug_utils, c"vkSetDebugUtilsObjectNameEXT", enable),
            ] {
                let is_found = instance.get_device_proc_addr(device, name.as_ptr()).is_some();
                require(is_found || !is_needed, name, remedy)?;
            }
            let device = ash::Device::load(instance.fp_v1_0(), device);
            Ok((instance, device))
        }
    }
}

static SYSTEMS: Table<System> = Table::new("system");

/// Loading needs no part of `state`, and so holds up no frame.
pub(crate) struct System {
    pub ready: Mutex<SlotMap<DefaultKey, ReadyEffect>>,
    pub loader: Loader,
    pub state: Mutex<(Motes, Scratch)>,
}

/// Arrays and text on their way to or from C. They are kept, so a warm frame allocates nothing.
#[derive(Default)]
pub(crate) struct Scratch {
    pub lights: Vec<Light>,
    pub emitted_lights: Vec<MotesEmittedLight>,
    pub passes: Vec<MotesPassTime>,
    pub calibration: CString,
}

impl MotesSystem {
    pub(crate) fn shared<T>(self, body: impl FnOnce(&System) -> Result<T>) -> Result<T> {
        SYSTEMS.read(self.id, body)
    }

    pub(crate) fn with_scratch<T>(
        self,
        body: impl FnOnce(&mut Motes, &mut Scratch) -> Result<T>,
    ) -> Result<T> {
        self.shared(|system| {
            let (motes, scratch) = &mut *lock(&system.state);
            body(motes, scratch)
        })
    }

    /// Runs the body of a function that C has called on this system.
    pub(crate) fn call(self, body: impl FnOnce(&mut Motes) -> Result<()>) -> MotesResult {
        call(|| self.with_scratch(|motes, _| body(motes)))
    }

    /// The same for one that has an output.
    pub(crate) fn answer<T>(
        self,
        out: Option<&mut MaybeUninit<T>>,
        body: impl FnOnce(&mut Motes) -> Result<T>,
    ) -> MotesResult {
        answer(out, || self.with_scratch(|motes, _| body(motes)))
    }
}
