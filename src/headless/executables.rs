//! What a driver says of the code that it compiled: `VK_KHR_pipeline_executable_properties`.

use ash::{khr::pipeline_executable_properties, vk};

use super::devices::{offers, text};
use crate::error::Result;

/// A driver's figure for a compiled shader, such as its count of registers or of instructions.
#[derive(Clone, Debug, PartialEq)]
pub struct ShaderStatistic {
    /// In the driver's own words, which differ from one driver to the next.
    pub name: String,
    /// A yes or a no is 1 or 0.
    pub value: f64,
}

/// Whether a device has the extension and its one feature.
///
/// # Safety
///
/// `device` belongs to `instance`, and `extensions` are those that it offers.
pub unsafe fn are_offered(
    instance: &ash::Instance,
    device: vk::PhysicalDevice,
    extensions: &[vk::ExtensionProperties],
) -> bool {
    let mut feature = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default();
    if offers(extensions, pipeline_executable_properties::NAME) {
        let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut feature);
        // SAFETY: the caller vouches for the handles, and the device knows all that is in the chain.
        unsafe { instance.get_physical_device_features2(device, &mut chain) };
    }
    feature.pipeline_executable_info == vk::TRUE
}

/// The statistics of all that a pipeline's vertex shader was compiled to.
///
/// # Safety
///
/// The device has `pipelineExecutableInfo` on, and made `pipeline` with `CAPTURE_STATISTICS_KHR`.
pub unsafe fn vertex_statistics(
    device: &pipeline_executable_properties::Device,
    pipeline: vk::Pipeline,
) -> Result<Vec<ShaderStatistic>> {
    let mut found = Vec::new();
    let whole = vk::PipelineInfoKHR::default().pipeline(pipeline);
    // SAFETY: the caller vouches for the feature and the pipeline.
    let executables = unsafe { device.get_pipeline_executable_properties(&whole)? };
    for (index, executable) in (0..).zip(&executables) {
        if executable.stages.contains(vk::ShaderStageFlags::VERTEX) {
            let part =
                vk::PipelineExecutableInfoKHR::default().pipeline(pipeline).executable_index(index);
            // SAFETY: the same, and the index is below the count of executables.
            let statistics = unsafe { device.get_pipeline_executable_statistics(&part)? };
            found.push((text(executable.name_as_c_str()), statistics));
        }
    }
    Ok(flatten(&found))
}

/// A tiler compiles a vertex shader twice, and each name then begins with its executable's.
fn flatten(
    executables: &[(String, Vec<vk::PipelineExecutableStatisticKHR>)],
) -> Vec<ShaderStatistic> {
    let each = executables.iter().flat_map(|(executable, statistics)| {
        statistics.iter().filter_map(move |statistic| {
            let name = text(statistic.name_as_c_str());
            let name = if executables.len() > 1 { format!("{executable}: {name}") } else { name };
            Some(ShaderStatistic { name, value: number(statistic)? })
        })
    });
    each.collect()
}

fn number(statistic: &vk::PipelineExecutableStatisticKHR) -> Option<f64> {
    use vk::PipelineExecutableStatisticFormatKHR as Format;
    // An integer too long to keep every digit is a hash, and counts nothing.
    let exact = |whole: f64| (whole.abs() < 2_f64.powi(53)).then_some(whole);
    // SAFETY: the format says which member of the union was written.
    unsafe {
        match statistic.format {
            Format::BOOL32 => Some(statistic.value.b32.into()),
            Format::INT64 => exact(statistic.value.i64 as f64),
            Format::UINT64 => exact(statistic.value.u64 as f64),
            Format::FLOAT64 => Some(statistic.value.f64),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use vk::{
        PipelineExecutableStatisticFormatKHR as Format,
        PipelineExecutableStatisticValueKHR as Value,
    };

    use super::*;

    #[test]
    fn each_format_is_read_and_only_a_second_executable_lengthens_the_names() {
        let statistics = [
            (c"Registers", Format::UINT64, Value { u64: 24 }),
            (c"Balance", Format::INT64, Value { i64: -3 }),
            (c"Cycles", Format::FLOAT64, Value { f64: 2.5 }),
            (c"Spills\xff", Format::BOOL32, Value { b32: vk::TRUE }),
            (c"Hash", Format::UINT64, Value { u64: u64::MAX }),
            (c"Of a later format", Format::from_raw(99), Value { u64: 0 }),
        ]
        .map(|(name, format, value)| {
            vk::PipelineExecutableStatisticKHR::default().format(format).value(value).name(name)
        })
        .map(Result::unwrap);
        let read = |names: &[&str]| -> Vec<_> {
            let executables: Vec<_> =
                names.iter().map(|&name| (name.to_owned(), statistics.to_vec())).collect();
            let found = flatten(&executables).into_iter();
            found.map(|ShaderStatistic { name, value }| format!("{name} {value}")).collect()
        };
        assert_eq!(read(&["VS"]), ["Registers 24", "Balance -3", "Cycles 2.5", "Spills\u{fffd} 1"]);
        let both = read(&["VS", "Binning VS"]);
        assert_eq!([&both[0], &both[4]], ["VS: Registers 24", "Binning VS: Registers 24"]);
    }
}
