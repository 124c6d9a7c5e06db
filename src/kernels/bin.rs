//! Lists the sprites that touch each tile, in order of depth if that matters. See `bins.glsl`.

use std::{mem::offset_of, sync::Arc};

use ash::vk::Format;

use super::Pairs;
use crate::{
    error::Result,
    gpu::{Binding, Buffer, Device, Hazard, Recipe, Recorder, shader},
    layout::{Bins, Dispatch, Merge, glsl::*},
};

/// The sprites to be binned, and the lists that they go into.
pub struct Lists {
    /// A [`Bins`], which lays out the rest and holds every dispatch's arguments.
    pub bins: Buffer,
    /// Each sprite's box, and the indices of the large ones.
    pub footprints: Buffer,
    pub large: Buffer,
    /// Where each list lies. It must be 0 before binning.
    pub table: Buffer,
    /// Each entry's sprite; or, where the entries are sorted pairs, its list.
    pub entries: Buffer,
}

fn visiting<'a>(phase: u32, sorted: bool) -> Recipe<'a> {
    Recipe::compute(shader!("bin.comp"))
        .with(ID_PHASE, phase)
        .with(ID_ROUTE, SORTED * u32::from(sorted))
}

fn reserving<'a>(sorted: bool) -> Recipe<'a> {
    Recipe::compute(shader!("reserve.comp")).with(ID_ROUTE, SORTED * u32::from(sorted))
}

fn merging<'a>(resumes: bool) -> Recipe<'a> {
    Recipe::compute(shader!("merge.comp")).with(ID_RESUMES, resumes)
}

/// Of every pipeline that [`Lists`] uses.
pub fn recipes<'a>() -> impl Iterator<Item = Recipe<'a>> {
    let both =
        |flag| [visiting(COUNTING, flag), reserving(flag), visiting(WRITING, flag), merging(flag)];
    [false, true].into_iter().flat_map(both).chain([visiting(MARKING, true)])
}

impl Lists {
    /// Up to this many sprites, one merge sorts any list soon enough.
    const FEW: u32 = 512;

    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let empty = |name, format| Buffer::on_device(device, name, 0, format);
        let header = size_of::<Bins>() as u64;
        Ok(Self {
            bins: Buffer::on_device(device, "motes bins", header, Format::UNDEFINED)?,
            footprints: empty("motes footprints", Format::R32G32_UINT)?,
            large: empty("motes large sprites", Format::R32_UINT)?,
            table: empty("motes tile lists", Format::R32_UINT)?,
            entries: empty("motes tile entries", Format::R32_UINT)?,
        })
    }

    /// Lists each sprite, in no order. If the lists are to be `sorted`, what they hold is the
    /// sprite's pair from the input of `pairs`.
    pub fn bin(&self, recorder: &mut Recorder, pairs: &Pairs, sorted: bool) -> Result<()> {
        self.visit(recorder, pairs, &self.table, visiting(COUNTING, sorted))?;
        let bindings = [
            (BIND_BINS, Binding::Buffer(&self.bins)),
            (BIND_LISTS, Binding::StorageTexels(&self.table)),
        ];
        let reserve = recorder.bind(&reserving(sorted), &bindings)?;
        reserve.dispatch_indirect(&self.bins, offset_of!(Bins, each_tile));
        recorder.barrier(Hazard::BetweenPasses);
        self.visit(recorder, pairs, &self.table, visiting(WRITING, sorted))
    }

    /// Sorts lists of up to `sprites` pairs. They end in [`sorted`](Self::sorted), ascending in each tile.
    pub fn sort(&self, recorder: &mut Recorder, pairs: &Pairs, sprites: u32) -> Result<()> {
        // Always an odd number run, so the pairs end on the same side.
        let passes = if sprites <= Self::FEW {
            1
        } else if sprites <= THREE_MERGES {
            3
        } else {
            MERGES
        };
        for pass in 0..passes {
            let [from, to] = pairs.bindings(1 + pass);
            let bindings = [
                from,
                to,
                (BIND_BINS, Binding::Buffer(&self.bins)),
                (BIND_LISTS, Binding::Texels(&self.table)),
                (BIND_ENTRIES, Binding::Texels(&self.entries)),
            ];
            let arguments =
                offset_of!(Bins, merges) + pass.div_ceil(2) as usize * size_of::<Dispatch>();
            let merge = recorder.bind(&merging(pass > 0), &bindings)?;
            merge.push(&Merge { pass, passes }).dispatch_indirect(&self.bins, arguments);
            recorder.barrier(Hazard::BetweenPasses);
        }
        Ok(())
    }

    pub fn sorted(pairs: &Pairs) -> &Buffer {
        pairs.after(1 + MERGES)
    }

    /// Raises each tile of `nearest` to the greatest key that a splat which starts there could meet.
    pub fn mark(&self, recorder: &mut Recorder, pairs: &Pairs, nearest: &Buffer) -> Result<()> {
        self.visit(recorder, pairs, nearest, visiting(MARKING, true))
    }

    fn visit(
        &self,
        recorder: &mut Recorder,
        pairs: &Pairs,
        table: &Buffer,
        recipe: Recipe,
    ) -> Result<()> {
        let [from, to] = pairs.bindings(0);
        let bindings = [
            from,
            to,
            (BIND_BINS, Binding::Buffer(&self.bins)),
            (BIND_FOOTPRINTS, Binding::StorageTexels(&self.footprints)),
            (BIND_LARGE, Binding::Texels(&self.large)),
            (BIND_LISTS, Binding::StorageTexels(table)),
            (BIND_ENTRIES, Binding::StorageTexels(&self.entries)),
        ];
        let bin = recorder.bind(&recipe, &bindings)?;
        bin.dispatch_indirect(&self.bins, offset_of!(Bins, each_sprite));
        recorder.barrier(Hazard::BetweenPasses);
        Ok(())
    }
}
