//! What a mesh takes from a glTF material: its base colour, its cutoff and its sides.

use std::{collections::HashMap, sync::Arc};

use glam::{Affine2, Vec4};
use gltf::json::{
    self, Index, Material,
    material::AlphaMode,
    texture::{Info, WrappingMode},
    validation::Checked::Valid,
};

use super::{
    Decoded,
    data::{Data, Resource, item},
};
use crate::effect::{
    Alpha, Channels, Encoding, Image, ImageFile, Surface, Vertex, Wrap, limits, texture::decode,
};

/// A material, as what goes into its vertices and the surface that is left.
pub struct Paint {
    pub uv_set: u32,
    uv_transform: Affine2,
    factor: Vec4,
    is_opaque: bool,
    surface: Surface,
}

impl Paint {
    pub fn apply(&self, vertex: Vertex) -> Vertex {
        let color = vertex.color * self.factor;
        Vertex {
            uv: self.uv_transform.transform_point2(vertex.uv),
            color: color.with_w(if self.is_opaque { 1.0 } else { color.w.min(1.0) }),
            ..vertex
        }
    }
}

/// The triangles so far, by their surface.
#[derive(Default)]
pub struct Palette {
    pub lists: Vec<(Vec<[u32; 3]>, Surface)>,
    /// By the image's index, and whether its alpha is ignored.
    images: HashMap<(usize, bool), Arc<Image>>,
    pixels: u64,
}

impl Palette {
    pub fn add(&mut self, paint: &Paint, triangles: impl Iterator<Item = [u32; 3]>) {
        match self.lists.iter_mut().take(limits::MESH_SURFACES).find(|it| it.1 == paint.surface) {
            Some((list, _)) => list.extend(triangles),
            None => self.lists.push((triangles.collect(), paint.surface.clone())),
        }
    }

    pub fn paint(&mut self, data: &Data, index: Option<Index<Material>>) -> Decoded<Paint> {
        let plain = Material::default();
        let material = index.map_or(Ok(&plain), |index| item(data.root, index))?;
        let (base, mode) = (&material.pbr_metallic_roughness, material.alpha_mode);
        let cutoff = material.alpha_cutoff.unwrap_or_default().0.clamp(0.0, 1.0);
        let mut paint = Paint {
            uv_set: 0,
            uv_transform: Affine2::IDENTITY,
            factor: base.base_color_factor.0.into(),
            is_opaque: !matches!(mode, Valid(AlphaMode::Mask | AlphaMode::Blend)),
            surface: Surface {
                cutoff: (mode == Valid(AlphaMode::Mask)).then_some(cutoff),
                two_sided: material.double_sided,
                ..Surface::default()
            },
        };
        if let Some(info) = &base.base_color_texture {
            self.texture(data, info, &mut paint)?;
        }
        Ok(paint)
    }

    fn texture(&mut self, data: &Data, info: &Info, paint: &mut Paint) -> Decoded<()> {
        let texture = item(data.root, info.index)?;
        if texture.source.value() == u32::MAX as usize {
            return Err("a texture is only in an extension's format, so export PNG or JPEG".into());
        }
        paint.surface.texture = Some(self.image(data, texture.source, paint.is_opaque)?);
        if let Some(sampler) = texture.sampler {
            let sampler = item(data.root, sampler)?;
            paint.surface.wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
                Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
                Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
                _ => Wrap::Repeat,
            });
        }
        paint.uv_set = info.tex_coord;
        if let Some(it) = info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref()) {
            // Its rotation is anticlockwise with V pointing down.
            let (scale, angle, offset) = (it.scale.0.into(), -it.rotation.0, it.offset.0.into());
            paint.uv_transform = Affine2::from_scale_angle_translation(scale, angle, offset);
            paint.uv_set = it.tex_coord.unwrap_or(info.tex_coord);
        }
        Ok(())
    }

    fn image(
        &mut self,
        data: &Data,
        index: Index<json::Image>,
        is_opaque: bool,
    ) -> Decoded<Arc<Image>> {
        if let Some(image) = self.images.get(&(index.value(), is_opaque)) {
            return Ok(image.clone());
        }
        let resource = match item(data.root, index)? {
            json::Image { buffer_view: Some(view), .. } => {
                Resource::Bytes(data.view(*view)?.into())
            }
            json::Image { uri: Some(uri), .. } => data.resource(uri)?,
            _ => return Err(format!("image {index} has no data").into()),
        };
        // A base colour is sRGB, whatever its file states.
        let (encoding, alpha) = (Some(Encoding::Srgb), is_opaque.then_some(Alpha::Opaque));
        let image = Arc::new(match resource {
            Resource::File(path) => {
                decode::pixels(&ImageFile { path, encoding, alpha }, Channels::Color)?
            }
            Resource::Bytes(bytes) => {
                let path = format!("in its image {index}").into();
                decode::embedded(&ImageFile { path, encoding, alpha }, bytes)?
            }
        });
        self.pixels += u64::from(image.size().element_product());
        if self.pixels > limits::TEXTURE_PIXELS {
            return Err(format!("its images pass {} pixels", limits::TEXTURE_PIXELS).into());
        }
        self.images.insert((index.value(), is_opaque), image.clone());
        Ok(image)
    }
}
