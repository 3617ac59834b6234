//! Extension revisions, and the rules that say which of them the bindings accept.

use std::fmt;
use std::ops::RangeInclusive;

use super::Map;

/// The major, minor and patch number of an extension.
pub type Revision = [u32; 3];

/// The largest value of each number that `cl_version` can hold.
pub const MAX_REVISION: Revision = [0x3FF, 0x3FF, 0xFFF];

/// Parses one to three numbers into the revisions that start with them: `1.2` is every `1.2.x`.
pub fn parse_revision_prefix(text: &str) -> Option<RangeInclusive<Revision>> {
    let (mut first, mut last) = ([0; 3], MAX_REVISION);
    for (index, part) in text.split('.').enumerate() {
        let maximum = MAX_REVISION.get(index)?;
        let number = part.parse().ok().filter(|number| number <= maximum)?;
        (first[index], last[index]) = (number, number);
    }
    Some(first..=last)
}

/// A set of revisions, written as comma-separated prefixes and ranges: `0.9.5..=0.9.8, 1`.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct RevisionSet(pub Vec<RangeInclusive<Revision>>);

impl RevisionSet {
    /// Whether `revision` is in the set.
    pub fn contains(&self, revision: Revision) -> bool {
        self.0.iter().any(|range| range.contains(&revision))
    }

    /// Whether a revision is in both sets.
    pub fn overlaps(&self, other: &Self) -> bool {
        let has_start_of = |a: &Self, b: &Self| b.0.iter().any(|range| a.contains(*range.start()));
        has_start_of(self, other) || has_start_of(other, self)
    }
}

impl TryFrom<String> for RevisionSet {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse_range = |range: &str| {
            let (first, last) = range.split_once("..=").unwrap_or((range, range));
            let (first, last) = (parse_revision_prefix(first)?, parse_revision_prefix(last)?);
            Some(*first.start()..=*last.end()).filter(|range| !range.is_empty())
        };
        let ranges = text.split(',').map(str::trim).map(|range| {
            parse_range(range).ok_or_else(|| {
                format!("`{range}` is not a revision or an ascending range such as 0.9.5..=0.9.8")
            })
        });
        ranges.collect::<Result<_, _>>().map(Self)
    }
}

/// Prints the syntax that [`RevisionSet::try_from`] parses.
impl fmt::Display for RevisionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format_prefix =
            |numbers: &[u32]| numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(".");
        let format_range = |range: &RangeInclusive<Revision>| {
            let (first, last) = (range.start(), range.end());
            let length = (1..3).find(|&index| last[index..] == MAX_REVISION[index..]).unwrap_or(3);
            let end = format_prefix(&last[..length]);
            match parse_revision_prefix(&end).as_ref() == Some(range) {
                true => end,
                false => format!("{}..={end}", format_prefix(first)),
            }
        };
        f.write_str(&self.0.iter().map(format_range).collect::<Vec<_>>().join(", "))
    }
}

/// The revisions that a driver may report for an extension.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RevisionRule {
    /// The revision that the bindings were generated from, if the registry has one.
    pub target: Option<Revision>,
    /// The revisions that are compatible with `target`.
    pub accepted: RevisionSet,
    /// Whether a driver that reports no revision is accepted.
    pub accepts_unknown: bool,
}

/// The revision checks of one extension.
#[derive(Clone, Debug, Default)]
pub struct RevisionRules {
    /// The rule for all commands and getters; `None` accepts every revision.
    pub extension: Option<RevisionRule>,
    /// Additional rules for single commands and query keys, by C name.
    pub items: Map<String, RevisionRule>,
    /// The rules of the extensions that it directly depends on, by reported name.
    pub dependencies: Map<String, RevisionRule>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<RevisionSet, String> {
        text.to_owned().try_into()
    }

    #[test]
    fn prefixes_and_ranges_contain_their_bounds_only() {
        let set = parse("0.9.5..=0.9.8, 1, 2.1.3..=2.2").unwrap();
        for revision in [[0, 9, 5], [0, 9, 8], [1, 0, 0], [1, 1023, 4095], [2, 1, 3], [2, 2, 9]] {
            assert!(set.contains(revision), "{revision:?}");
        }
        for revision in [[0, 9, 4], [0, 9, 9], [2, 0, 0], [2, 1, 2], [2, 3, 0]] {
            assert!(!set.contains(revision), "{revision:?}");
        }
    }

    #[test]
    fn invalid_ranges_are_rejected() {
        for text in ["", "1,", "1..2", "1..=", "2..=1", "1.2.3.4", "1024", "0.0.4096", "-1", "é"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn every_parsed_set_round_trips() {
        const TOKENS: [&str; 8] = ["0", "1", "1023", "4095", ".", ".", "..=", ","];
        let mut parsed_count = 0;
        for code in 0..8usize.pow(5) {
            let text: String = (0..5).map(|index| TOKENS[code >> (3 * index) & 7]).collect();
            if let Ok(set) = parse(&text) {
                assert_eq!(parse(&set.to_string()).as_ref(), Ok(&set), "{text}");
                parsed_count += 1;
            }
        }
        assert!(parsed_count > 500, "{parsed_count}");
    }
}
