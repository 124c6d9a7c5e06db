//! Vulkan's types, under the names that its own header gives them.

pub use motes::ash::vk::{
    Buffer as VkBuffer, CommandBuffer as VkCommandBuffer, DescriptorSet as VkDescriptorSet,
    DescriptorSetLayout as VkDescriptorSetLayout, Device as VkDevice, DeviceSize as VkDeviceSize,
    Format as VkFormat, Image as VkImage, ImageLayout as VkImageLayout, ImageView as VkImageView,
    IndexType as VkIndexType, Instance as VkInstance, MemoryPropertyFlags as VkMemoryPropertyFlags,
    MemoryRequirements as VkMemoryRequirements, PhysicalDevice as VkPhysicalDevice,
    PipelineCache as VkPipelineCache, RenderPass as VkRenderPass, Result as VkResult,
    SampleCountFlags as VkSampleCountFlagBits, Viewport as VkViewport,
};

/// In C, any pointer to a function can be null.
/// cbindgen:ignore
#[allow(non_camel_case_types)]
pub type PFN_vkGetInstanceProcAddr = Option<motes::ash::vk::PFN_vkGetInstanceProcAddr>;
