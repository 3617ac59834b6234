//! A registry, overlays and annotations in memory, and assertions on their diagnostics.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{ProcessOutput, SAMPLE, Sandbox, read_release};

/// The input of one run: `cl.xml`, `overlay0.xml`, `overlay1.xml`, `annotations0.toml` and so on.
#[derive(Clone)]
pub struct InputFiles {
    pub registry: String,
    overlays: Vec<String>,
    annotations: Vec<String>,
}

/// An element of the array that `lint --format json` prints.
#[derive(Debug, Deserialize)]
pub struct Diagnostic {
    pub severity: String,
    pub code: String,
    pub message: String,
    pub help: Option<String>,
    /// The first label is the primary position.
    pub labels: Vec<Label>,
}

#[derive(Debug, Deserialize)]
pub struct Label {
    pub file: String,
    pub line: usize,
    pub column: usize,
    #[serde(rename = "label")]
    pub text: String,
}

impl InputFiles {
    pub fn from_registry(registry: impl Into<String>) -> Self {
        Self { registry: registry.into(), overlays: Vec::new(), annotations: Vec::new() }
    }

    pub fn from_sample() -> Self {
        Self::from_registry(SAMPLE)
    }

    /// Returns `None`, and reports the test as skipped, if the release is not on this machine.
    pub fn from_release(tag: &str) -> Option<Self> {
        read_release(tag).map(Self::from_registry)
    }

    /// The sample with one overlay.
    pub fn from_overlay(overlay: impl Into<String>) -> Self {
        Self::from_sample().with_overlay(overlay)
    }

    pub fn with_overlay(mut self, overlay: impl Into<String>) -> Self {
        self.overlays.push(overlay.into());
        self
    }

    pub fn with_annotations(mut self, annotations: impl Into<String>) -> Self {
        self.annotations.push(annotations.into());
        self
    }

    /// Returns the flag, the path and the text of each file.
    fn list_files(&self) -> impl Iterator<Item = (&'static str, String, &str)> {
        let overlays = (self.overlays.iter().enumerate())
            .map(|(index, text)| ("overlay", format!("overlay{index}.xml"), &**text));
        let annotations = (self.annotations.iter().enumerate())
            .map(|(index, text)| ("annotations", format!("annotations{index}.toml"), &**text));
        let registry = ("registry", "cl.xml".to_owned(), &*self.registry);
        [registry].into_iter().chain(overlays).chain(annotations)
    }

    /// Writes the files to `sandbox`, and runs the tool on them with `arguments`.
    pub fn run_in(&self, sandbox: &Sandbox, arguments: &str) -> ProcessOutput {
        let mut arguments = arguments.to_owned();
        for (flag, path, text) in self.list_files() {
            sandbox.write(&path, text);
            arguments += &format!(" --{flag} {path}");
        }
        sandbox.run(&arguments)
    }

    pub fn run(&self, arguments: &str) -> ProcessOutput {
        self.run_in(&Sandbox::new(), arguments)
    }

    /// Returns the generated files by path, except the READMEs, which name the input files.
    #[track_caller]
    pub fn generate(&self) -> BTreeMap<String, String> {
        let sandbox = Sandbox::new();
        self.run_in(&sandbox, "generate").assert_exit_code(0);
        let mut files = sandbox.read_files("generated");
        files.retain(|path, _| !path.ends_with("README.md"));
        files
    }

    #[track_caller]
    pub fn lint(&self) -> Vec<Diagnostic> {
        let output = self.run("lint --format json");
        assert!(matches!(output.exit_code, Some(0 | 1)), "{}", output.stderr);
        serde_json::from_str(&output.stdout).unwrap()
    }

    /// Asserts all diagnostics, in order. Each element of `expected` has `severity[code]`, a
    /// substring of the source line, and a substring of the message, a label or the help.
    #[track_caller]
    pub fn assert_diagnostics(&self, expected: &[(&str, &str, &str)]) {
        let actual = self.lint();
        assert_eq!(actual.len(), expected.len(), "{actual:#?}");
        for (diagnostic, (kind, in_source_line, in_text)) in actual.iter().zip(expected) {
            let Diagnostic { severity, code, message, help, labels } = diagnostic;
            assert_eq!(format!("{severity}[{code}]"), *kind, "{actual:#?}");

            let position = labels.first().expect("the diagnostic has a position");
            let (_, _, source) = (self.list_files().find(|(_, path, _)| *path == position.file))
                .expect("the position is in an input file");
            let line = source.lines().nth(position.line - 1).unwrap_or_default();
            assert!(
                line.contains(in_source_line),
                "no {in_source_line:?} in {line:?}: {actual:#?}"
            );

            let label_texts = labels.iter().map(|label| &label.text);
            let mut texts = [message].into_iter().chain(label_texts).chain(help);
            assert!(texts.any(|text| text.contains(in_text)), "no {in_text:?} in {actual:#?}");
        }
    }
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.severity == "error"
    }
}
