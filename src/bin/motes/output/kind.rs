//! The kinds of file that the commands write, and how to know one that is already there.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use motes::headless::Format;

#[derive(Clone, Copy, PartialEq)]
pub struct Kind {
    pub name: &'static str,
    extensions: &'static [&'static str],
    /// How such a file starts when Motes has written it.
    start: &'static [u8],
}

impl Kind {
    pub const PNG: Self = Self::new("a PNG", &["png", "apng"], b"\x89PNG");
    pub const EXR: Self = Self::new("an EXR", &["exr"], b"\x76\x2f\x31\x01");
    pub const JPEG: Self = Self::new("a JPEG", &["jpg", "jpeg"], b"\xff\xd8\xff");
    pub const TGA: Self = Self::new("a TGA", &["tga"], b"\0\0\x02\0\0\0\0\0");
    pub const GIF: Self = Self::new("a GIF", &["gif"], b"GIF8");
    pub const CAPTURE: Self = Self::new("a RenderDoc capture", &["rdc"], b"RDOC");
    pub const BAKE: Self = Self::new("a bake", &["bake"], b"\x89MOTES");
    pub const FIELD: Self = Self::new("a field that Motes baked", &["vf"], b"VF2X");
    pub const JSON: Self = Self::new("JSON", &["json"], b"{");
    pub const CSV: Self = Self::new("CSV", &["csv"], b"effect,count,");
    pub const MARKDOWN: Self = Self::new("Markdown", &["md", "markdown"], b"Device: ");
    pub const SVG: Self = Self::new("an SVG", &["svg"], b"<svg");

    const BINARY: [Self; 8] = [
        Self::TGA,
        Self::FIELD,
        Self::BAKE,
        Self::PNG,
        Self::EXR,
        Self::JPEG,
        Self::GIF,
        Self::CAPTURE,
    ];
    const TEXT: [Self; 4] = [Self::JSON, Self::CSV, Self::MARKDOWN, Self::SVG];

    const fn new(
        name: &'static str,
        extensions: &'static [&'static str],
        start: &'static [u8],
    ) -> Self {
        Self { name, extensions, start }
    }

    /// Whether the existing `file` is empty or of this kind. Its contents decide, and its name does
    /// where they are some text that could be anything.
    pub fn fits(self, file: &Path) -> io::Result<bool> {
        let mut head = Vec::new();
        File::open(file)?.take(1 << 16).read_to_end(&mut head)?;
        let mut kinds = Self::BINARY.into_iter().chain(Self::TEXT);
        if let Some(kind) = kinds.find(|kind| head.starts_with(kind.start)) {
            return Ok(kind == self);
        }
        let text = String::from_utf8_lossy(&head);
        let is_effect = text.contains("[[emitter]]")
            || text.parse::<toml::Table>().is_ok_and(|table| !table.is_empty());
        let extension = file.extension().unwrap_or_default();
        let is_named_so = self.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own));
        Ok(head.is_empty() || (is_named_so && !is_effect && !head.contains(&0)))
    }
}

impl From<Format> for Kind {
    fn from(format: Format) -> Self {
        match format {
            Format::Png => Self::PNG,
            Format::Exr => Self::EXR,
            Format::Jpeg => Self::JPEG,
            Format::Tga => Self::TGA,
        }
    }
}
