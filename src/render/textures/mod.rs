//! The loaded effects' textures on the GPU.

mod atlas;
mod loader;
mod texel_buffer;

use std::{collections::HashMap, sync::Arc};

use ash::vk::{self, DescriptorType as Type};
use glam::UVec4;
use slotmap::SlotMap;

pub use self::loader::{EffectTextures, Sampling, TextureLoader};
use self::{atlas::Atlas, texel_buffer::TexelBuffer};
use crate::{
    Error, Result,
    compile::texture::{
        Cells,
        sheet::{Sheet, Storage, Texel},
    },
    effect::{TextureUse, limits},
    gpu::{Binding, Buffer, Device, Recorder},
    layout::{glsl::*, is_worth_shrinking},
};

const _: () = assert!(limits::FRAMES == 1 << CELL_BITS);

slotmap::new_key_type! {
    /// One effect's textures.
    pub struct TexturesId;
}

/// When textures that are added go to the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// In the next upload, whatever their size.
    AtOnce,
    /// Over as many uploads as they need.
    Spread,
}

struct Added {
    cells: Vec<(Arc<Sheet>, Cells)>,
    uses: Vec<(TextureUse, usize)>,
    /// Where each run of cells starts. Empty until they are uploaded.
    first_cells: Vec<u32>,
}

pub struct Textures {
    effects: SlotMap<TexturesId, Added>,
    texels: TexelBuffer,
    atlas: Atlas,
    cells: Buffer,
    tables: Buffer,
    changed: bool,
    loader: TextureLoader,
}

impl Textures {
    /// Its bindings of descriptor set 0: each one's number, type and length.
    pub const SLOTS: [(u32, Type, u32); 4] = [
        (BIND_CELLS, Type::UNIFORM_TEXEL_BUFFER, 1),
        (BIND_MIP_TABLES, Type::UNIFORM_TEXEL_BUFFER, 1),
        (BIND_TEXELS, Type::UNIFORM_TEXEL_BUFFER, 1),
        (BIND_ATLAS, Type::COMBINED_IMAGE_SAMPLER, 1),
    ];

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let rows = |name| Buffer::on_device(device, name, 0, vk::Format::R32G32B32A32_UINT);
        Ok(Self {
            effects: SlotMap::default(),
            texels: TexelBuffer::new(device)?,
            atlas: Atlas::new(device)?,
            cells: rows("motes cells")?,
            tables: rows("motes mip tables")?,
            changed: true,
            loader: TextureLoader { device: device.clone() },
        })
    }

    pub fn loader(&self) -> TextureLoader {
        self.loader.clone()
    }

    pub fn add(&mut self, textures: EffectTextures, _: Pace) -> Result<TexturesId> {
        let id = self.place(textures).map(|added| self.effects.insert(added));
        self.prune();
        id
    }

    pub fn remove(&mut self, id: TexturesId) {
        self.effects.remove(id);
        self.prune();
    }

    /// Whether the commands recorded so far put all of them on the GPU.
    pub fn is_uploaded(&self, id: TexturesId) -> bool {
        self.effects.get(id).is_some_and(|added| added.first_cells.len() == added.cells.len())
    }

    /// The cell of a texture's first frame, once it is uploaded. Any upload may change it.
    pub fn first_cell(&self, id: TexturesId, user: TextureUse) -> Option<u32> {
        let added = self.effects.get(id).filter(|_| self.is_uploaded(id))?;
        let &(_, cells) = added.uses.iter().find(|(known, _)| *known == user)?;
        Some(added.first_cells[cells])
    }

    /// Queues again what the frame that has been abandoned may have held.
    pub fn forget_uploads(&mut self) {
        self.texels.forget_uploads();
        self.atlas.forget_uploads();
        self.changed = true;
    }

    /// Sends what is new, and gives back the memory of what has gone.
    pub fn upload(&mut self, recorder: &mut Recorder) -> Result<()> {
        if !self.changed {
            return Ok(());
        }
        self.texels.upload(recorder)?;
        self.atlas.upload(recorder)?;
        let (mut cells, mut rows) = (Vec::new(), Vec::<UVec4>::new());
        let mut mip_tables = HashMap::new();
        for (sheet, first) in self.atlas.sheets().chain(self.texels.sheets()) {
            mip_tables.insert(Arc::as_ptr(sheet), rows.len() as u32);
            rows.extend(sheet.mip_table(first));
        }
        for added in self.effects.values_mut() {
            added.first_cells.clear();
            for (sheet, run) in &added.cells {
                added.first_cells.push(cells.len() as u32);
                cells.extend(run.encode(sheet, mip_tables[&Arc::as_ptr(sheet)], rows.len() as u32));
                rows.extend(bytemuck::cast_slice::<_, UVec4>(&run.thresholds));
            }
        }
        for (buffer, bytes) in [
            (&mut self.cells, bytemuck::cast_slice(&cells)),
            (&mut self.tables, bytemuck::cast_slice(&rows)),
        ] {
            let size = bytes.len() as u64;
            if is_worth_shrinking(size, buffer.size)
                && let Ok(smaller) = buffer.resized(size)
            {
                recorder.frame.retire(std::mem::replace(buffer, smaller));
            }
            recorder.replace_if_smaller(buffer, size)?;
            recorder.write(buffer, 0, bytes)?;
        }
        self.changed = false;
        Ok(())
    }

    pub fn bindings(&self) -> [(u32, Binding<'_>); Self::SLOTS.len()] {
        [
            (BIND_CELLS, Binding::Texels(&self.cells)),
            (BIND_MIP_TABLES, Binding::Texels(&self.tables)),
            (BIND_TEXELS, Binding::Texels(&self.texels.buffer)),
            (BIND_ATLAS, self.atlas.binding()),
        ]
    }

    fn place(&mut self, EffectTextures { sheets, cells, uses }: EffectTextures) -> Result<Added> {
        let sheets = sheets.into_iter().map(|(sheet, texels)| self.store(sheet, texels));
        let sheets = sheets.collect::<Result<Vec<_>>>()?;
        let cells = Vec::from_iter(cells.into_iter().map(|(of, run)| (sheets[of].clone(), run)));
        let all = self.effects.values().flat_map(|added| &added.cells).chain(&cells);
        let frames: u32 = all.map(|(sheet, _)| sheet.mips.grid.frames).sum();
        if frames > limits::FRAMES {
            return Err(Error::Invalid(format!(
                "the loaded effects would have {frames} flipbook frames in all, and the limit is {}: \
                 remove an effect, or use fewer frames",
                limits::FRAMES
            )));
        }
        Ok(Added { cells, uses, first_cells: Vec::new() })
    }

    fn store(&mut self, sheet: Sheet, texels: Vec<Texel>) -> Result<Arc<Sheet>> {
        let mut stored = self.atlas.sheets().chain(self.texels.sheets()).map(|(sheet, _)| sheet);
        let is_same = |known: &&Arc<Sheet>| {
            known.storage == sheet.storage && known.mips.is_of(&sheet.mips.image, sheet.mips.grid)
        };
        if let Some(known) = stored.find(is_same) {
            return Ok(known.clone());
        }
        drop(stored);
        if sheet.storage != Storage::Atlas {
            return self.texels.add(sheet, texels);
        }
        let mips = sheet.mips.clone();
        self.atlas.add(sheet, texels).map(Ok).unwrap_or_else(|| {
            let sheet = Sheet::linear(mips);
            let texels = sheet.texels();
            self.texels.add(sheet, texels)
        })
    }

    /// Lets go of the sheets that no effect holds.
    fn prune(&mut self) {
        self.texels.prune();
        self.atlas.prune();
        self.changed = true;
    }
}
