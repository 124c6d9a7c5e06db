//! A view's buffers. Each starts tiny, and grows when a frame first needs it.

use std::sync::Arc;

use ash::vk::{self, Format};
use glam::{UVec2, Vec4Swizzles};

use super::Batch;
use crate::{
    Result,
    gpu::{Binding, Buffer, Device, Hazard, Image, Pool, Recorder},
    layout::{self, Control, Slice, glsl::*},
};

pub struct Scratch {
    pub control: Buffer,
    pub records: Pool,
    /// The two sides of the depth sort, the boxes of a slice, and the two sides of its entries.
    pairs: Buffer,
    counts: Buffer,
    sprites: Buffer,
    light: Buffer,
    carry: Buffer,
    layer: Option<Image>,
    /// The stride of the light that the last frame left, which is to be wiped.
    pub lit_stride: Option<u32>,
}

/// An image of the layer's format, in the general layout, for storage and sampling.
pub fn layer_image(recorder: &Recorder, name: &str, size: UVec2) -> Result<Image> {
    let usage = vk::ImageUsageFlags::STORAGE | vk::ImageUsageFlags::SAMPLED;
    let image = Image::new(recorder.device, name, size, Format::R32G32B32A32_SFLOAT, usage)?;
    recorder.initialise(&image);
    Ok(image)
}

impl Scratch {
    const CARRY_BYTES: u64 = 16;

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let empty = |name, format| Buffer::on_device(device, name, 0, format);
        Ok(Self {
            control: Buffer::on_device(
                device,
                "motes control",
                size_of::<Control>() as u64,
                Format::UNDEFINED,
            )?,
            records: Pool::new(device, "motes draw records")?,
            pairs: empty("motes sort pairs", Format::R32G32_UINT)?,
            counts: empty("motes scan counts", Format::R32_UINT)?,
            sprites: empty("motes sprites", Format::R32G32B32A32_UINT)?,
            light: empty("motes light", Format::R32G32_UINT)?,
            carry: empty("motes light carries", Format::R32G32B32A32_UINT)?,
            layer: None,
            lit_stride: None,
        })
    }

    /// In whole pairs of rows and whole blocks, as `light.glsl` lays them out.
    fn pixels(block: &layout::View) -> u64 {
        (u64::from(block.stride) * (block.bounds.w as u64).next_multiple_of(2))
            .next_multiple_of(512)
    }

    /// Whether the light of a view this large fits in one binding.
    pub fn can_scatter(device: &Device, block: &layout::View) -> bool {
        Self::pixels(block) * Self::CARRY_BYTES <= device.binding_bytes
    }

    pub fn reserve_light(&mut self, recorder: &mut Recorder, block: &layout::View) -> Result<()> {
        let pixels = Self::pixels(block);
        let light_bytes = 8 * u64::from(recorder.device.tuning.light_copies);
        for (buffer, bytes) in
            [(&mut self.light, light_bytes), (&mut self.carry, Self::CARRY_BYTES)]
        {
            if recorder.replace_if_smaller(buffer, pixels * bytes)? {
                recorder.zero(buffer);
                recorder.barrier(Hazard::BetweenPasses);
            }
        }
        self.lit_stride = Some(block.stride);
        Ok(())
    }

    /// Lays out the scratch arrays for the blended records, and makes room for them.
    pub fn reserve(
        &mut self,
        recorder: &mut Recorder,
        blended: &Batch,
        tiled: bool,
        [job_columns, job_rows]: [u32; 2],
    ) -> Result<Slice> {
        let device = recorder.device;
        let tuning = &device.tuning;
        let (records, sorted) = (blended.records as u32, blended.has(OCCLUDING));
        let sprite_bytes = 16
            * u64::from(if blended.has(LONG_SPRITES) {
                LONG_SPRITE_ROWS
            } else {
                SHORT_SPRITE_ROWS
            });
        let batch_entries = tuning.batch_entries.max(1);
        let most_sprites = (tuning.slice_sprites.max(1))
            .min(batch_entries.saturating_mul(MAX_BATCHES - 1))
            .min((device.binding_bytes / sprite_bytes).min(1 << 23) as u32);
        // The room grows in a few steps, which end early: past them, it is fixed.
        let room = |each: u32| {
            if tiled { records.max(256).next_power_of_two().saturating_mul(each) } else { 0 }
        };
        let capacity = room(8).min(most_sprites);
        let max_entries = room(256).min(tuning.slice_entries.min(1 << 23)).max(capacity);

        let keys = if sorted { records } else { 0 };
        let segments = (keys.max(max_entries) / tuning.min_segment + tuning.group_size)
            .min(tuning.max_segments);
        let counts = capacity.max(if sorted || tiled { segments << tuning.digit_bits } else { 0 });
        // A scatter leaves a count for each of its threads.
        let counts = counts.max(if tiled && !sorted {
            job_columns * job_rows * tuning.group_size + 1
        } else {
            0
        });
        let sums = counts.div_ceil(SCAN_RUN * SCAN_RUN) * (SCAN_RUN + 1);
        let pairs = 8 * u64::from(2 * keys + capacity + 2 * max_entries);
        if pairs > self.pairs.size {
            let size =
                pairs.max((self.pairs.size + self.pairs.size / 8).min(8 * device.max_texels));
            recorder.replace_if_smaller(&mut self.pairs, size)?;
        }
        recorder.replace_if_smaller(
            &mut self.counts,
            4 * u64::from((counts + sums).next_power_of_two()),
        )?;
        recorder.replace_if_smaller(&mut self.sprites, u64::from(capacity) * sprite_bytes)?;

        Ok(Slice {
            records,
            first_record: blended.first_record,
            capacity,
            max_entries,
            // Each digit moves the keys to the other side.
            order: 32_u32.div_ceil(tuning.digit_bits) % 2 * keys,
            boxes: 2 * keys,
            entries: 2 * keys + capacity,
            run: tuning.run,
            group_size: tuning.group_size,
            batch_entries,
            max_segments: tuning.max_segments,
            min_segment: tuning.min_segment,
            job_columns,
            job_rows,
            pixels_per_point: tuning.pixels_per_scattered_particle as f32,
            costs: tuning.costs(blended.variant.features),
            ..Slice::default()
        })
    }

    pub fn reserve_layer(&mut self, recorder: &mut Recorder, block: &layout::View) -> Result<()> {
        // Patches start at any pixel, and are stored whole.
        let most = recorder.device.limits.max_image_dimension2_d;
        let size =
            (block.bounds.zw().as_uvec2() + recorder.device.tuning.patch).min(UVec2::splat(most));
        if self.layer.as_ref().is_none_or(|layer| layer.size.cmplt(size).any()) {
            let old = self.layer.replace(layer_image(recorder, "motes layer", size)?);
            recorder.frame.retire(old);
        }
        Ok(())
    }

    /// `blank` stands in for a layer that has not been needed.
    pub fn bindings(&self, blank: &Image) -> [(u32, Binding<'_>); 13] {
        let layer = self.layer.as_ref().unwrap_or(blank);
        [
            (BIND_CONTROL, Binding::Buffer(&self.control)),
            (BIND_RECORDS, Binding::Pool(&self.records)),
            (BIND_RECORD_TEXELS, Binding::Pool(&self.records)),
            (BIND_PAIRS, Binding::Buffer(&self.pairs)),
            (BIND_PAIR_TEXELS, Binding::Buffer(&self.pairs)),
            (BIND_COUNTS, Binding::Buffer(&self.counts)),
            (BIND_SPRITES, Binding::Buffer(&self.sprites)),
            (BIND_SPRITE_TEXELS, Binding::Buffer(&self.sprites)),
            (BIND_LIGHT, Binding::Buffer(&self.light)),
            (BIND_LIGHT_TEXELS, Binding::Buffer(&self.light)),
            (BIND_CARRY, Binding::Buffer(&self.carry)),
            (BIND_CARRY_TEXELS, Binding::Buffer(&self.carry)),
            (BIND_LAYER, Binding::Image(layer.view, vk::ImageLayout::GENERAL)),
        ]
    }
}
