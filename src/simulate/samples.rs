//! Samples in memory from which the GPU can copy them, so that the recording thread never touches them.

use std::sync::{Arc, Mutex, Weak};

use crate::{
    compile::samples::{Origin, Sampled},
    error::Result,
    gpu::{Buffer, Device, lock},
};

/// Those of one field, or of one shape's sites.
pub struct Samples {
    origin: Origin,
    pub(super) buffer: Buffer,
    pub rows: u32,
}

/// All that any effect still holds. An edited effect shares those of its earlier self.
#[derive(Default)]
pub struct SampleLibrary(Mutex<Vec<Weak<Samples>>>);

impl SampleLibrary {
    pub fn find_or_stage(&self, device: &Arc<Device>, data: &Sampled) -> Result<Arc<Samples>> {
        let origin = data.origin();
        if let Some(known) =
            lock(&self.0).iter().filter_map(Weak::upgrade).find(|it| it.origin == origin)
        {
            return Ok(known);
        }
        let rows = data.encode();
        let buffer = Buffer::staging(device, bytemuck::cast_slice(&rows))?;
        let samples = Arc::new(Samples { origin, buffer, rows: rows.len() as u32 });
        let mut all = lock(&self.0);
        all.retain(|it| it.strong_count() > 0);
        all.push(Arc::downgrade(&samples));
        Ok(samples)
    }
}
