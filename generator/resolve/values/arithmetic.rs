//! C's numbers and the operators on them.

/// A C value and its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i128, IntType),
    Float { value: f64, is_single: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IntType {
    pub bits: u32,
    pub signed: bool,
}

pub const INT: IntType = IntType { bits: 32, signed: true };

impl IntType {
    pub fn can_represent(self, value: i128) -> bool {
        self.wrap(value) == value
    }

    pub fn wrap(self, value: i128) -> i128 {
        let shifted = value << (128 - self.bits);
        if self.signed {
            shifted >> (128 - self.bits)
        } else {
            (shifted.cast_unsigned() >> (128 - self.bits)).cast_signed()
        }
    }

    /// The type of an operation on two promoted operands.
    fn get_common_type(self, other: Self) -> Self {
        match self.bits.cmp(&other.bits) {
            std::cmp::Ordering::Greater => self,
            std::cmp::Ordering::Less => other,
            std::cmp::Ordering::Equal => Self { signed: self.signed && other.signed, ..self },
        }
    }
}

impl Number {
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Int(value, _) => value as f64,
            Self::Float { value, .. } => value,
        }
    }

    /// Converts with one rounding, which going through `f64` would not.
    pub fn to_float(self, is_single: bool) -> Self {
        match self {
            Self::Int(value, _) if is_single => Self::from_float((value as f32).into(), is_single),
            _ => Self::from_float(self.as_f64(), is_single),
        }
    }

    /// A value of the same type on which no operation fails.
    pub fn to_placeholder(self) -> Self {
        match self {
            Self::Int(_, ty) => Self::Int(1, ty),
            Self::Float { is_single, .. } => Self::from_float(1.0, is_single),
        }
    }

    pub fn from_float(value: f64, is_single: bool) -> Self {
        Self::Float { value: if is_single { f64::from(value as f32) } else { value }, is_single }
    }

    pub fn from_bool(value: bool) -> Self {
        Self::Int(value.into(), INT)
    }
}

pub fn apply_unary(operator: &str, operand: Number) -> Result<Number, String> {
    match (operator, operand) {
        ("+", _) => Ok(operand),
        ("!", _) => Ok(Number::from_bool(operand.as_f64() == 0.0)),
        ("-", Number::Float { value, is_single }) => Ok(Number::from_float(-value, is_single)),
        ("-", Number::Int(value, ty)) => check_overflow(-value, ty),
        (_, Number::Int(value, ty)) => Ok(Number::Int(ty.wrap(!value), ty)),
        _ => Err(format!("`{operator}` requires an integer operand")),
    }
}

/// C's usual arithmetic conversions.
pub fn convert_operands(left: Number, right: Number) -> (Number, Number) {
    if let (Number::Int(lhs, lhs_type), Number::Int(rhs, rhs_type)) = (left, right) {
        let ty = lhs_type.get_common_type(rhs_type);
        return (Number::Int(ty.wrap(lhs), ty), Number::Int(ty.wrap(rhs), ty));
    }
    let is_single = ![left, right]
        .iter()
        .any(|number| matches!(number, Number::Float { is_single: false, .. }));
    (left.to_float(is_single), right.to_float(is_single))
}

pub fn apply_binary(operator: &str, left: Number, right: Number) -> Result<Number, String> {
    if let ("<<" | ">>", Number::Int(value, ty), Number::Int(amount, _)) = (operator, left, right) {
        return apply_shift(operator, value, ty, amount);
    }
    let (left, right) = convert_operands(left, right);
    let order = match (left, right) {
        (Number::Int(lhs, _), Number::Int(rhs, _)) => Some(lhs.cmp(&rhs)),
        _ => left.as_f64().partial_cmp(&right.as_f64()),
    };
    match (operator, left, right) {
        ("&&" | "||", ..) => Ok(Number::from_bool(right.as_f64() != 0.0)),
        ("!=", ..) => Ok(Number::from_bool(order.is_none_or(|order| order.is_ne()))),
        ("==" | "<" | ">" | "<=" | ">=", ..) => {
            let to_symbol = |order: std::cmp::Ordering| ['<', '=', '>'][(order as i8 + 1) as usize];
            Ok(Number::from_bool(order.is_some_and(|order| operator.contains(to_symbol(order)))))
        }
        ("/" | "%", _, Number::Int(0, _)) => Err("division by zero".to_owned()),
        (_, Number::Int(lhs, ty), Number::Int(rhs, _)) => {
            let exact = match operator {
                "+" => lhs + rhs,
                "-" => lhs - rhs,
                "*" => lhs.wrapping_mul(rhs),
                "/" => lhs / rhs,
                "%" => lhs % rhs,
                "&" => lhs & rhs,
                "|" => lhs | rhs,
                _ => lhs ^ rhs,
            };
            check_overflow(exact, ty)
        }
        ("+", Number::Float { value, is_single }, _) => {
            Ok(Number::from_float(value + right.as_f64(), is_single))
        }
        ("-", Number::Float { value, is_single }, _) => {
            Ok(Number::from_float(value - right.as_f64(), is_single))
        }
        ("*", Number::Float { value, is_single }, _) => {
            Ok(Number::from_float(value * right.as_f64(), is_single))
        }
        ("/", Number::Float { value, is_single }, _) => {
            Ok(Number::from_float(value / right.as_f64(), is_single))
        }
        _ => Err(format!("`{operator}` requires integer operands")),
    }
}

/// A shift may reach the sign bit, as the registry's do, but no bit of a signed value may be lost.
fn apply_shift(operator: &str, value: i128, ty: IntType, amount: i128) -> Result<Number, String> {
    if !(0..ty.bits.into()).contains(&amount) {
        return Err(format!(
            "a {}-bit value cannot be shifted by {amount}; use `bitpos`, or a `ULL` suffix",
            ty.bits
        ));
    }
    let exact = if operator == "<<" { value << amount } else { value >> amount };
    if (IntType { signed: false, ..ty }).can_represent(exact) {
        Ok(Number::Int(ty.wrap(exact), ty))
    } else {
        check_overflow(exact, ty)
    }
}

/// Unsigned arithmetic wraps; signed arithmetic must not overflow.
fn check_overflow(exact: i128, ty: IntType) -> Result<Number, String> {
    if ty.signed && !ty.can_represent(exact) {
        return Err(format!("{exact} overflows a signed {}-bit integer", ty.bits));
    }
    Ok(Number::Int(ty.wrap(exact), ty))
}
