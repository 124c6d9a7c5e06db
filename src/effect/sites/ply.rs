//! The vertices of a PLY file, one at a time.

use std::{
    fs::File,
    io::{BufRead, BufReader, ErrorKind, Read},
    path::Path,
};

use glam::Vec3;
use ply_rs_bw::{
    parser::Parser,
    ply::{
        ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult, PropertyType,
        ScalarType,
    },
};

use super::PointCloud;
use crate::effect::{
    disk,
    disk::{BYTE_ORDER_MARK, Decoded},
    error::Fault,
    identify::identify,
    srgb,
};

/// The most bytes in a header, and in any other line.
const TEXT_BYTES: u64 = 1 << 16;

pub fn read(path: &Path, most: usize) -> Result<PointCloud, Fault> {
    let missing = |error| disk::missing(path, error);
    let mut input = BufReader::new(File::open(path).map_err(missing)?);
    if input.fill_buf().map_err(missing)?.starts_with(BYTE_ORDER_MARK) {
        input.consume(BYTE_ORDER_MARK.len());
    }
    if !input.buffer().trim_ascii_start().starts_with(b"ply") {
        let (what, remedy) = identify(input.buffer()).unwrap_or(("not a PLY file".into(), None));
        let remedy = remedy.unwrap_or("export the points as PLY; for a glTF model, use `mesh`");
        return Err(disk::unreadable(path, format!("it is {what}")).help(remedy));
    }
    decode(Reader { input, bytes: Vec::new(), line: 0 }, most)
        .map_err(|cause| disk::unreadable(path, cause))
}

fn decode(mut reader: Reader, most: usize) -> Decoded<PointCloud> {
    let header = reader.header()?;
    let vertices = header.elements.get("vertex").ok_or("it has no `element vertex`")?;
    if vertices.count > most {
        let count = vertices.count;
        return Err(
            format!("it has {count} points, and there is room for {most}, so thin it out").into()
        );
    }
    let scalar = |wanted: usize| {
        vertices.properties.values().find_map(|property| match &property.data_type {
            PropertyType::Scalar(kind) if place_of(&property.name) == Some(wanted) => Some(kind),
            _ => None,
        })
    };
    let kept = [0, 3, 6].map(|first| (first..first + 3).all(|place| scalar(place).is_some()));
    if !kept[0] {
        return Err("its vertices lack `x`, `y` or `z`".into());
    }

    let earlier = header.elements.values().take_while(|element| element.name != "vertex");
    for element in earlier.filter(|element| !element.properties.is_empty()) {
        (0..element.count)
            .try_for_each(|n| reader.record(header.encoding, element, n).map(drop))?;
    }
    let mut lists: [Vec<Vec3>; 3] = Default::default();
    for index in 0..vertices.count {
        let Record(vectors) = reader.record(header.encoding, vertices, index)?;
        // That is how a scanner marks where it found nothing.
        if vectors[0].is_finite() {
            (0..3).filter(|&list| kept[list]).for_each(|list| lists[list].push(vectors[list]));
        }
    }
    let [positions, normals, mut colors] = lists;
    if positions.is_empty() && vertices.count > 0 {
        return Err("each of its points has a coordinate that is NaN or infinite".into());
    }
    develop(&mut colors, matches!(scalar(6), Some(ScalarType::Float | ScalarType::Double)));
    Ok(PointCloud::assemble(positions, normals, colors)?)
}

/// Makes colours linear. Whole numbers are sRGB codes, and so are floats that run to 255.
fn develop(colors: &mut [Vec3], are_floats: bool) {
    let channels = bytemuck::cast_slice_mut::<_, f32>(colors);
    if are_floats && channels.iter().any(|it| it.fract() > 0.0) {
        return;
    }
    let white = match channels.iter().copied().fold(0.0, f32::max) {
        ..=1.0 if are_floats => 1,
        ..=255.0 => 255,
        _ => 65_535,
    };
    let light = Vec::from_iter((0..=white).map(|code| srgb::decode(code as f32 / white as f32)));
    channels.iter_mut().for_each(|code| *code = light[white.min(*code as usize)]);
}

/// A position, a normal and a colour.
struct Record([Vec3; 3]);

/// Among the nine numbers of a [`Record`].
fn place_of(property: &str) -> Option<usize> {
    Some(match property {
        "x" => 0,
        "y" => 1,
        "z" => 2,
        "nx" | "normal_x" => 3,
        "ny" | "normal_y" => 4,
        "nz" | "normal_z" => 5,
        "red" | "r" | "diffuse_red" => 6,
        "green" | "g" | "diffuse_green" => 7,
        "blue" | "b" | "diffuse_blue" => 8,
        _ => return None,
    })
}

impl PropertyAccess for Record {
    fn new() -> Self {
        Self([Vec3::ZERO; 3])
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let Some((place, number)) = place_of(name).zip(property.to_f32_lossy()) else {
            return PropertyAccessResult::Ignored;
        };
        self.0[place / 3][place % 3] = number;
        PropertyAccessResult::Set
    }
}

struct Reader {
    input: BufReader<File>,
    bytes: Vec<u8>,
    /// The number of the latest line.
    line: usize,
}

impl Reader {
    /// The next line that is not blank. A comment may be in any encoding.
    fn text(&mut self) -> Decoded<Option<String>> {
        loop {
            self.bytes.clear();
            self.line += 1;
            match (&mut self.input).take(TEXT_BYTES).read_until(b'\n', &mut self.bytes)? as u64 {
                0 => return Ok(None),
                TEXT_BYTES => return Err(format!("line {} does not end", self.line).into()),
                _ if self.bytes.trim_ascii().is_empty() => {}
                _ => return Ok(Some(String::from_utf8_lossy(self.bytes.trim_ascii()).into())),
            }
        }
    }

    /// Whether the file ends before the latest line does.
    fn ends_in_line(&self) -> bool {
        !self.bytes.ends_with(b"\n")
    }

    fn complaint(&self, problem: &str) -> Box<dyn std::error::Error> {
        let text = String::from_utf8_lossy(self.bytes.trim_ascii());
        let start = String::from_iter(text.chars().take(60).flat_map(char::escape_debug));
        format!("line {} {problem}: `{start}`", self.line).into()
    }

    fn header(&mut self) -> Decoded<Header> {
        let (parser, mut all) = (Parser::<Record>::new(), String::new());
        while !all.ends_with("\nend_header\n") {
            if all.len() >= TEXT_BYTES as usize {
                return Err("its header has no `end_header`".into());
            }
            let line = self.text()?.filter(|line| !self.ends_in_line() || line == "end_header");
            let line = line.ok_or("it is cut short: its header has no `end_header`")?;
            parser
                .read_header_line(&line)
                .map_err(|_| self.complaint("is not that of a header"))?;
            all += &(line + "\n");
        }
        let header = parser.read_ply_header(&mut all.as_bytes());
        header.map_err(|error| error.to_string().lines().next().unwrap_or_default().into())
    }

    /// Number `index` of an element.
    fn record(
        &mut self,
        encoding: Encoding,
        element: &ElementDef,
        index: usize,
    ) -> Decoded<Record> {
        let ElementDef { name, count, properties } = element;
        let cut_short =
            || format!("it is cut short: it has {index} of its {count} of `{name}`").into();
        let parser = Parser::<Record>::new();
        let record = match encoding {
            Encoding::BinaryBigEndian => parser.read_big_endian_element(&mut self.input, element),
            Encoding::BinaryLittleEndian => {
                parser.read_little_endian_element(&mut self.input, element)
            }
            Encoding::Ascii => {
                // The parser has no word for these, but this overflows to much the same.
                let line = self.text()?.ok_or_else(cut_short)?.to_ascii_lowercase();
                let line = line.replace("nan", "1e999").replace("inf", "1e999");
                return parser.read_ascii_element(&line, element).map_err(|_| {
                    let count = properties.len();
                    if self.ends_in_line() && line.split_whitespace().count() < count {
                        return cut_short();
                    }
                    self.complaint(&format!("does not fit the {count} properties of `{name}`"))
                });
            }
        };
        record.map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => cut_short(),
            _ => error.into(),
        })
    }
}
