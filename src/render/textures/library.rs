//! The sheets that are stored, which all effects with the same texture share.

use std::sync::{Arc, Mutex, Weak};

use super::{
    staging::Staged,
    store::Piece,
    stores::{Loan, Stores, atlas_limit},
};
use crate::{
    compile::texture::{Addresses, Encoded, Formats, Grid, Mips, Part, Sheet, Storage, Thresholds},
    effect::{Channels, Image, Lent},
    error::{Error, Result},
    gpu::{Device, Tuning, lock},
    layout::glsl::{FIRST_IMAGES, INDEX_BITS},
};

/// A sheet whose parts have places.
pub struct StoredSheet {
    pub sheet: Sheet,
    pub pieces: Vec<Arc<Piece>>,
    source: Source,
    grid: Grid,
    /// That of its compressed levels, or of its lent image.
    slot: Option<usize>,
    /// By cutoff, for as long as an effect holds them.
    thresholds: Mutex<Vec<(f32, Weak<Piece>)>>,
}

enum Source {
    Image(Arc<Image>),
    Lent(Arc<Loan>),
}

impl StoredSheet {
    /// All that sampling it needs.
    pub fn features(&self) -> u32 {
        self.sheet.features | self.slot.map_or(0, |slot| FIRST_IMAGES << (slot / 2))
    }

    /// `None` unless it has them for every cutoff.
    fn thresholds_for(&self, cutoffs: &[f32]) -> Option<Vec<Arc<Piece>>> {
        let known = lock(&self.thresholds);
        let find =
            |cutoff: &f32| known.iter().filter(|it| it.0 == *cutoff).find_map(|it| it.1.upgrade());
        cutoffs.iter().map(find).collect()
    }

    fn remember(&self, cutoffs: &[f32], thresholds: &[Arc<Piece>]) {
        let mut known = lock(&self.thresholds);
        known.retain(|(_, piece)| piece.strong_count() > 0);
        known.extend(cutoffs.iter().copied().zip(thresholds.iter().map(Arc::downgrade)));
    }

    pub fn loan(&self) -> Option<&Loan> {
        if let Source::Lent(loan) = &self.source { Some(loan) } else { None }
    }

    pub fn addresses(&self, thresholds: Option<&Piece>) -> Addresses {
        let mut addresses = Addresses {
            thresholds: thresholds.map_or(0, Piece::address),
            image: (self.slot.unwrap_or(0) as u32) << INDEX_BITS,
            ..Addresses::default()
        };
        for piece in &self.pieces {
            *match piece.storage {
                Storage::Tables => &mut addresses.mip_table,
                Storage::Buffer => &mut addresses.buffer,
                Storage::HalfAtlas => &mut addresses.half_atlas,
                Storage::ByteAtlas => &mut addresses.byte_atlas,
                Storage::Blocks(_) => &mut addresses.image,
            } += piece.address();
        }
        addresses
    }
}

/// What the uses of one texture in one effect ask of its sheet.
pub struct Demand {
    pub grid: Grid,
    pub channels: Channels,
    /// The most by which any of them multiplies its light.
    pub gain: f32,
    pub cutoffs: Vec<f32>,
}

/// A sheet, and its thresholds for each of the cutoffs that were asked for.
pub type Supply = (Arc<StoredSheet>, Vec<Arc<Piece>>);

pub struct Library {
    pub device: Arc<Device>,
    pub stores: Mutex<Stores>,
    sheets: Mutex<Vec<Weak<StoredSheet>>>,
}

impl Library {
    pub fn new(device: &Arc<Device>) -> Self {
        Self {
            device: device.clone(),
            stores: Mutex::new(Stores::new(device)),
            sheets: Mutex::default(),
        }
    }

    /// The sheet of `image` that is stored already, if that is precise enough, or else a new one.
    pub fn sheet_of(&self, image: Arc<Image>, demand: &Demand) -> Result<Supply> {
        let (sheet, thresholds) = self.find_or_store(image, demand)?;
        sheet.remember(&demand.cutoffs, &thresholds);
        Ok((sheet, thresholds))
    }

    fn find_or_store(&self, image: Arc<Image>, demand: &Demand) -> Result<Supply> {
        let Demand { grid, gain, ref cutoffs, .. } = *demand;
        let serves = |known: &Arc<StoredSheet>| matches!(&known.source, Source::Image(of) if known.grid == grid && known.sheet.bears(gain) && *of == image);
        if let Some(known) = self.sheets().find(serves) {
            if let Some(thresholds) = known.thresholds_for(cutoffs) {
                return Ok((known, thresholds));
            }
            let mips = match (&known.source, known.slot) {
                (Source::Image(image), Some(_)) => Mips::compressed(image, grid),
                _ => None,
            };
            let thresholds =
                mips.unwrap_or_else(|| Mips::decoded(&image, grid)).thresholds(cutoffs);
            return Ok((known, self.store_thresholds(thresholds)?));
        }

        let Tuning { samples_textures: samples, compact_textures, .. } = self.device.tuning;
        let attempt = |mips: &Mips, sampled| {
            let formats =
                Formats { sampled, bytes: compact_textures, atlas: atlas_limit(&self.device) };
            match Encoded::new(mips, cutoffs, gain, formats) {
                Some(encoded) => self.store(encoded, Source::Image(image.clone()), grid),
                None => Ok(None),
            }
        };
        // What finds no room compressed is decoded, and what finds none in an atlas is filtered by hand.
        if compact_textures
            && self.device.features.texture_compression_bc
            && let Some(mips) = Mips::compressed(&image, grid)
            && let Some(supply) = attempt(&mips, samples)?
        {
            return Ok(supply);
        }
        let mips = Mips::decoded(&image, grid);
        if samples && let Some(supply) = attempt(&mips, true)? {
            return Ok(supply);
        }
        attempt(&mips, false)?.ok_or_else(no_room)
    }

    pub fn sheet_of_lent(&self, image: &Lent, demand: &Demand) -> Result<Supply> {
        let loan = lock(&self.stores).lend(image)?;
        let premultiplied = image.premultiplied || demand.channels != Channels::Color;
        let mut encoded = Encoded::lent(&Lent { premultiplied, ..*image }, demand.grid);
        let thresholds =
            demand.cutoffs.iter().map(|&cutoff| encoded.sheet.uniform_thresholds(cutoff));
        encoded.thresholds = thresholds.collect();
        self.store(encoded, Source::Lent(loan), demand.grid)?.ok_or_else(no_room)
    }

    /// All that are stored now. Going through them holds up no other loader.
    pub fn sheets(&self) -> impl Iterator<Item = Arc<StoredSheet>> {
        let known = lock(&self.sheets).clone();
        known.into_iter().filter_map(|sheet| sheet.upgrade())
    }

    /// `None` if any part finds no room.
    fn store(&self, encoded: Encoded, source: Source, grid: Grid) -> Result<Option<Supply>> {
        let Encoded { sheet, parts, thresholds } = encoded;
        let slot = if let Source::Lent(loan) = &source { Some(loan.slot) } else { None };
        let mut stored = StoredSheet {
            sheet,
            pieces: Vec::new(),
            source,
            grid,
            slot,
            thresholds: Mutex::default(),
        };
        for part in parts {
            let Some((piece, slot)) = self.place(part)? else { return Ok(None) };
            stored.pieces.push(piece);
            stored.slot = stored.slot.or(slot);
        }
        let supply = (Arc::new(stored), self.store_thresholds(thresholds)?);
        let mut sheets = lock(&self.sheets);
        sheets.retain(|sheet| sheet.strong_count() > 0);
        sheets.push(Arc::downgrade(&supply.0));
        Ok(Some(supply))
    }

    fn store_thresholds(&self, all: Vec<Thresholds>) -> Result<Vec<Arc<Piece>>> {
        let store = |thresholds: Thresholds| {
            Ok(self
                .place(Part::table(bytemuck::cast_slice(&thresholds.rows)))?
                .ok_or_else(no_room)?
                .0)
        };
        all.into_iter().map(store).collect()
    }

    fn place(&self, part: Part) -> Result<Option<(Arc<Piece>, Option<usize>)>> {
        let staged = Staged::new(&self.device, &part)?;
        lock(&self.stores).place(staged)
    }
}

fn no_room() -> Error {
    Error::Unsupported("the textures do not fit on this device: use fewer or smaller ones".into())
}
