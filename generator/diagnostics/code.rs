//! The codes that identify each kind of diagnostic.

use std::fmt;

macro_rules! define_codes {
    ($($variant:ident = $text:literal,)*) => {
        /// The kind of a diagnostic. Its string is stable: `[accept]` and JSON output use it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = concat!("`", $text, "`")] $variant,)*
        }

        impl Code {
            /// Every code.
            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$variant),*];

            /// The string that diagnostics print, such as `undefined-name`.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }
    };
}

define_codes! {
    InvalidAnnotation = "bad-annotation",
    InvalidEncoding = "bad-encoding",
    InvalidName = "bad-name",
    InvalidRange = "bad-range",
    InvalidValue = "bad-value",
    BreakingChange = "breaking-change",
    CSyntax = "c-syntax",
    ConflictingOptions = "conflict",
    Corrected = "corrected",
    Cycle = "cycle",
    DuplicateDefinition = "defined-twice",
    UnmanagedFile = "foreign-file",
    ReservedRange = "foreign-range",
    ExcludedExtension = "left-out",
    LimitExceeded = "limit",
    MalformedAsciiDoc = "malformed-asciidoc",
    MalformedToml = "malformed-toml",
    MalformedXml = "malformed-xml",
    MisplacedPointer = "misplaced-pointer",
    MissingAttribute = "missing-attribute",
    MissingElement = "missing-element",
    MissingForLoader = "missing-for-loader",
    MissingForSafe = "missing-for-safe",
    MissingRegistry = "missing-registry",
    MissingSpecification = "missing-specification",
    NameCollision = "name-clash",
    NeedsNewerVersion = "needs-newer-version",
    NoConfiguration = "no-configuration",
    NoMatch = "no-match",
    NoNewerRelease = "no-newer-release",
    NotARegistry = "not-a-registry",
    OtherApi = "other-api",
    OutputError = "output",
    OutputCollision = "output-clash",
    OutsideBlock = "outside-block",
    RegistryMismatch = "registry-mismatch",
    SkippedDeclaration = "skipped",
    SignatureChanged = "signature-changed",
    SpecificationMismatch = "specification-mismatch",
    StaleOutput = "stale-output",
    ExtraWhitespace = "stray-space",
    UndeclaredDependency = "undeclared-dependency",
    UndefinedName = "undefined-name",
    UnknownAttribute = "unknown-attribute",
    UnknownElement = "unknown-element",
    UnknownKey = "unknown-key",
    UnknownOwnership = "unknown-ownership",
    UnknownType = "unknown-type",
    UnlicensedProse = "unlicensed-prose",
    UnmatchedAnnotation = "unmatched-annotation",
    Unpublishable = "unpublishable",
    UnreadableFile = "unreadable",
    UnusedDefinition = "unrequired",
    UnresolvedDependency = "unresolved-dependency",
    Unreviewed = "unreviewed",
    UnsoundAnnotation = "unsound-annotation",
    Unsupported = "unsupported",
    UntypedConstant = "untyped-constant",
    UnusedAccept = "unused-accept",
    UnusedCorrection = "unused-correction",
    ValueCollision = "value-collision",
    ValueOutOfRange = "value-does-not-fit",
    ChecksumMismatch = "wrong-checksum",
    WrongSpecification = "wrong-specification",
    InvalidSuffix = "wrong-suffix",
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;

    use super::Code;

    const TEST_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tool/diagnostics");

    fn list_codes() -> BTreeSet<String> {
        let codes: BTreeSet<_> = Code::ALL.iter().map(Code::to_string).collect();
        assert_eq!(codes.len(), Code::ALL.len(), "two codes have the same string");
        codes
    }

    #[track_caller]
    fn assert_same_codes(actual: impl Iterator<Item = String>) {
        let (actual, expected) = (actual.collect(), list_codes());
        let differences: Vec<_> = expected.symmetric_difference(&actual).collect();
        assert!(differences.is_empty(), "missing or obsolete: {differences:?}");
    }

    #[test]
    fn every_code_has_a_row_in_the_manual() {
        let lines = include_str!("../../docs/diagnostics.md").lines();
        let codes = lines.filter_map(|line| line.strip_prefix("| `")?.split_once("` |"));
        assert_same_codes(codes.map(|(code, _)| code.to_owned()));
    }

    #[test]
    fn every_code_has_a_snapshot() {
        let entries = fs::read_dir(format!("{TEST_DIRECTORY}/snapshots")).unwrap();
        let paths = entries.map(|entry| entry.unwrap().path());
        assert_same_codes(paths.map(|path| path.file_stem().unwrap().display().to_string()));
    }

    #[test]
    fn every_snapshot_has_a_test() {
        let source = fs::read_to_string(format!("{TEST_DIRECTORY}/mod.rs")).unwrap();
        let (_, cases) = source.split_once("\nsnapshot_tests! {").unwrap();
        let names = cases.lines().filter_map(|line| line.trim().split_once(" => "));
        assert_same_codes(names.map(|(name, _)| name.replace('_', "-")));
    }
}
