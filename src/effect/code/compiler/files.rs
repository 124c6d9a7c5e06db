//! The files of one compilation: what each `#include` gives, and where in them a word is.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use shaderc::ResolvedInclude;

use crate::effect::{
    code::{
        Home, Origin, interface, limits,
        source::{Source, check_length, confine},
        tokens::tokens,
    },
    error::Fault,
};

/// What the labels of Motes' own files start with. That of a user's file never does.
const OURS: &str = "<motes>/";
/// The label of the generated text that includes all else.
pub const UNIT: &str = "<motes>/main";
/// The name by which that includes the user's file.
pub const CODE: &str = "code";

struct File {
    source: Source,
    /// What the compiler and debuggers call it.
    label: String,
    /// The text for the compiler, line for line.
    plain: String,
    is_once_only: bool,
    is_included: bool,
}

pub struct Files<'a> {
    origin: &'a Origin,
    /// The code's own comes first.
    files: Vec<File>,
    sought: Vec<PathBuf>,
    /// The files that are being included now, outermost first.
    chain: Vec<usize>,
    bytes: usize,
    /// Why an include has failed. The compiler's log says where.
    pub refusal: Option<Fault>,
}

impl<'a> Files<'a> {
    pub fn new(origin: &'a Origin) -> Self {
        Self { origin, files: vec![], sought: vec![], chain: vec![], bytes: 0, refusal: None }
    }

    /// Reads the code's own file.
    pub fn open(&mut self) -> Result<(), Fault> {
        self.sought.extend(self.origin.path());
        self.files.push(File::new(Source::of(self.origin)?)?);
        Ok(())
    }

    /// Starts another pass over the same text.
    pub fn rewind(&mut self) {
        self.files.iter_mut().for_each(|file| file.is_included = false);
        (self.bytes, self.refusal) = (0, None);
    }

    /// The code's own file, once it has been opened.
    pub fn own(&self) -> &Source {
        &self.files[0].source
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.files.iter().map(|file| &file.source)
    }

    /// Every file that has been asked for, whether or not it could be read.
    pub fn sought(&self) -> Vec<PathBuf> {
        self.sought.clone()
    }

    pub fn labelled(&self, label: &str) -> Option<&Source> {
        self.files.iter().find(|file| file.label == label).map(|file| &file.source)
    }

    /// Places `fault` at the first word that `is_wanted`, if there is one.
    pub fn at_word(&self, fault: Fault, is_wanted: impl Fn(&str) -> bool) -> Fault {
        let found = self.sources().find_map(|source| {
            Some((source, tokens(&source.text).find(|(_, word)| is_wanted(word))?))
        });
        match found {
            Some((source, (start, word))) => quote(fault, source, start..start + word.len()),
            None => fault,
        }
    }

    pub fn include(&mut self, wanted: &str, includer: &str) -> Result<ResolvedInclude, String> {
        if includer.starts_with(OURS)
            && let Some((name, content)) = interface::files().into_iter().find(|f| f.0 == wanted)
        {
            return Ok(ResolvedInclude { resolved_name: format!("{OURS}{name}"), content });
        }
        // The compiler carries on after a failure, and only the first is shown.
        if self.refusal.is_none() {
            match self.enter(wanted, includer) {
                Ok(included) => return Ok(included),
                Err(fault) => self.refusal = Some(fault),
            }
        }
        Err("refused".into())
    }

    fn enter(&mut self, wanted: &str, includer: &str) -> Result<ResolvedInclude, Fault> {
        let index = if includer == UNIT && wanted == CODE {
            self.chain.clear();
            0
        } else {
            let place = self.chain.iter().position(|&file| self.files[file].label == includer);
            let place =
                place.ok_or_else(|| Fault::new("cannot include after `#line` names a file"))?;
            self.chain.truncate(place + 1);
            self.find(wanted, self.chain[place])?
        };
        let file = &self.files[index];
        let resolved_name = file.label.clone();
        if self.chain.contains(&index) {
            let names = self.chain.iter().chain([&index]).map(|&f| &*self.files[f].source.name);
            let message =
                format!("these includes form a cycle: {}", Vec::from_iter(names).join(", "));
            return Err(Fault::new(message).help("move what they share into a file of its own"));
        }
        if self.chain.len() > limits::INCLUDE_DEPTH {
            return Err(Fault::new(format!(
                "includes nest at most {} deep",
                limits::INCLUDE_DEPTH
            )));
        }
        let is_spent = file.is_once_only && file.is_included;
        let content = if is_spent { String::new() } else { file.plain.clone() };
        self.bytes += content.len();
        check_length(self.bytes)?;
        self.files[index].is_included = true;
        self.chain.push(index);
        Ok(ResolvedInclude { resolved_name, content: content + "\n" })
    }

    /// The index of the file that another calls `wanted`. It is read only once, so that every pass
    /// sees the same text even while an editor saves.
    fn find(&mut self, wanted: &str, includer: usize) -> Result<usize, Fault> {
        let Home::Folder(folder) = &self.origin.home else {
            let fault = Fault::new("code that is given as text has no folder to include from");
            return Err(fault.help("use `Code::file`"));
        };
        let includer = &self.files[includer].source;
        // The compiler has seen `?` for each character that is not ASCII.
        let written = includer.text.split(['"', '<', '>']).find(|part| ascii(part) == wanted);
        let written = written.unwrap_or(wanted).replace('\\', "/");
        let name = confine(&Path::new(&includer.name).with_file_name("").join(written))?;
        if let Some(known) = self.files.iter().position(|file| file.source.name == name) {
            return Ok(known);
        }
        self.sought.push(folder.join(&name));
        self.files.push(File::new(Source::read(folder, &name)?)?);
        Ok(self.files.len() - 1)
    }
}

impl File {
    fn new(source: Source) -> Result<Self, Fault> {
        check_words(&source)?;
        let (mut plain, mut is_once_only) = (String::new(), false);
        for line in source.text.split_inclusive('\n') {
            let mut start = tokens(line).map(|(_, token)| token);
            // The prelude has the version, and glslang has no `once`.
            let is_dropped = match [start.next(), start.next(), start.next()] {
                [Some("#"), Some("version"), _] => true,
                [Some("#"), Some("pragma"), Some("once")] => {
                    is_once_only = true;
                    true
                }
                _ => false,
            };
            let kept = if is_dropped { line.find(['/', '\n']).unwrap_or(line.len()) } else { 0 };
            plain += &ascii(&line[kept..]);
        }
        let escape = |byte: u8| match byte {
            b'/' | b'.' | b'-' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => {
                char::from(byte).into()
            }
            _ => format!("%{byte:02x}"),
        };
        let label = "./".to_owned() + &source.name.bytes().map(escape).collect::<String>();
        Ok(Self { source, label, plain, is_once_only, is_included: false })
    }
}

/// glslang garbles anything else in the source that it stores for debuggers.
fn ascii(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii(), "?")
}

/// Refuses what the compiler would accept, or would report in riddles.
fn check_words(source: &Source) -> Result<(), Fault> {
    let mut is_quoted = false;
    for (start, word) in tokens(&source.text) {
        is_quoted ^= word == "\"";
        let fault = if is_quoted {
            continue;
        } else if !word.is_ascii() {
            Fault::new(format!("GLSL has no character {}", word.escape_unicode()))
                .help("outside comments, write plain ASCII; text from a web page often is not")
        } else if word.starts_with("motes_") || word.starts_with("MOTES_") {
            Fault::new(format!("names in `{}` are reserved", &word[..6])).help("rename it")
        } else {
            continue;
        };
        return Err(quote(fault, source, start..start + word.len()));
    }
    Ok(())
}

pub fn quote(fault: Fault, source: &Source, span: Range<usize>) -> Fault {
    fault.in_code(&source.path, &source.text, span)
}

/// Places `fault` on a line, counted from 1: at `word` if that is there, or else at all of it.
pub fn at_line(fault: Fault, source: &Source, number: usize, word: &str) -> Fault {
    let text = source.text.trim_end();
    let lines = text.split_inclusive('\n').take(number.max(1));
    let (start, line) = lines.fold((0, ""), |(start, last), line| (start + last.len(), line));
    let whole = (line.len() - line.trim_start().len(), line.trim());
    let (offset, part) = tokens(line).find(|&(_, token)| token == word).unwrap_or(whole);
    quote(fault, source, start + offset..start + offset + part.len())
}
