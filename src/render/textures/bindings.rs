//! The descriptors through which shaders see the stores and the lent images.

use std::sync::{Arc, Weak};

use ash::vk::{self, DescriptorType as Type, Handle};
use glam::UVec2;

use super::{
    backing::Backing,
    stores::{Loan, SLOTS, Shown},
};
use crate::{
    compile::texture::Storage,
    effect::Lent,
    error::Result,
    gpu::{Binding, Buffer, Device, Sampler},
    layout::glsl::*,
};

/// Those before the slots'.
const FIXED: usize = (BIND_IMAGES - BIND_CELLS) as usize;
pub const COUNT: usize = FIXED + SLOTS;

/// Each binding's number, type and length.
pub const LAYOUT: [(u32, Type, u32); COUNT] = {
    let mut layout = [(0, Type::COMBINED_IMAGE_SAMPLER, 1); COUNT];
    let mut index = 0;
    while index < COUNT {
        layout[index].0 = BIND_CELLS + index as u32;
        if layout[index].0 < BIND_HALF_ATLAS {
            layout[index].1 = Type::UNIFORM_TEXEL_BUFFER;
        }
        index += 1;
    }
    layout
};

pub struct Descriptors {
    /// Stands in for any image that is not there.
    pub blank: Arc<Backing>,
    in_texels: Sampler,
    normalised: Sampler,
    /// The images that added effects have been lent. Any other view may have been destroyed.
    lent: [Weak<Lent>; SLOTS],
}

impl Descriptors {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            blank: Backing::new(device, Storage::ByteAtlas, UVec2::ONE)?,
            in_texels: Sampler::bilinear_in_texels(device)?,
            normalised: Sampler::bilinear(device)?,
            lent: Default::default(),
        })
    }

    /// Binds a lent image for as long as the result is held.
    pub fn bind(&mut self, loan: &Loan) -> Arc<Lent> {
        let bound = self.lent[loan.slot].upgrade().unwrap_or_else(|| Arc::new(loan.image));
        self.lent[loan.slot] = Arc::downgrade(&bound);
        bound
    }

    pub fn bindings<'a>(&self, cells: &'a Buffer, shown: &'a Shown) -> [(u32, Binding<'a>); COUNT] {
        // Nothing is read from an empty store, so any buffer of whole numbers stands in for one.
        let buffer = |backing: &'a Option<Arc<Backing>>| {
            Binding::Texels(backing.as_deref().and_then(Backing::buffer).unwrap_or(cells))
        };
        let image = |backing: &Option<Arc<Backing>>, sampler: &Sampler| {
            let image = backing.as_ref().unwrap_or(&self.blank).image();
            let view = image.expect("an atlas is an image").view;
            sampled(sampler, view, vk::ImageLayout::GENERAL)
        };
        let [tables, texels, half_atlas, byte_atlas] = &shown.own;
        LAYOUT.map(|(number, ..)| {
            let binding = match number {
                BIND_CELLS => Binding::Texels(cells),
                BIND_MIP_TABLES => buffer(tables),
                BIND_TEXELS => buffer(texels),
                BIND_HALF_ATLAS => image(half_atlas, &self.in_texels),
                BIND_BYTE_ATLAS => image(byte_atlas, &self.in_texels),
                _ => {
                    let slot = (number - BIND_IMAGES) as usize;
                    match self.lent[slot].upgrade().as_deref() {
                        Some(&Lent { view, layout, .. }) => {
                            let view = vk::ImageView::from_raw(view);
                            sampled(&self.normalised, view, vk::ImageLayout::from_raw(layout))
                        }
                        None => image(&shown.slots[slot], &self.normalised),
                    }
                }
            };
            (number, binding)
        })
    }
}

fn sampled(
    sampler: &Sampler,
    image_view: vk::ImageView,
    image_layout: vk::ImageLayout,
) -> Binding<'static> {
    Binding::Sampled(vk::DescriptorImageInfo { sampler: sampler.raw, image_view, image_layout })
}
