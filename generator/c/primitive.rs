//! C's primitive types, and their sizes on each supported target.

/// The sizes and alignments of C types on a group of supported targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataModel {
    /// 64-bit pointers.
    Pointer64,
    /// 32-bit pointers, and 64-bit values aligned to 8: Windows and Arm.
    Pointer32,
    /// 32-bit pointers, and 64-bit values aligned to 4: x86 other than Windows.
    Pointer32Align4,
}

impl DataModel {
    /// Every data model.
    pub const ALL: [Self; 3] = [Self::Pointer64, Self::Pointer32, Self::Pointer32Align4];

    /// The size of a pointer in bytes.
    pub fn get_pointer_size(self) -> u64 {
        if self == Self::Pointer64 { 8 } else { 4 }
    }
}

/// A type that C or `<stdint.h>` provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Primitive {
    /// Its canonical name.
    pub name: &'static str,
    /// Its category.
    pub kind: PrimitiveKind,
    size: Option<u64>,
}

/// The categories of primitive type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrimitiveKind {
    /// `void`.
    Void,
    /// `_Bool`, which has only the values 0 and 1.
    Bool,
    /// Signed integers. Plain `char` counts as signed.
    Signed,
    /// Unsigned integers.
    Unsigned,
    /// Floating-point numbers.
    Float,
}

impl Primitive {
    /// The type that `bool` names, unless the input defines `bool`.
    pub const BOOL: &str = "_Bool";

    /// Every primitive. `long` is not one: its width differs between 64-bit systems.
    pub const ALL: &[Self] = {
        use PrimitiveKind::{Bool, Float, Signed, Unsigned, Void};
        const fn make_fixed_size(name: &'static str, kind: PrimitiveKind, size: u64) -> Primitive {
            Primitive { name, kind, size: Some(size) }
        }
        const fn make_pointer_sized(name: &'static str, kind: PrimitiveKind) -> Primitive {
            Primitive { name, kind, size: None }
        }
        &[
            make_fixed_size("void", Void, 0),
            make_fixed_size(Self::BOOL, Bool, 1),
            make_fixed_size("char", Signed, 1),
            make_fixed_size("signed char", Signed, 1),
            make_fixed_size("unsigned char", Unsigned, 1),
            make_fixed_size("short", Signed, 2),
            make_fixed_size("unsigned short", Unsigned, 2),
            make_fixed_size("int", Signed, 4),
            make_fixed_size("unsigned int", Unsigned, 4),
            make_fixed_size("long long", Signed, 8),
            make_fixed_size("unsigned long long", Unsigned, 8),
            make_fixed_size("float", Float, 4),
            make_fixed_size("double", Float, 8),
            make_fixed_size("int8_t", Signed, 1),
            make_fixed_size("int16_t", Signed, 2),
            make_fixed_size("int32_t", Signed, 4),
            make_fixed_size("int64_t", Signed, 8),
            make_fixed_size("uint8_t", Unsigned, 1),
            make_fixed_size("uint16_t", Unsigned, 2),
            make_fixed_size("uint32_t", Unsigned, 4),
            make_fixed_size("uint64_t", Unsigned, 8),
            make_pointer_sized("size_t", Unsigned),
            make_pointer_sized("uintptr_t", Unsigned),
            make_pointer_sized("intptr_t", Signed),
            make_pointer_sized("ptrdiff_t", Signed),
        ]
    };

    /// The primitive called `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|primitive| primitive.name == name)
    }

    /// The size in bytes.
    pub fn get_size(self, target: DataModel) -> u64 {
        self.size.unwrap_or(target.get_pointer_size())
    }

    /// Whether the values are integers or floating-point numbers.
    pub fn is_number(self) -> bool {
        self.is_integer() || self.kind == PrimitiveKind::Float
    }

    /// Whether the values are integers.
    pub fn is_integer(self) -> bool {
        matches!(self.kind, PrimitiveKind::Signed | PrimitiveKind::Unsigned)
    }
}
