//! A view's buffers. Each starts tiny, grows when a frame needs it, and shrinks when effects go.

use std::sync::Arc;

use ash::vk::Format;

use super::{meshes::MeshScratch, quads::Records, room::Room};
use crate::{
    error::Result,
    gpu::{Binding, Buffer, Device, Pool, Recorder},
    kernels::{Pairs, bin::Lists},
    layout::{self, Lit, glsl::*, is_worth_shrinking},
};

/// What the GPU counts of a batch, and the [`Control`](layout::Control) that it makes of that.
pub struct Tally {
    pub control: Buffer,
    pub totals: Buffer,
}

impl Tally {
    fn new(device: &Arc<Device>) -> Result<Self> {
        let plain = |name, bytes| Buffer::on_device(device, name, bytes, Format::UNDEFINED);
        Ok(Self {
            control: plain("motes control", size_of::<layout::Control>() as u64)?,
            totals: plain("motes totals", 4 * u64::from(TOTAL_COPIES * TOTAL_WORDS))?,
        })
    }

    pub fn clear(&self, recorder: &Recorder) {
        recorder.zero(&self.control);
        recorder.zero(&self.totals);
    }

    pub fn bindings(&self) -> [(u32, Binding<'_>); 2] {
        [
            (BIND_CONTROL, Binding::Buffer(&self.control)),
            (BIND_TOTALS, Binding::Buffer(&self.totals)),
        ]
    }
}

/// The pixels that the compute rasteriser draws.
pub struct Canvas {
    /// Additive light in fixed point, and what overflows it.
    pub light: Buffer,
    pub carry: Buffer,
    /// The light and the transmittance of what was sorted.
    pub accumulator: Buffer,
}

pub struct Scratch {
    pub cutouts: Tally,
    pub cutout_records: Pool,
    pub meshes: Option<MeshScratch>,
    pub blended: Tally,
    pub probe: Tally,
    /// The blended particles' draw records, or their stamps.
    pub records: Pool,
    pub pairs: Pairs,
    pub sort_counts: Buffer,
    pub lists: Lists,
    pub occluders: Buffer,
    pub canvas: Canvas,
    /// The layout of the light that the last frame left, which is to be wiped.
    pub lit: Option<Lit>,
    /// The compute rasteriser clears its footprints and its light as it goes. This says that it was
    /// cut short, and may not have.
    pub is_dirty: bool,
}

impl Scratch {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let empty = |name, format| Buffer::on_device(device, name, 0, format);
        let pool = || Pool::new(device, "motes draw records");
        Ok(Self {
            cutouts: Tally::new(device)?,
            cutout_records: pool()?,
            meshes: None,
            blended: Tally::new(device)?,
            probe: Tally::new(device)?,
            records: pool()?,
            pairs: Pairs::new(device)?,
            sort_counts: empty("motes sort counts", Format::R32_UINT)?,
            lists: Lists::new(device)?,
            occluders: empty("motes occluders", Format::R32_UINT)?,
            canvas: Canvas {
                light: empty("motes light", Format::R32G32_UINT)?,
                carry: empty("motes light carries", Format::R32G32_UINT)?,
                accumulator: empty("motes accumulator", Format::R32G32_UINT)?,
            },
            lit: None,
            is_dirty: true,
        })
    }

    /// Makes room for the blended particles, and if `trim`, gives up what is far more than that.
    /// What must start at 0 is cleared.
    pub fn fit(&mut self, recorder: &mut Recorder, room: &Room, trim: bool) -> Result<()> {
        self.records.fit(recorder, room.records, trim)?;
        let [from, to] = &mut self.pairs.0;
        let lists = &mut self.lists;
        // Entries come and go with the camera, and not only with effects.
        let has_shrunk = room.entries > 0 && 4 * room.entries < lists.entries.size / 4;
        for (buffer, count, bytes, trim) in [
            (from, room.pairs, 8, trim || has_shrunk),
            (to, room.pairs, 8, trim || has_shrunk),
            (&mut lists.entries, room.entries, 4, trim || has_shrunk),
            (&mut lists.table, room.lists, 4, trim || has_shrunk),
            (&mut lists.large, room.footprints, 4, trim),
            (&mut self.sort_counts, room.sort_counts, 4, trim),
            (&mut self.occluders, room.occluders, 4, trim),
            (&mut self.canvas.accumulator, room.accumulator_texels, 8, trim),
        ] {
            fit(recorder, buffer, count, bytes, trim)?;
        }

        let was_dirty = std::mem::replace(&mut self.is_dirty, true);
        for (buffer, count) in [
            (&mut lists.footprints, room.footprints),
            (&mut self.canvas.light, room.light_texels),
            (&mut self.canvas.carry, room.carry_texels),
        ] {
            if fit(recorder, buffer, count, 8, trim)? || was_dirty {
                recorder.zero(buffer);
            }
        }
        Ok(())
    }

    /// Clears all that the blended particles' passes count in.
    pub fn clear_counts(&self, recorder: &Recorder, room: &Room) {
        self.blended.clear(recorder);
        if room.lists > 0 {
            recorder.zero(&self.lists.bins);
            recorder.zero(&self.lists.table);
        }
        if room.occluders > 0 {
            recorder.zero(&self.occluders);
        }
    }

    pub fn cutout_records(&self) -> Records<'_> {
        Records { pool: &self.cutout_records, pairs: self.pairs.input(), tally: &self.cutouts }
    }

    /// Before any sort.
    pub fn blended_records(&self) -> Records<'_> {
        Records { pool: &self.records, pairs: self.pairs.input(), tally: &self.blended }
    }

    /// It takes over the buffers that the compute rasteriser has finished with.
    pub fn probe_records(&self) -> Records<'_> {
        Records { tally: &self.probe, ..self.blended_records() }
    }

    /// The entries that there is room for, which may be more than were asked for.
    pub fn entries(&self, sorted: bool) -> u64 {
        let pairs = self.pairs.0.iter().map(|side| side.size / 8).filter(|_| sorted);
        pairs.fold(self.lists.entries.size / 4, u64::min)
    }
}

/// Has `buffer` hold `count` texels of `bytes` each. Returns whether it is a new one.
pub(super) fn fit(
    recorder: &mut Recorder,
    buffer: &mut Buffer,
    count: u64,
    bytes: u64,
    trim: bool,
) -> Result<bool> {
    let (needed, device) = (count * bytes, recorder.device);
    let size = if needed > buffer.size {
        // By an eighth at least, so that steady growth seldom allocates.
        let limit = (device.max_texels * bytes).min(device.binding_bytes);
        needed.max((buffer.size + buffer.size / 8).min(limit))
    } else if trim && is_worth_shrinking(needed, buffer.size) {
        needed
    } else {
        return Ok(false);
    };
    recorder.replace(buffer, size)?;
    Ok(true)
}
