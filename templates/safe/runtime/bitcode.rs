//! The workaround for [`Quirks::SYMBOL_CONFLICT_EXITS`]: reads the symbols of LLVM bitcode.
//!
//! The format is documented at <https://llvm.org/docs/BitCodeFormat.html>.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};

use super::constants::CL_LINK_PROGRAM_FAILURE;
use super::{Call, Quirks};
use crate::{Program, Result};

const MODULE_BLOCK: u64 = 8;
const TYPE_BLOCK: u64 = 17;
const STRING_TABLE_BLOCK: u64 = 23;

/// How an abbreviation encodes one operand of a record.
#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u64),
    Variable(u64),
    Array,
    Blob,
}

/// A symbol with external linkage.
struct Symbol {
    /// The offset and the length of its name in the string table.
    name: [u64; 2],
    is_defined: bool,
    /// For a function, an element of [`Reader::type_hashes`].
    type_hash: Option<u64>,
}

struct Reader<'a> {
    bytes: &'a [u8],
    bit_index: usize,
    symbols: Vec<Symbol>,
    /// A hash of each type's structure, by type ID.
    type_hashes: Vec<u64>,
    string_table: &'a [u8],
}

impl Reader<'_> {
    #[inline]
    fn read(&mut self, encoding: Encoding) -> Option<u64> {
        let mut value = 0;
        match encoding {
            Encoding::Literal(literal) => value = literal,
            Encoding::Fixed(width @ 0..=64) => {
                for shift in 0..width {
                    let byte = self.bytes.get(self.bit_index / 8)?;
                    value |= u64::from(byte >> (self.bit_index % 8) & 1) << shift;
                    self.bit_index += 1;
                }
            }
            Encoding::Variable(width @ 2..=32) => {
                for shift in (0..64).step_by(width as usize - 1) {
                    value |= self.read(Encoding::Fixed(width - 1))? << shift;
                    if self.read(Encoding::Fixed(1))? == 0 {
                        break;
                    }
                }
            }
            _ => return None,
        }
        Some(value)
    }

    /// Skips `len` bytes that start and end at a 32-bit boundary, and returns their range.
    #[inline]
    fn skip_aligned(&mut self, len: u64) -> Option<std::ops::Range<usize>> {
        let start = self.bit_index.next_multiple_of(32) / 8;
        let len = self.bytes.get(start..)?.get(..len.try_into().ok()?)?.len();
        self.bit_index = (start + len).next_multiple_of(4) * 8;
        Some(start..start + len)
    }

    #[inline]
    fn read_abbreviation(&mut self) -> Option<Vec<Encoding>> {
        let mut encodings = Vec::new();
        for _ in 0..self.read(Encoding::Variable(5))? {
            encodings.push(match self.read(Encoding::Fixed(1))? {
                1 => Encoding::Literal(self.read(Encoding::Variable(8))?),
                _ => match self.read(Encoding::Fixed(3))? {
                    1 => Encoding::Fixed(self.read(Encoding::Variable(5))?),
                    2 => Encoding::Variable(self.read(Encoding::Variable(5))?),
                    3 => Encoding::Array,
                    4 => Encoding::Fixed(6),
                    _ => Encoding::Blob,
                },
            });
        }
        Some(encodings)
    }

    /// Returns the code of a record, followed by its operands.
    #[inline]
    fn read_record(&mut self, encodings: &[Encoding]) -> Option<Vec<u64>> {
        let (mut record, mut encodings) = (Vec::new(), encodings.iter().copied());
        while let Some(encoding) = encodings.next() {
            match encoding {
                Encoding::Array => {
                    let (element, len) = (encodings.next()?, self.read(Encoding::Variable(6))?);
                    for _ in 0..len.min(self.bytes.len() as u64 * 8) {
                        record.push(self.read(element)?);
                    }
                }
                // The string table follows the module, and is the last blob.
                Encoding::Blob => {
                    let len = self.read(Encoding::Variable(6))?;
                    self.string_table = &self.bytes[self.skip_aligned(len)?];
                }
                _ => record.push(self.read(encoding)?),
            }
        }
        Some(record)
    }

    /// Adds the type that `record` defines. All structs are equal, because a module may omit members.
    #[inline]
    fn add_type(&mut self, record: &[u64]) {
        let (record, type_ids) = match record {
            // The number of types, and the name of the next struct.
            [1 | 19, ..] => return,
            [6 | 18 | 20, ..] => (&[][..], 0..0),
            // A pointer, and an array, a vector or a function.
            [8, ..] => (record, 1..2),
            [11 | 12 | 21, ..] => (record, 2..record.len()),
            _ => (record, 0..0),
        };
        let mut hasher = DefaultHasher::new();
        for (index, &operand) in record.iter().enumerate() {
            // Only a struct can be used before its definition.
            let get_hash = || self.type_hashes.get(operand as usize).copied().unwrap_or(0);
            hasher.write_u64(if type_ids.contains(&index) { get_hash() } else { operand });
        }
        self.type_hashes.push(if record.is_empty() { 0 } else { hasher.finish() });
    }

    /// Adds the variable, function or alias that `record` declares, if its linkage is external (0).
    #[inline]
    fn add_symbol(&mut self, record: &[u64]) {
        let (is_defined, type_hash) = match *record {
            [7, _, _, _, _, initializer, 0, ..] => (initializer != 0, None),
            [8, _, _, type_id, _, is_prototype, 0, ..] => {
                (is_prototype == 0, self.type_hashes.get(type_id as usize).copied())
            }
            [14, _, _, _, _, _, 0, ..] => (true, None),
            _ => return,
        };
        self.symbols.push(Symbol { name: [record[1], record[2]], is_defined, type_hash });
    }

    /// Reads the entries of a block, whose abbreviation IDs have `id_width` bits.
    #[inline]
    fn read_block(&mut self, id_width: u64, block_id: Option<u64>) -> Option<()> {
        // ID 3 is a record without an abbreviation.
        let mut abbreviations =
            vec![vec![Encoding::Variable(6), Encoding::Array, Encoding::Variable(6)]];
        loop {
            match self.read(Encoding::Fixed(id_width))? {
                0 => return self.skip_aligned(0).map(drop),
                1 => {
                    let inner_id = self.read(Encoding::Variable(8))?;
                    let inner_id_width = self.read(Encoding::Variable(4))?;
                    self.skip_aligned(0)?;
                    let word_count = self.read(Encoding::Fixed(32))?;
                    if let (None, MODULE_BLOCK | STRING_TABLE_BLOCK)
                    | (Some(MODULE_BLOCK), TYPE_BLOCK) = (block_id, inner_id)
                    {
                        self.read_block(inner_id_width, Some(inner_id))?;
                    } else {
                        self.skip_aligned(word_count * 4)?;
                    }
                }
                2 => abbreviations.push(self.read_abbreviation()?),
                id => match self.read_record(abbreviations.get(id as usize - 3)?)? {
                    record if block_id == Some(TYPE_BLOCK) => self.add_type(&record),
                    record => self.add_symbol(&record),
                },
            }
        }
    }
}

impl Call {
    /// Checks that no two of `inputs` define the same symbol, or give a function different types.
    #[inline]
    pub(crate) fn check_symbols(self, inputs: &[&Program]) -> Result<()> {
        if !self.has_quirk(Quirks::SYMBOL_CONFLICT_EXITS) {
            return Ok(());
        }
        let mut known_symbols: BTreeMap<Vec<u8>, (usize, Symbol)> = BTreeMap::new();
        for (index, input) in inputs.iter().enumerate() {
            let binaries = input.binaries()?;
            let Some([b'B', b'C', 0xC0, 0xDE, bytes @ ..]) = binaries.first().map(Vec::as_slice)
            else {
                continue;
            };
            let mut reader = Reader {
                bytes,
                bit_index: 0,
                symbols: Vec::new(),
                type_hashes: Vec::new(),
                string_table: &[],
            };
            // The top level has no end marker, so reading stops at the end of `bytes`.
            reader.read_block(2, None);
            for symbol in reader.symbols {
                let [offset, len] = symbol.name.map(|number| number as usize);
                let Some(name) = reader.string_table.get(offset..).and_then(|rest| rest.get(..len))
                else {
                    continue;
                };
                let conflict = match known_symbols.get(name) {
                    Some((first_index, first)) if first.is_defined && symbol.is_defined => {
                        (first_index, "both define")
                    }
                    Some((first_index, first)) if first.type_hash != symbol.type_hash => {
                        (first_index, "have different types for")
                    }
                    Some(_) if !symbol.is_defined => continue,
                    _ => {
                        known_symbols.insert(name.to_vec(), (index, symbol));
                        continue;
                    }
                };
                let ((first_index, reason), name) = (conflict, name.escape_ascii());
                let detail = format_args!("inputs {first_index} and {index} {reason} `{name}`");
                return self.reject(CL_LINK_PROGRAM_FAILURE, detail);
            }
        }
        Ok(())
    }
}
