//! The sheets that a sampler filters, in one image.
//!
//! A new sheet takes a free part of it. When there is none, or when most of it is free, all are
//! packed afresh, and the GPU copies them to an image of the new size.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use crate::{
    Result,
    compile::texture::{
        packing::{Limit, Packer, Placement, area},
        sheet::{Sheet, Stored, TEXEL_BYTES, Texel, atlas_address},
    },
    gpu::{Binding, Device, Hazard, Image, Recorder, Sampler},
    layout::{glsl::ATLAS_ROW_BITS, is_worth_shrinking},
};

struct Place {
    packed: Placement,
    /// Where the image has the sheet, once it has been uploaded.
    held_at: UVec2,
}

pub struct Atlas {
    image: Image,
    sampler: Sampler,
    stored: Vec<Stored<Place>>,
    packer: Packer,
    limit: Limit,
    /// Whether the image is ready for use, and laid out as the packer says.
    is_current: bool,
}

fn new_image(device: &Arc<Device>, size: UVec2) -> Result<Image> {
    use vk::ImageUsageFlags as Usage;
    let usage = Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    Image::new(device, "motes atlas", size, vk::Format::R16G16B16A16_SFLOAT, usage)
}

pub fn limit(device: &Device) -> Limit {
    Limit {
        edge: device.limits.max_image_dimension2_d.min(1 << ATLAS_ROW_BITS),
        area: device.binding_bytes.min(device.heap_bytes / 8) / TEXEL_BYTES,
    }
}

impl Atlas {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            image: new_image(device, UVec2::ONE)?,
            sampler: Sampler::bilinear_in_texels(device)?,
            stored: Vec::new(),
            packer: Packer::new(UVec2::ONE),
            limit: limit(device),
            is_current: false,
        })
    }

    /// Each sheet, and the address of its top left texel.
    pub fn sheets(&self) -> impl Iterator<Item = (&Arc<Sheet>, u32)> {
        self.stored.iter().map(|stored| (&stored.sheet, atlas_address(stored.place.packed.corner)))
    }

    pub fn binding(&self) -> Binding<'_> {
        Binding::Sampled(vk::DescriptorImageInfo {
            sampler: self.sampler.raw,
            image_view: self.image.view,
            image_layout: vk::ImageLayout::GENERAL,
        })
    }

    /// Adds a sheet, if room can be made for one.
    pub fn add(&mut self, sheet: Sheet, texels: Vec<Texel>) -> Option<Arc<Sheet>> {
        let packed = self.packer.insert(sheet.size).or_else(|| self.grow(sheet.size))?;
        let place = Place { packed, held_at: packed.corner };
        Some(self.stored.push_mut(Stored::new(sheet, texels, place)).sheet.clone())
    }

    pub fn prune(&mut self) {
        for stored in self.stored.extract_if(.., |stored| stored.is_unused()) {
            self.packer.remove(stored.place.packed);
        }
    }

    pub fn forget_uploads(&mut self) {
        self.stored.iter_mut().for_each(Stored::forget_upload);
        self.is_current = false;
    }

    pub fn upload(&mut self, recorder: &mut Recorder) -> Result<()> {
        self.shrink(recorder);
        if !self.is_current {
            self.move_to(recorder, new_image(recorder.device, self.packer.size())?);
        }
        for Stored { sheet, place, pending } in &mut self.stored {
            if let Some(texels) = pending {
                let bytes = bytemuck::cast_slice(texels);
                recorder.write_image((&self.image, place.packed.corner), sheet.size, bytes)?;
                (*pending, place.held_at) = (None, place.packed.corner);
            }
        }
        Ok(())
    }

    fn sizes(&self) -> impl Iterator<Item = UVec2> {
        self.stored.iter().map(|stored| stored.sheet.size)
    }

    fn used_area(&self) -> u64 {
        self.sizes().map(area).sum()
    }

    /// Packs the sheets afresh with one more of `size`, and returns its place.
    fn grow(&mut self, size: UVec2) -> Option<Placement> {
        let sizes: Vec<_> = self.sizes().chain([size]).collect();
        // Exact the first time, and with an eighth to spare from then on, so that copying stays linear.
        let (packer, mut places) = Packer::fit(&sizes, self.used_area() / 8, self.limit)?;
        let last = places.pop();
        self.repack(packer, places);
        last
    }

    /// Moves the sheets to a smaller image, if that is worth it and there is memory for one.
    fn shrink(&mut self, recorder: &mut Recorder) {
        let held = area(self.packer.size());
        if is_worth_shrinking(self.used_area() * TEXEL_BYTES, held * TEXEL_BYTES)
            && let Some((packer, places)) =
                Packer::fit(&Vec::from_iter(self.sizes()), 0, self.limit)
            && area(packer.size()) < held
            && let Ok(smaller) = new_image(recorder.device, packer.size())
        {
            self.repack(packer, places);
            self.move_to(recorder, smaller);
        }
    }

    fn repack(&mut self, packer: Packer, places: Vec<Placement>) {
        self.stored.iter_mut().zip(places).for_each(|(stored, to)| stored.place.packed = to);
        (self.packer, self.is_current) = (packer, false);
    }

    /// Copies the uploaded sheets to their places in `image`, which replaces the present one.
    fn move_to(&mut self, recorder: &mut Recorder, image: Image) {
        let old = std::mem::replace(&mut self.image, image);
        recorder.initialise(&self.image);
        // The clear overwrites what the change of layout wrote.
        recorder.barrier(Hazard::BetweenPasses);
        // The sampler reads beyond a sheet's edge with a weight of 0, which would not cancel a NaN.
        recorder.zero_image(&self.image);
        // Copies and uploads overwrite what the clear wrote.
        recorder.barrier(Hazard::BetweenPasses);
        for Stored { sheet, place, pending } in &mut self.stored {
            if pending.is_none() {
                let from = std::mem::replace(&mut place.held_at, place.packed.corner);
                recorder.copy_image((&old, from), (&self.image, place.held_at), sheet.size);
            }
        }
        recorder.frame.retire(old);
        self.is_current = true;
    }
}
