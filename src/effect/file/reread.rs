//! Reading an edited text again, without reading again the files that it names.

use std::path::Path;

use crate::effect::{
    Effect, EffectError, Emitter, Model, Scan, Shape, Texture, Warning, code::Supply, disk,
};

impl Effect {
    /// What [`load_with_warnings`](Self::load_with_warnings) would give if the file at `path` held
    /// `text`. The pictures, meshes, points, fields and code that this effect has read are taken from it,
    /// so an editor can call this in every frame of a drag.
    ///
    /// ```
    /// let effect = motes::Effect::from_toml("[[emitter]]\nrate = 500", ".")?;
    /// let (edited, _warnings) = effect.reread("[[emitter]]\nrate = 600", "sparks.toml")?;
    /// assert_eq!(edited.live_count(), 600);
    /// # Ok::<(), motes::effect::EffectError>(())
    /// ```
    pub fn reread(
        &self,
        text: &str,
        path: impl AsRef<Path>,
    ) -> Result<(Self, Vec<Warning>), EffectError> {
        super::check_length(text.len())?;
        let path = path.as_ref();
        super::read(text, path.parent().unwrap_or(path), Some(path), Supply::edit(path, text, self))
    }

    /// Takes what `earlier` has read of the same files. Only its textures' paths are resolved yet.
    pub(super) fn take_files_of(&mut self, earlier: &Self, base_dir: &Path) {
        let resolve = |path: &Path| disk::resolve(base_dir, path);
        let slots = Vec::from_iter(self.textures().map(|(slot, _)| slot));
        let decoded = Vec::from_iter(earlier.textures().filter(|(_, it)| it.file().is_some()));
        for (slot, texture) in slots.into_iter().zip(self.textures_mut()) {
            let mut alike = decoded.iter().filter(|(other, _)| other.channels() == slot.channels());
            if let Some((_, known)) = alike.find(|(_, known)| known.file() == texture.file()) {
                texture.clone_from(known);
            }
        }

        let shapes = || earlier.emitters.iter().map(|emitter| &emitter.shape);
        let models = Vec::from_iter(earlier.emitters.iter().flat_map(models_of));
        let take_model = |model: &mut Model| {
            let Model::File(path) = model else { return };
            let path = resolve(path);
            let is_same = |known: &&&Model| matches!(known, Model::Read(from, _) if *from == path);
            models.iter().find(is_same).into_iter().for_each(|known| model.clone_from(known));
        };
        for Emitter { mesh, shape, .. } in &mut self.emitters {
            mesh.iter_mut().for_each(take_model);
            match shape {
                Shape::Mesh(model) => take_model(model),
                Shape::Cloud(Scan::File(path)) => {
                    let path = resolve(path);
                    let is_same = |it: &&Shape| matches!(it, Shape::Cloud(Scan::Read(from, _)) if *from == path);
                    shapes().find(is_same).into_iter().for_each(|known| shape.clone_from(known));
                }
                Shape::Image { texture, .. } => {
                    let Some(mut file) = texture.file().cloned() else { continue };
                    file.path = resolve(&file.path);
                    let known = shapes().filter_map(picture_of).find(|it| it.file() == Some(&file));
                    known.into_iter().for_each(|known| texture.clone_from(known));
                }
                _ => {}
            }
        }
    }
}

fn models_of(emitter: &Emitter) -> impl Iterator<Item = &Model> {
    let shape = if let Shape::Mesh(model) = &emitter.shape { Some(model) } else { None };
    emitter.mesh.iter().chain(shape)
}

fn picture_of(shape: &Shape) -> Option<&Texture> {
    if let Shape::Image { texture, .. } = shape { Some(texture) } else { None }
}

#[cfg(all(test, feature = "images", feature = "ply"))]
mod tests {
    use super::*;

    #[test]
    fn an_edit_needs_none_of_the_files_that_have_been_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        image::RgbaImage::from_pixel(2, 2, [9, 99, 200, 128].into()).save(path("a.png")).unwrap();
        let header = "element vertex 1\nproperty float x\nproperty float y\nproperty float z";
        let cloud = format!("ply\nformat ascii 1.0\n{header}\nend_header\n1 2 3\n");
        std::fs::write(path("b.ply"), cloud).unwrap();
        let text = |rate: u32| {
            format!(
                "[[emitter]]\nrate = {rate}\ntexture = 'a.png'\nshape.points = 'b.ply'
                 [[emitter]]\nlighting.normal_map = 'a.png'\nshape.image.file = 'a.png'"
            )
        };
        let [first, second] =
            [1, 2].map(|rate| Effect::from_toml(&text(rate), folder.path()).unwrap());
        ["a.png", "b.ply"].into_iter().for_each(|name| std::fs::remove_file(path(name)).unwrap());

        assert!(first.reread(&text(2), path("e.toml")).unwrap().0 == second);
        assert!(Effect::default().reread(&text(2), path("e.toml")).is_err());
    }

    #[test]
    fn a_builtin_keeps_its_code() {
        let (effect, text) = (Effect::builtin("attractor"), Effect::builtin_source("attractor"));
        let effect = effect.unwrap();
        assert!(effect.reread(text.unwrap(), "nowhere/e.toml").unwrap().0 == effect);
    }
}
