//! Says what a file is, when it is not what was wanted.

/// How much of the start of a file is enough to tell.
const HEAD_BYTES: usize = 512;

const FETCH: &str = "run `git lfs pull` to fetch the file that it stands for";

/// The start of a file, what that makes it, and any remedy of its own.
const SIGNATURES: &[(&[u8], &str, Option<&str>)] = &[
    (b"version https://git-lfs", "a Git LFS pointer", Some(FETCH)),
    (b"/annex/objects/", "a git-annex pointer", Some("run `git annex get` to fetch the file")),
    (b"8BPS", "a Photoshop document (PSD)", None),
    (b"gimp xcf", "a GIMP document (XCF)", None),
    (b"BLENDER", "a Blender file", None),
    (b"glTF", "a glTF model", None),
    (b"\xabKTX 11", "a KTX 1 texture", Some("convert it with `ktx2ktx2`")),
    (b"sB\x13\0", "a Basis Universal texture", None),
    (b"\x13\xab\xa1\x5c", "an ASTC texture", None),
    (b"PVR\x03", "a PowerVR texture (PVR)", None),
    (b"GST2", "a texture that Godot has imported", Some("use the image that it was made from")),
    (b"\xc1\x83\x2a\x9e", "an Unreal asset", None),
    (b"ply\n", "a PLY model", None),
    (b"ply\r", "a PLY model", None),
    (b"\x0a\x05\x01", "a PCX image", None),
    (b"qoif", "a QOI image", None),
];

/// Completes "it is …" for the file that starts with `head`, and gives any remedy of its own.
pub fn identify(head: &[u8]) -> Option<(String, Option<&'static str>)> {
    let head = &head[..head.len().min(HEAD_BYTES)];
    if let Some(&(_, what, remedy)) = SIGNATURES.iter().find(|(start, ..)| head.starts_with(start))
    {
        return Some((what.into(), remedy));
    }
    let what = match head {
        [] => "empty".into(),
        [_, _, _, _, 0xe0, 0xa5, ..] => "an Aseprite document".into(),
        [b'P', b'1'..=b'7' | b'F' | b'f', b'\n' | b'\r' | b' ', ..] => "a Netpbm image".into(),
        [b'<', ..] if head.array_windows().any(|tag| tag == b"<svg") => "an SVG drawing".into(),
        _ => format!("in the {} format", extension(head)?.to_uppercase()),
    };
    Some((what, None))
}

#[cfg(feature = "images")]
fn extension(head: &[u8]) -> Option<&'static str> {
    infer::get(head).map(|kind| kind.extension())
}

#[cfg(not(feature = "images"))]
fn extension(_: &[u8]) -> Option<&'static str> {
    None
}
