//! Lists the sprites that touch each tile, in order of depth if that matters. See `bins.glsl`.

use std::{mem::offset_of, sync::Arc};

use ash::vk::Format;

use super::Pairs;
use crate::{
    Result,
    gpu::{Binding, Buffer, Device, Hazard, Recorder, Shader, Variant},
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
        let variant =
            |stage| Variant { route: if sorted { SORTED } else { 0 }, ..Variant::stage(stage) };
        self.visit(recorder, pairs, &self.table, variant(COUNTING))?;
        let bindings = [
            (BIND_BINS, Binding::Buffer(&self.bins)),
            (BIND_LISTS, Binding::StorageTexels(&self.table)),
        ];
        let reserve = recorder.compute(Shader::Reserve, variant(0), &bindings)?;
        reserve.dispatch_indirect(&self.bins, offset_of!(Bins, each_tile));
        recorder.barrier(Hazard::BetweenPasses);
        self.visit(recorder, pairs, &self.table, variant(WRITING))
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
            let stage = if pass == 0 { FIRST_PASS } else { LATER_PASS };
            let merge = recorder.compute(Shader::Merge, Variant::stage(stage), &bindings)?;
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
        self.visit(recorder, pairs, nearest, Variant { route: SORTED, ..Variant::stage(MARKING) })
    }

    fn visit(
        &self,
        recorder: &mut Recorder,
        pairs: &Pairs,
        table: &Buffer,
        variant: Variant,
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
        let bin = recorder.compute(Shader::Bin, variant, &bindings)?;
        bin.dispatch_indirect(&self.bins, offset_of!(Bins, each_sprite));
        recorder.barrier(Hazard::BetweenPasses);
        Ok(())
    }
}
