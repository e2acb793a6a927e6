//! The element types that decide how content is split into byte planes.

use std::str::FromStr;

use crate::Error;

/// The type of an array's little-endian elements. Any choice restores the bytes exactly; the right
/// one gives the smallest file.
///
/// It parses from the names of safetensors, NumPy and Rust in any case: `bf16`, `float32`, `U8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Element {
    /// Plain bytes: text, 8-bit integers and fp8.
    Byte = 0,
    /// f16 and 16-bit integers.
    Bits16 = 1,
    /// 32-bit integers.
    Bits32 = 2,
    /// f64 and 64-bit integers.
    Bits64 = 3,
    /// bfloat16.
    Bf16 = 4,
    /// f32.
    F32 = 5,
}

/// The dtypes of safetensors, each with its bits and its other names.
const TYPES: [(Element, u64, &[&str]); 12] = [
    (Element::Bf16, 16, &["bf16", "bfloat16"]),
    (Element::F32, 32, &["f32", "fp32", "float32"]),
    (Element::Bits16, 16, &["f16", "fp16", "float16", "i16", "int16", "u16", "uint16"]),
    (Element::Bits32, 32, &["i32", "int32", "u32", "uint32"]),
    (Element::Bits64, 64, &["f64", "fp64", "float64", "i64", "int64", "u64", "uint64"]),
    (Element::Byte, 8, &["bytes", "bool", "i8", "int8", "u8", "uint8", "f8", "fp8", "float8"]),
    (Element::Byte, 8, &["f8_e4m3", "f8_e5m2", "f8_e8m0", "f8_e4m3fnuz", "f8_e5m2fnuz"]),
    (Element::Byte, 8, &["float8_e4m3fn", "float8_e5m2"]),
    (Element::Byte, 6, &["f6_e2m3", "f6_e3m2"]),
    (Element::Byte, 4, &["f4"]),
    (Element::F32, 64, &["c64", "complex64"]),
    (Element::Bits64, 128, &["complex128"]),
];

impl Element {
    /// Every type, in the order of its number in the format.
    #[doc(hidden)]
    pub const ALL: [Self; 6] =
        [Self::Byte, Self::Bits16, Self::Bits32, Self::Bits64, Self::Bf16, Self::F32];

    /// The bytes in one element, which is also the number of planes.
    pub const fn width(self) -> usize {
        match self {
            Self::Byte => 1,
            Self::Bits16 | Self::Bf16 => 2,
            Self::Bits32 | Self::F32 => 4,
            Self::Bits64 => 8,
        }
    }

    /// How to split the dtype `name`, and the bits in one of its values.
    pub(super) fn of_dtype(name: &str) -> Option<(Self, u64)> {
        let named = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        TYPES.iter().find(|(.., names)| named(names)).map(|&(element, bits, _)| (element, bits))
    }
}

impl FromStr for Element {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = "bf16, f16, f32, f64, fp8, i8 to i64, u8 to u64, or bytes";
        let unknown = || Error::invalid(format!("{name:?} is not an element type; use {known}"));
        Self::of_dtype(name).map(|(element, _)| element).ok_or_else(unknown)
    }
}
