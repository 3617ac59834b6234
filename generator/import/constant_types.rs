//! Gives constants their types, from declarations, comments and the names of similar constants.

use super::entry::{ConstantKind, Entry, TypeScope, TypeSource};
use super::headers::Outline;
use super::sections::{is_banner, split_words};
use crate::c::{DataModel, Expr, Primitive, PrimitiveKind};
use crate::model::{Api, DefinitionKind, Map, Set, TypeKind, Value};
use crate::resolve::{IntType, KEY_PARAM};

/// What a comment states about the constants below it.
#[derive(Clone)]
enum Heading {
    ErrorCodes,
    Types(Vec<String>),
    /// The key type of a query that the comment names. The constants can also be its results.
    QueryKeys(String),
}

pub fn assign_constant_types(entries: &mut [Entry], outlines: &[Outline], api: &Api) {
    let inference = TypeInference::new(entries, api);
    let mut heading = None;
    for index in 0..entries.len() {
        let (entry, previous) = (&entries[index], entries[..index].last());
        let previous = previous.filter(|previous| previous.position.0 == entry.position.0);
        if previous.is_none_or(|previous| previous.position != entry.position) {
            let gap = Gap::new(previous, entry, &outlines[entry.position.0]);
            let stated = gap.comments.iter().rev().filter_map(|text| inference.parse_heading(text));
            let stated = stated.min_by_key(|heading| matches!(heading, Heading::QueryKeys(_)));
            heading = stated.or(heading.filter(|_| gap.continues_group));
        }
        if let Some((types, source)) = inference.infer_types(entry, heading.as_ref()) {
            (entries[index].types, entries[index].type_source) = (types, source);
        }
    }
}

/// The text between two entries.
struct Gap<'a> {
    /// The comments after the last banner.
    comments: Vec<&'a str>,
    /// Whether the heading of the first entry applies to the second.
    continues_group: bool,
}

impl<'a> Gap<'a> {
    fn new(previous: Option<&Entry>, entry: &Entry, outline: &'a Outline) -> Self {
        let (text, end) = (&outline.file.text, entry.position.1);
        let start = previous.map_or(0, |previous| previous.end).min(end);
        let [first, last] =
            [start, end].map(|offset| outline.comments.partition_point(|it| it.start < offset));
        let all = outline.comments[first..last].iter().rev().map(|range| &text[range.clone()]);
        let mut comments: Vec<_> = all.take_while(|comment| !is_banner(comment)).collect();
        comments.reverse();
        let has_blank_line = text.get(start..end).is_some_and(|gap| {
            let gap = gap.replace("\r\n", "\n");
            let lines: Vec<_> = gap.split(['\n', '\r']).collect();
            lines.len() > 2 && lines[1..lines.len() - 1].iter().any(|line| line.trim().is_empty())
        });
        let continues_group = comments.len() == last - first
            && previous.is_some_and(|previous| {
                let is_value = |entry: &Entry| entry.list_types().is_empty();
                let shared_word_count = count_shared_words(previous.get_name(), entry.get_name());
                is_value(previous)
                    && is_value(entry)
                    && (!has_blank_line
                        || shared_word_count >= if comments.is_empty() { 2 } else { 3 })
            });
        Self { comments, continues_group }
    }
}

fn count_shared_words(left: &str, right: &str) -> usize {
    left.split('_').zip(right.split('_')).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
}

/// The kinds of value that rarely share a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ValueClass {
    Bit,
    /// A value from the ranges that Khronos allocates.
    Allocated,
    Other,
}

fn classify_value(expr: &Expr, value: Value) -> ValueClass {
    match (expr, value.as_int()) {
        (Expr::Bit(_) | Expr::Binary("<<", _), _) => ValueClass::Bit,
        (_, Some(0x900..0x2_0000)) => ValueClass::Allocated,
        _ => ValueClass::Other,
    }
}

/// Returns the prefixes of `name` that have at least two words, the longest first.
fn iter_prefixes(name: &str) -> impl Iterator<Item = &str> {
    let prefixes = name.rmatch_indices('_').map(|(end, _)| &name[..end]);
    prefixes.filter(|prefix| prefix.contains('_') && prefix.len() <= 128)
}

struct TypeInference<'a> {
    api: &'a Api,
    scope: TypeScope<'a>,
    /// The header's integer types, by their names without a vendor suffix or a word such as `info`.
    stems: Map<String, Vec<String>>,
    /// The key type of each query command.
    key_types: Map<String, String>,
    /// How many of the registry's constants have each type, by name prefix.
    type_counts: Map<(&'a str, ValueClass), Map<&'a str, usize>>,
}

impl<'a> TypeInference<'a> {
    fn new(entries: &[Entry], api: &'a Api) -> Self {
        let (scope, (stems, key_types, type_counts)) =
            (TypeScope::new(api, entries), Default::default());
        let mut inference = Self { api, scope, stems, key_types, type_counts };
        let header_commands = entries.iter().filter_map(|entry| match &entry.definition.kind {
            DefinitionKind::Command(signature) => Some((entry.get_name(), signature)),
            _ => None,
        });
        for (name, signature) in
            api.commands.values().map(|it| (&it.name, &it.signature)).chain(header_commands)
        {
            let key = signature
                .find_param_index(KEY_PARAM)
                .and_then(|index| signature.params[index].ty.as_name());
            inference.key_types.extend(key.map(|ty| (name.value.clone(), ty.to_owned())));
        }
        for entry in entries.iter().filter(|entry| !entry.list_types().is_empty()) {
            let name = entry.get_name().as_str();
            if inference.is_enumeration(name) {
                let stems = [name].into_iter().chain(iter_prefixes(name).take(2));
                stems.for_each(|stem| {
                    inference.stems.entry(stem.to_lowercase()).or_default().push(name.to_owned())
                });
            }
        }
        for constant in api.constants.values().filter(|it| !it.untyped && !it.is_error) {
            let class = classify_value(&constant.expr, constant.value);
            for prefix in iter_prefixes(&constant.name).filter(|_| class != ValueClass::Other) {
                let counts = inference.type_counts.entry((prefix, class)).or_default();
                *counts.entry(constant.get_declared_type()).or_default() += 1;
            }
        }
        inference
    }

    /// Whether `name` is an integer type with constants of its own, unlike `cl_uint` or `cl_bool`.
    fn is_enumeration(&self, name: &str) -> bool {
        let is_scalar = self.api.types.get(name).is_some_and(|item| {
            item.annotation.vectors
                || item.annotation.template
                || item.annotation.kind == Some(TypeKind::Bool)
        });
        !is_scalar
            && Primitive::from_name(name).is_none()
            && self.scope.get_primitive(name).is_some_and(Primitive::is_integer)
    }

    fn parse_heading(&self, comment: &str) -> Option<Heading> {
        let words: Vec<_> = split_words(comment).take(48).collect();
        let is_error_word =
            |word: &&str| ["error", "errors"].contains(&word.to_lowercase().as_str());
        let whole = words.join(" ");
        if self
            .scope
            .get_primitive(&whole)
            .is_some_and(|it| it.is_integer() || it.kind == PrimitiveKind::Float)
        {
            return Some(Heading::Types(vec![whole]));
        }
        let find_type = |word: &str| match self.stems.get(word).map(Vec::as_slice) {
            _ if self.is_enumeration(word) => Some(word.to_owned()),
            // The comment can omit the vendor suffix.
            Some([only]) if self.scope.get_type(word).is_none() && word.split('_').count() > 2 => {
                Some(only.clone())
            }
            _ => None,
        };
        let leading = words
            .iter()
            .filter(|word| !["and", "or"].contains(word))
            .map_while(|word| find_type(word));
        let leading: Set<_> = leading.collect();
        if !leading.is_empty() {
            return Some(Heading::Types(leading.into_iter().collect()));
        } else if words.iter().take(2).any(is_error_word) {
            return Some(Heading::ErrorCodes);
        } else if let Some(ty) = words.iter().find_map(|word| self.key_types.get(*word)) {
            return Some(Heading::QueryKeys(ty.clone()));
        }
        // A long comment usually names the type of a result.
        let mentioned = words.iter().filter(|_| words.len() <= 6).find_map(|word| find_type(word));
        mentioned.map(|ty| Heading::Types(vec![ty]))
    }

    /// Returns the first candidate that can represent the value of `entry`.
    fn infer_types(
        &self,
        entry: &Entry,
        heading: Option<&Heading>,
    ) -> Option<(Vec<String>, TypeSource)> {
        let stated = |ty: &str| Some((vec![ty.to_owned()], TypeSource::Stated));
        let heading_types = match heading {
            Some(Heading::Types(types)) => Some((types.clone(), TypeSource::Stated)),
            _ => None,
        };
        let Some(constant) = &entry.constant else {
            let is_unsigned = |ty: &String| {
                self.scope.get_primitive(ty).is_some_and(|it| it.kind == PrimitiveKind::Unsigned)
            };
            return heading_types.filter(|(types, _)| {
                entry.list_types().is_empty() && types.iter().all(is_unsigned)
            });
        };
        let (value, class) = (constant.value?, classify_value(&constant.expanded, constant.value?));
        let is_negative_literal = value.as_int().is_some_and(|value| value < -1)
            && !constant.is_sign_bit
            && !matches!(constant.expanded, Expr::Cast(..));
        let error_code = self
            .api
            .find_type_of_kind(TypeKind::Status)
            .map(|it| (vec![it.name.value.clone()], TypeSource::ErrorCode));
        let by_name = self.infer_from_name(entry.get_name(), class);
        let candidates = [
            error_code.clone().filter(|_| matches!(heading, Some(Heading::ErrorCodes))),
            // A bit is the result of a query, even if the comment names the type of the key.
            heading_types.filter(|(types, _)| {
                class != ValueClass::Bit || by_name.is_none() || !self.is_key_type(&types[0])
            }),
            match (&constant.kind, &constant.expanded) {
                (ConstantKind::Enumerator(ty), _) => stated(ty),
                (_, Expr::Cast(ty, _)) => stated(ty),
                _ => None,
            },
            error_code.filter(|_| is_negative_literal),
            match heading {
                Some(Heading::QueryKeys(ty)) if class == ValueClass::Allocated => {
                    // `CL_COMMAND_*` is a result of `clGetEventInfo`, and not a key.
                    let is_key =
                        |other: &String| self.is_key_type(other) || other.contains("_properties");
                    stated(ty).filter(|_| by_name.as_ref().is_none_or(is_key))
                }
                _ => None,
            },
            by_name.map(|ty| (vec![ty], TypeSource::Inferred)),
        ];
        let fits = |ty: &String| self.can_represent(ty, value, constant.is_sign_bit);
        candidates.into_iter().flatten().find(|(types, _)| types.iter().all(fits))
    }

    fn is_key_type(&self, ty: &str) -> bool {
        self.key_types.values().any(|key_type| key_type == ty)
    }

    fn infer_from_name(&self, name: &str, class: ValueClass) -> Option<String> {
        iter_prefixes(name).find_map(|prefix| {
            let is_flags = |ty: &str| {
                self.scope.iter_aliases(ty).any(|it| {
                    self.api
                        .types
                        .get(it)
                        .is_some_and(|it| it.annotation.kind == Some(TypeKind::Flags))
                })
            };
            let own = self.stems.get(&prefix.to_lowercase()).into_iter().flatten().take(16);
            // A constant with the name of a type is the key for a value of that type.
            let own: Vec<_> = own
                .filter(|ty| {
                    is_flags(ty) == (class == ValueClass::Bit) && !ty.eq_ignore_ascii_case(name)
                })
                .collect();
            match (&own[..], self.type_counts.get(&(prefix, class))) {
                ([only], None) => Some(Some((*only).clone())),
                (_, Some(counts)) => {
                    let total: usize = counts.values().sum();
                    let minimum_percent = if class == ValueClass::Bit { 51 } else { 75 };
                    let majority =
                        counts.iter().find(|(_, count)| **count * 100 >= total * minimum_percent);
                    // One constant is too few to show a convention, so try a shorter prefix.
                    (total > 1).then(|| majority.map(|(ty, _)| (*ty).to_owned()))
                }
                _ => None,
            }
        })?
    }

    fn can_represent(&self, ty: &str, value: Value, is_sign_bit: bool) -> bool {
        let Some(primitive) = self.scope.get_primitive(ty) else { return false };
        let (wide, narrow) = match value {
            Value::Float(value) => {
                let is_exact = primitive.get_size(DataModel::Pointer64) == 8
                    || f64::from(value as f32) == value;
                return primitive.kind == PrimitiveKind::Float && is_exact;
            }
            Value::Int(value) if is_sign_bit && primitive.kind == PrimitiveKind::Unsigned => {
                (value + (1 << 32), value + (1 << 32))
            }
            Value::Int(value) => (value, value),
            Value::PerTarget { wide, narrow } => (wide, narrow),
        };
        [(DataModel::Pointer64, wide), (DataModel::Pointer32, narrow)].into_iter().all(
            |(data_model, value)| {
                let (bits, signed) = (
                    primitive.get_size(data_model) as u32 * 8,
                    primitive.kind == PrimitiveKind::Signed,
                );
                primitive.is_integer() && IntType { bits, signed }.can_represent(value)
            },
        )
    }
}
