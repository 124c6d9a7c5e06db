//! A glTF file's buffers, and the numbers that its accessors pick from them.
//!
//! The `gltf` crate's own readers panic at damaged data, and cannot read quantised vertices.

use std::{
    borrow::Cow,
    cell::{OnceCell, RefCell},
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use data_url::DataUrl;
use glam::Vec4;
use gltf::json::{
    Accessor, Index, Root,
    accessor::ComponentType,
    buffer::{Buffer, View},
    root::Get,
    validation::Checked::Valid,
};

use super::Decoded;
use crate::effect::{disk, identify::identify, limits};

pub fn item<T>(root: &Root, index: Index<T>) -> Decoded<&T>
where
    Root: Get<T>,
{
    root.get(index).ok_or_else(|| {
        let kind = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default().to_lowercase();
        format!("it names {kind} {index}, which it does not have").into()
    })
}

pub fn contents(path: &Path) -> Decoded<Vec<u8>> {
    let (file, most) = (File::open(path)?, limits::MESH_FILE_BYTES);
    let length = file.metadata()?.len();
    if length > most {
        let (length, most) = (length.div_ceil(1 << 20), most >> 20);
        return Err(format!("it is {length} MiB, and the limit is {most} MiB").into());
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What a URI stands for.
pub enum Resource {
    File(PathBuf),
    Bytes(Vec<u8>),
}

pub struct Data<'a> {
    pub root: &'a Root,
    pub path: &'a Path,
    /// Each is read when it is first needed.
    buffers: Vec<OnceCell<Cow<'a, [u8]>>>,
    /// Those that URIs have led to.
    pub files: RefCell<Vec<PathBuf>>,
}

/// Elements of some numbers each, within a buffer view.
struct Strided {
    view: Index<View>,
    offset: u64,
    count: usize,
    kind: ComponentType,
    components: usize,
}

impl<'a> Data<'a> {
    pub fn new(root: &'a Root, path: &'a Path, binary: Option<Cow<'a, [u8]>>) -> Self {
        let mut buffers = vec![OnceCell::new(); root.buffers.len()];
        if let Some(binary) = binary
            && root.buffers.first().is_some_and(|first| first.uri.is_none())
        {
            buffers[0] = binary.into();
        }
        Self { root, path, buffers, files: RefCell::default() }
    }

    pub fn resource(&self, uri: &str) -> Decoded<Resource> {
        if let Ok(url) = DataUrl::process(uri) {
            let (bytes, _) = url.decode_to_vec().map_err(|_| "a data URI is not valid base64")?;
            return Ok(Resource::Bytes(bytes));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if name.contains("://") || name.starts_with("//") {
            let shown: String = uri.chars().take(80).flat_map(char::escape_debug).collect();
            return Err(format!("it names {shown}, but only paths and data URIs are read").into());
        }
        let path = disk::resolve(&self.path.with_file_name(""), name);
        self.files.borrow_mut().push(path.clone());
        Ok(Resource::File(path))
    }

    fn buffer(&self, index: Index<Buffer>) -> Decoded<&[u8]> {
        let (uri, held) = (&item(self.root, index)?.uri, &self.buffers[index.value()]);
        if let Some(bytes) = held.get() {
            return Ok(bytes);
        }
        let bytes =
            match self.resource(uri.as_ref().ok_or(format!("buffer {index} has no data"))?)? {
                Resource::Bytes(bytes) => bytes,
                Resource::File(path) => {
                    let blame = |cause: String| format!("its buffer {}: {cause}", path.display());
                    let bytes = contents(&path).map_err(|cause| blame(cause.to_string()))?;
                    // Vertices can start with any signature, so only a file that is too short is doubted.
                    let is_short = (bytes.len() as u64) < item(self.root, index)?.byte_length.0;
                    if let Some((what, _)) = identify(&bytes).filter(|_| is_short) {
                        return Err(blame(format!("it is {what}")).into());
                    }
                    bytes
                }
            };
        Ok(held.get_or_init(|| bytes.into()))
    }

    pub fn view(&self, index: Index<View>) -> Decoded<&[u8]> {
        let view = item(self.root, index)?;
        let (buffer, start) = (self.buffer(view.buffer)?, view.byte_offset.unwrap_or_default().0);
        let bytes = buffer.get(start as usize..start.saturating_add(view.byte_length.0) as usize);
        bytes.ok_or_else(|| {
            let (which, length) = (view.buffer, buffer.len());
            format!("view {index} runs past the end of buffer {which}, which has {length} bytes")
                .into()
        })
    }

    /// What an element lacks of four numbers is 1.
    fn elements(&self, run: Strided) -> Decoded<impl Iterator<Item = [f64; 4]>> {
        let Strided { view, offset, count, kind, components } = run;
        let (bytes, size) = (self.view(view)?, kind.size() * components);
        let stride = item(self.root, view)?.byte_stride.map_or(size, |it| it.0.max(size));
        let length =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.get(offset as usize..).and_then(|rest| rest.get(..length));
        let bytes = bytes.ok_or_else(|| format!("an accessor runs past the end of view {view}"))?;
        Ok(bytes.chunks(stride).map(move |element| {
            let mut numbers = element[..size].chunks(kind.size()).map(|bytes| number(kind, bytes));
            [(); 4].map(|()| numbers.next().unwrap_or(1.0))
        }))
    }

    /// The first `count` elements of an accessor, each made into a `T`.
    fn read<T: Clone>(
        &self,
        index: Index<Accessor>,
        count: usize,
        make: impl Fn([f64; 4]) -> T,
    ) -> Decoded<Vec<T>> {
        let accessor = item(self.root, index)?;
        let (Valid(kind), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(format!("accessor {index} is of no known type").into());
        };
        if accessor.count.0 < count as u64 {
            return Err(
                format!("accessor {index} has fewer elements than there are vertices").into()
            );
        }
        let (kind, components) = (kind.0, shape.multiplicity());
        let make = |mut numbers: [f64; 4]| {
            for number in numbers.iter_mut().take(components).filter(|_| accessor.normalized) {
                *number = (*number / greatest(kind)).max(-1.0);
            }
            make(numbers)
        };
        let mut values = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.unwrap_or_default().0;
                self.elements(Strided { view, offset, count, kind, components })?
                    .map(make)
                    .collect()
            }
            None => vec![make([0.0; 4]); count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (places, changes, count) =
                (&sparse.indices, &sparse.values, sparse.count.0 as usize);
            let Valid(place_kind) = places.component_type else {
                return Err(format!("accessor {index} has sparse indices of no known type").into());
            };
            let (view, offset) = (changes.buffer_view, changes.byte_offset.0);
            let changes = self.elements(Strided { view, offset, count, kind, components })?;
            let (view, offset, kind) = (places.buffer_view, places.byte_offset.0, place_kind.0);
            let places = self.elements(Strided { view, offset, count, kind, components: 1 })?;
            for ([place, ..], change) in places.zip(changes) {
                values.get_mut(place as usize).into_iter().for_each(|value| *value = make(change));
            }
        }
        Ok(values)
    }

    /// An attribute of `count` vertices.
    pub fn values(&self, index: Index<Accessor>, count: usize) -> Decoded<Vec<Vec4>> {
        self.read(index, count, |numbers| Vec4::from(numbers.map(|number| number as f32)))
    }

    /// Each is below `vertices`.
    pub fn indices(&self, index: Index<Accessor>, vertices: u32) -> Decoded<Vec<u32>> {
        let count = item(self.root, index)?.count.0 as usize;
        let indices = self.read(index, count, |[number, ..]| number as u32)?;
        match indices.iter().find(|&&it| it >= vertices) {
            Some(wrong) => {
                Err(format!("a triangle names vertex {wrong}, and there are {vertices}").into())
            }
            None => Ok(indices),
        }
    }
}

fn number(kind: ComponentType, bytes: &[u8]) -> f64 {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
    match kind {
        ComponentType::I8 => (bits as i8).into(),
        ComponentType::I16 => (bits as i16).into(),
        ComponentType::F32 => f32::from_bits(bits).into(),
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => bits.into(),
    }
}

/// What stands for 1, where an accessor is normalised.
fn greatest(kind: ComponentType) -> f64 {
    match kind {
        ComponentType::I8 => i8::MAX.into(),
        ComponentType::U8 => u8::MAX.into(),
        ComponentType::I16 => i16::MAX.into(),
        ComponentType::U16 => u16::MAX.into(),
        ComponentType::U32 => u32::MAX.into(),
        ComponentType::F32 => 1.0,
    }
}
