//! Mistakes in an effect, and where they are.

use std::{
    fmt::{self, Write},
    ops::Range,
    path::{Path, PathBuf},
};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// Why an effect or one of its textures cannot be used.
///
/// A mistake in a file is displayed over several lines, with an excerpt.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{report}")]
pub struct EffectError {
    report: String,
    line: Option<usize>,
    code_files: Vec<PathBuf>,
}

impl EffectError {
    /// The line of the effect file that holds the mistake, counted from 1. For a mistake in code, it
    /// is the line that names the code.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// For a mistake in code, the files that had been read or sought. A change to one may mend it.
    pub fn code_files(&self) -> &[PathBuf] {
        &self.code_files
    }
}

/// Something in an effect that is allowed, but is unlikely to be meant.
///
/// One from a file is displayed over several lines, with an excerpt.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The way to the key, such as `emitter[2].bounce`.
    pub key: String,
    /// The line of the effect file, counted from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub remedy: String,
    report: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.report)
    }
}

/// The text of a file, from which reports quote.
pub(super) struct Source<'a> {
    text: &'a str,
    file: Option<&'a Path>,
    line_starts: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, file: Option<&'a Path>) -> Self {
        let later = text.match_indices('\n').map(|(newline, _)| newline + 1);
        Self { text, file, line_starts: std::iter::once(0).chain(later).collect() }
    }

    /// The number of the line on which `span` starts.
    fn line_of(&self, span: &Range<usize>) -> usize {
        self.line_starts.partition_point(|&start| start <= span.start)
    }
}

/// One step from a table or a list to something in it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Key(&'static str),
    Index(usize),
}

/// A mistake on its way to becoming an [`EffectError`] or a [`Warning`].
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Fault {
    message: String,
    help: Option<String>,
    /// The way from the effect to the wrong value.
    pub path: Vec<Step>,
    /// The bytes of the file that are wrong. Where it is unknown, `path` leads to it.
    pub span: Option<Range<usize>>,
    code: Option<Box<InCode>>,
}

/// What is known of a mistake in an emitter's code.
#[derive(Debug, Default)]
struct InCode {
    /// The file, its text, and the bytes of that which are wrong.
    place: Option<(PathBuf, String, Range<usize>)>,
    files: Vec<PathBuf>,
    /// The parameter that code cannot have.
    parameter: Option<String>,
}

impl Fault {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), help: None, path: Vec::new(), span: None, code: None }
    }

    /// Adds the remedy.
    pub fn help(self, help: impl ToString) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    /// Places it at `span`, unless it has been placed more exactly.
    pub fn at(self, span: Range<usize>) -> Self {
        Self { span: self.span.or(Some(span)), ..self }
    }

    /// Places it at `span` of a file of code, unless it has been placed in one.
    #[cfg(feature = "user-code")]
    pub fn in_code(mut self, file: &Path, text: &str, span: Range<usize>) -> Self {
        self.code.get_or_insert_default().place.get_or_insert((file.into(), text.into(), span));
        self
    }

    /// Places it at a parameter that code cannot have.
    pub fn of_parameter(mut self, name: &str) -> Self {
        self.code.get_or_insert_default().parameter = Some(name.into());
        self.under("parameters")
    }

    pub fn parameter(&self) -> Option<&str> {
        self.code.as_ref()?.parameter.as_deref()
    }

    /// Notes the files of code that led to it.
    #[cfg(feature = "user-code")]
    pub fn after_reading(mut self, files: Vec<PathBuf>) -> Self {
        self.code.get_or_insert_default().files = files;
        self
    }

    /// Places it within the value of `key`.
    pub fn under(mut self, key: &'static str) -> Self {
        self.path.insert(0, Step::Key(key));
        self
    }

    /// Places it within an item of the list at `key`.
    pub fn under_item(mut self, key: &'static str, index: usize) -> Self {
        self.path.insert(0, Step::Index(index));
        self.under(key)
    }

    pub fn into_error(self, source: Option<&Source>) -> EffectError {
        let (report, line) = self.report(source);
        EffectError {
            report,
            line,
            code_files: self.code.map(|code| code.files).unwrap_or_default(),
        }
    }

    pub fn into_warning(self, source: Option<&Source>) -> Warning {
        let ((report, line), key) = (self.report(source), self.key());
        Warning { key, line, message: self.message, remedy: self.help.unwrap_or_default(), report }
    }

    fn key(&self) -> String {
        let mut key = String::new();
        for step in &self.path {
            _ = match step {
                Step::Key(name) => write!(key, ".{name}"),
                Step::Index(index) => write!(key, "[{index}]"),
            };
        }
        key.trim_start_matches('.').into()
    }

    /// The words for a person and the line's number: with the line quoted, or else with the key.
    fn report(&self, source: Option<&Source>) -> (String, Option<usize>) {
        let place = source.zip(self.span.as_ref());
        let report = match (self.code.as_ref().and_then(|code| code.place.as_ref()), place) {
            (Some((file, text, span)), _) => self.excerpt(&Source::new(text, Some(file)), span),
            (None, Some((source, span))) => self.excerpt(source, span),
            (None, None) => {
                let place = if self.path.is_empty() { String::new() } else { self.key() + ": " };
                let help = self.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
                format!("{place}{}{help}", self.message)
            }
        };
        (report, place.map(|(source, span)| source.line_of(span)))
    }

    fn excerpt(&self, source: &Source, span: &Range<usize>) -> String {
        let (Source { text, file, line_starts }, number) = (source, source.line_of(span));
        let start = line_starts[number - 1];
        let line = text[start..].lines().next().unwrap_or_default();
        let span =
            line.floor_char_boundary(span.start - start)..line.ceil_char_boundary(span.end - start);
        let snippet = Snippet::source(line)
            .line_start(number)
            .path(file.map(Path::to_string_lossy))
            .annotation(AnnotationKind::Primary.span(span));
        let group = (Level::ERROR.no_name().primary_title(&self.message).element(snippet))
            .elements(self.help.as_ref().map(|help| Level::HELP.message(help)));
        Renderer::plain().render(&[group])
    }
}

impl From<Fault> for EffectError {
    fn from(fault: Fault) -> Self {
        fault.into_error(None)
    }
}
