//! `import`

mod conventions;
mod files;
mod oracles;
mod skipping;

use std::ops::Deref;

use crate::support::{ProcessOutput, Sandbox, collapse_whitespace};

const CONSTRUCTS: &str = include_str!("fixtures/constructs.h");

/// A successful import of `acme.h` as `cl_acme_rest`, whose overlay has no errors.
struct Import {
    sandbox: Sandbox,
    release: &'static str,
    output: ProcessOutput,
}

impl Import {
    /// Imports `header` against the sample registry.
    #[track_caller]
    fn from_text(header: impl AsRef<[u8]>) -> Self {
        Self::run_in(Sandbox::new(), header, "sample", "")
    }

    /// Returns `None`, and reports the test as skipped, if the release is not on this machine.
    #[track_caller]
    fn with_release(header: impl AsRef<[u8]>, release: &'static str) -> Option<Self> {
        let sandbox = Sandbox::new();
        sandbox.cache_releases(&[release]).then(|| Self::run_in(sandbox, header, release, ""))
    }

    #[track_caller]
    fn run_in(
        sandbox: Sandbox,
        header: impl AsRef<[u8]>,
        release: &'static str,
        flags: &str,
    ) -> Self {
        sandbox.write("acme.h", header);
        let output =
            sandbox.run(&format!("import acme.h {flags} --name cl_acme_rest --release {release}"));
        output.assert_exit_code(0);
        let import = Self { sandbox, release, output };
        import.run_with_overlay("lint").assert_exit_code(0);
        import
    }

    fn run_with_overlay(&self, arguments: &str) -> ProcessOutput {
        self.run(&format!("{arguments} --release {} --overlay cl_acme_rest.xml", self.release))
    }

    /// Returns the overlay on one line, without `<type>` and `<name>` markup.
    fn read_overlay(&self) -> String {
        let markup = ["<type>", "<name>", "</type>", "</name>"];
        let xml =
            markup.iter().fold(self.read("cl_acme_rest.xml"), |xml, tag| xml.replace(tag, ""));
        collapse_whitespace(&xml[xml.find("<registry>").unwrap()..])
    }

    #[track_caller]
    fn assert_overlay_contains(&self, expected: &str) {
        let overlay = self.read_overlay();
        assert!(overlay.contains(expected), "no {expected:?} in {overlay}");
    }

    /// Returns the names that the extension `name` requires, in sorted order.
    #[track_caller]
    fn list_required_names(&self, name: &str) -> Vec<String> {
        let overlay = self.read_overlay();
        let (_, rest) = overlay.split_once(&format!("<extension name=\"{name}\"")).expect(&overlay);
        let names = rest.split("</extension>").next().unwrap().split(" name=\"").skip(1);
        let mut names: Vec<_> =
            names.map(|text| text.split('"').next().unwrap().to_owned()).collect();
        names.sort();
        names
    }

    /// Asserts the line and a part of the message of every warning, in order.
    #[track_caller]
    fn assert_warnings(&self, expected: &[(usize, &str)]) {
        let warnings: Vec<_> = self.output.stderr.split("warning[").skip(1).collect();
        assert_eq!(warnings.len(), expected.len(), "{}", self.output.stderr);
        for (warning, (line, text)) in warnings.iter().zip(expected) {
            assert!(
                warning.contains(text) && warning.contains(&format!("acme.h:{line}:")),
                "{warning}"
            );
        }
    }
}

impl Deref for Import {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}
