//! A Vulkan instance of our own, and what its validation layer says.

use std::{
    ffi::{CStr, c_void},
    sync::Mutex,
};

use ash::vk;

use super::{
    GpuOptions,
    devices::offers,
    loader::{self, no_driver, no_validation_layer},
};
use crate::{error::Result, gpu::lock};

pub struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub has_debug_utils: bool,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    /// Boxed, since the layer holds its address.
    messages: Box<Mutex<Vec<String>>>,
}

impl Instance {
    pub fn new(options: &GpuOptions) -> Result<Self> {
        use ash::{ext::debug_utils, khr::portability_enumeration};
        let entry = loader::load()?;
        // SAFETY: the loader is loaded.
        let offered =
            unsafe { entry.enumerate_instance_extension_properties(None) }.map_err(no_driver)?;
        let has_debug_utils = offers(&offered, debug_utils::NAME);
        let is_portable = offers(&offered, portability_enumeration::NAME);
        let mut extensions = options.instance_extensions.clone();
        extensions.extend((has_debug_utils || options.validate).then_some(debug_utils::NAME));
        extensions.extend(is_portable.then_some(portability_enumeration::NAME));
        extensions.extend(options.validate.then_some(ash::ext::validation_features::NAME));

        let (extensions, layers) =
            (pointers(&extensions), pointers(&[c"VK_LAYER_KHRONOS_validation"]));
        let application = vk::ApplicationInfo::default()
            .application_name(c"motes")
            .api_version(vk::API_VERSION_1_2);
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&[
            vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION,
        ]);
        let mut info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_extension_names(&extensions);
        if is_portable {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        if options.validate {
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        // SAFETY: all that `info` points at is alive.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|error| match error {
            vk::Result::ERROR_LAYER_NOT_PRESENT => no_validation_layer(),
            other => no_driver(other),
        })?;

        let mut instance =
            Self { entry, raw, has_debug_utils, messenger: None, messages: Box::default() };
        if options.validate {
            use vk::{
                DebugUtilsMessageSeverityFlagsEXT as Severity,
                DebugUtilsMessageTypeFlagsEXT as Type,
            };
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(Severity::WARNING | Severity::ERROR)
                .message_type(Type::VALIDATION)
                .pfn_user_callback(Some(collect_message))
                .user_data(std::ptr::from_ref(&*instance.messages).cast_mut().cast());
            // SAFETY: the extension is enabled, and `drop` destroys the messenger before the messages.
            instance.messenger =
                Some(unsafe { instance.debug_utils().create_debug_utils_messenger(&info, None)? });
        }
        Ok(instance)
    }

    /// What the validation layer has said since the last call.
    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut *lock(&self.messages))
    }

    fn debug_utils(&self) -> ash::ext::debug_utils::Instance {
        ash::ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: `Opened` has destroyed its device by now.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

unsafe extern "system" fn collect_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the address of `Instance::messages`, which outlives it.
    let (text, messages) =
        unsafe { ((*data).message_as_c_str(), &*messages.cast::<Mutex<Vec<String>>>()) };
    let mut messages = lock(messages);
    if messages.len() < 8 {
        messages.push(text.unwrap_or_default().to_string_lossy().into_owned());
    }
    vk::FALSE
}

pub fn pointers(names: &[&CStr]) -> Vec<*const std::ffi::c_char> {
    names.iter().map(|name| name.as_ptr()).collect()
}
