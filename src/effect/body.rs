//! A particle as a solid body: its mesh, its turning, and its coming to rest.

use std::{borrow::Cow, path::Path};

use super::{
    Blend, Effect, EffectError, Emitter, Model, Range, Surface, Texture, billboard::Billboard,
    disk, error::Fault, mesh::Library,
};

impl Emitter {
    /// Whether its particles are opaque, and so write depth: cut-outs, and meshes that do not add.
    pub fn is_opaque(&self) -> bool {
        self.blend == Blend::Cutout || self.mesh.is_some() && self.blend == Blend::Alpha
    }

    fn has<T: Default + PartialEq>(&self, key: &str, value: &Range<T>) -> bool {
        *value != Range::default() || self.is_bound(key)
    }

    /// Whether it is a mesh that points along its path.
    pub(crate) fn has_heading(&self) -> bool {
        self.mesh.is_some() && self.billboard == Billboard::Velocity
    }

    /// Whether its particles keep their own facing, which `rotation` and `tumble` can then change.
    pub(crate) fn can_turn(&self) -> bool {
        self.mesh.is_some() || self.billboard == Billboard::Fixed
    }

    pub(crate) fn tumbles(&self) -> bool {
        self.can_turn() && self.has("tumble", &self.tumble)
    }

    pub(crate) fn rebounds(&self) -> bool {
        !self.colliders.is_empty() && !self.die_on_collision
    }

    pub(crate) fn lies_flat(&self) -> bool {
        self.lie_flat && self.can_turn() && !self.has_heading() && self.rebounds()
    }

    /// Whether anything but `roll` and `spin` turns its particles.
    pub(crate) fn turns(&self) -> bool {
        self.can_turn() && self.has("rotation", &self.rotation)
            || self.tumbles()
            || self.lies_flat()
    }

    /// Whether its particles collide as balls, and not as points.
    pub(crate) fn is_wide(&self) -> bool {
        !self.colliders.is_empty() && self.has("radius", &self.radius)
    }

    /// Whether lying on a collider changes how its particles turn. A sprite with no radius spins on.
    pub(crate) fn rests(&self) -> bool {
        let rolls = self.has("spin", &self.spin) && (self.mesh.is_some() || self.is_wide());
        self.rebounds() && (rolls || self.tumbles() || self.lies_flat() || self.has_heading())
    }

    /// Whether its own texture is on its mesh, in place of any that the mesh has.
    pub(crate) fn dresses_mesh(&self) -> bool {
        self.mesh.is_some() && self.texture != Texture::SoftDisc
    }

    /// Whether it has a mesh, and no texture but the default, which a mesh does not take.
    pub(super) fn has_bare_mesh(&self) -> bool {
        self.mesh.is_some() && !self.dresses_mesh()
    }

    /// The mesh's own textures that are drawn, each with its surface and that one's index.
    pub(crate) fn mesh_textures(&self) -> impl Iterator<Item = (usize, &Surface, &Texture)> {
        let mesh = self.mesh.as_ref().and_then(Model::held).filter(|_| !self.dresses_mesh());
        mesh.into_iter().flat_map(|mesh| mesh.textures())
    }

    /// The least alpha of a texture on its mesh that is opaque, if any of that texture is cut away.
    pub(super) fn least_opaque_on_mesh(&self, texture: &Texture, own: Option<f32>) -> Option<f32> {
        let is_cut = self.is_opaque() && !texture.load().is_ok_and(|image| image.is_opaque());
        is_cut.then(|| own.unwrap_or(self.cutoff).max(1e-6))
    }

    /// The same for whichever texture a surface of its mesh shows.
    pub(crate) fn least_opaque_of_surface(&self, index: usize) -> Option<f32> {
        match self.mesh_textures().find(|it| it.0 == index) {
            Some((_, surface, texture)) => self.least_opaque_on_mesh(texture, surface.cutoff),
            None => self.least_opaque(),
        }
    }
}

impl Effect {
    /// The files from which its particles' meshes come, with their buffers and images, each once.
    pub fn mesh_files(&self) -> Vec<&Path> {
        let models = self.emitters.iter().flat_map(|emitter| &emitter.mesh);
        disk::each_once(models.flat_map(Model::files))
    }

    pub(super) fn read_mesh_files(&mut self, base_dir: &Path) -> Result<(), Fault> {
        let mut library = Library::new();
        for (index, emitter) in self.emitters.iter_mut().enumerate() {
            let read = emitter.mesh.as_mut().map_or(Ok(()), |it| it.read(base_dir, &mut library));
            read.map_err(|fault| fault.under("mesh").under_item("emitter", index))?;
        }
        Ok(())
    }

    /// Itself, once every [`Model::File`] has been read.
    pub(crate) fn with_meshes(&self) -> Result<Cow<'_, Self>, EffectError> {
        let mut effect = Cow::Borrowed(self);
        if self.emitters.iter().any(|emitter| matches!(emitter.mesh, Some(Model::File(_)))) {
            effect.to_mut().read_mesh_files(Path::new(""))?;
        }
        Ok(effect)
    }
}
