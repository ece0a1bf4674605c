//! The values that programs set in every frame, held on the stack.

use serde_json::Value;

use super::param::{Kind, Limits};

/// The longest list that is held.
const LONGEST: usize = 4;

/// A switch, a number, or a short list of numbers such as a position, a color or an interval.
#[derive(Clone, Copy)]
pub enum SmallValue {
    Switch(bool),
    Number(f64),
    /// The numbers, and how many of them count.
    List([f64; LONGEST], usize),
}

impl SmallValue {
    pub fn list(items: impl ExactSizeIterator<Item = Option<f64>>) -> Option<Self> {
        let (mut numbers, len) = ([0.0; LONGEST], items.len());
        for (number, item) in numbers.get_mut(..len)?.iter_mut().zip(items) {
            *number = item?;
        }
        Some(Self::List(numbers, len))
    }

    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(is_on) => Some(Self::Switch(*is_on)),
            Value::Array(items) => Self::list(items.iter().map(Value::as_f64)),
            _ => value.as_f64().map(Self::Number),
        }
    }

    /// Whether it is a valid value of this kind, in that kind's one spelling.
    pub(super) fn fits(&self, kind: &Kind) -> bool {
        let numbers = match (self, kind) {
            (Self::Switch(_), Kind::Switch) => return true,
            (Self::Number(number), Kind::Number(limits)) => return limits.holds(*number),
            (Self::List(numbers, len), _) => &numbers[..*len],
            _ => return false,
        };
        let are_within = |limits: Limits| numbers.iter().all(|number| limits.holds(*number));
        match kind {
            Kind::Interval(limits) => matches!(numbers, [low, high] if low <= high) && are_within(*limits),
            Kind::Color => {
                numbers.len() == 3 && are_within(Limits { min: 0.0, excludes_min: false, max: 1.0 })
            }
            Kind::List { item, len, is_direction } => {
                *len == Some(numbers.len())
                    && matches!(item.kind, Kind::Number(limits) if are_within(limits))
                    && !(*is_direction && numbers.iter().all(|part| *part as f32 == 0.0))
            }
            _ => false,
        }
    }

    /// It allocates nothing where `slot` holds a value of the same form.
    pub(super) fn write_to(self, slot: &mut Value) {
        match (self, slot) {
            (Self::List(numbers, len), Value::Array(items)) if items.len() == len => {
                items.iter_mut().zip(numbers).for_each(|(item, number)| *item = number.into());
            }
            (Self::List(numbers, len), slot) => *slot = numbers[..len].into(),
            (Self::Number(number), slot) => *slot = number.into(),
            (Self::Switch(is_on), slot) => *slot = is_on.into(),
        }
    }
}
