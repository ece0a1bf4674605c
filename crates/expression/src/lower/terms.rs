//! The value of each term of an expression. WGSL's rules on types are checked on the way.

use naga::{Expression, Handle, Literal, ScalarKind, TypeInner};

use super::{Lowering, Refusal, State, Term, math, operators};
use crate::graph::{Node, OF_SUM, Source, VARIES};
use crate::scope::{Fault, Kind, Type, Value};

pub(super) const CONVERT: &str = "`f32(i)` makes a float of an integer, `vec3(x)` a vector of a number, and `length(v)` a number of a vector";

impl<'g> Lowering<'_, 'g> {
    /// What a term stands for. Constants and names are worked out where they are used, and the others were before.
    pub(super) fn term(&mut self, handle: Handle<Expression>, state: &State<'g>) -> Result<Term<'g>, Fault> {
        self.terms[handle.index()].clone().map_or_else(|| self.evaluate(handle, state), Ok)
    }

    pub(super) fn value(
        &mut self,
        handle: Handle<Expression>,
        state: &State<'g>,
    ) -> Result<Value<'g>, Fault> {
        match self.term(handle, state)? {
            Term::Value(value) => Ok(value),
            Term::Place(..) => {
                Err(self.fault_at(handle, ("an expression has no pointers".into(), "leave out the `&`")))
            }
        }
    }

    pub(super) fn value_of_type(
        &mut self,
        handle: Handle<Expression>,
        kind: Kind,
        len: usize,
        state: &State<'g>,
    ) -> Result<Vec<Node<'g>>, Fault> {
        let (value, wanted) = (self.value(handle, state)?, Type(kind, len));
        if value.type_() == wanted {
            return Ok(value.parts);
        }
        let remedy = if kind == Kind::Truth {
            "compare numbers, as in `x > 0.0`, and join a vector's by `all` or `any`"
        } else {
            CONVERT
        };
        Err(self.fault_at(handle, (format!("this is `{}`, and `{wanted}` is needed", value.type_()), remedy)))
    }

    fn fault_at(&self, handle: Handle<Expression>, refusal: Refusal) -> Fault {
        self.fault(self.function.expressions.get_span(handle), refusal)
    }

    pub(super) fn zero(&self, type_: Handle<naga::Type>) -> Result<Value<'g>, Refusal> {
        let (scalar, len) = match self.module.naga.types[type_].inner {
            TypeInner::Scalar(scalar) => (scalar, 1),
            TypeInner::Vector { size, scalar } => (scalar, size as usize),
            _ => return Err(unsupported()),
        };
        Ok(Value { kind: kind_of(scalar.kind), parts: vec![self.scope.graph.word(0u32); len] })
    }

    pub(super) fn evaluate(
        &mut self,
        handle: Handle<Expression>,
        state: &State<'g>,
    ) -> Result<Term<'g>, Fault> {
        let (function, graph) = (self.function, self.scope.graph);
        self.spend(1, function.expressions.get_span(handle))?;
        let mut values = |handles: &[Handle<Expression>]| -> Result<Vec<Value<'g>>, Fault> {
            handles.iter().map(|handle| self.value(*handle, state)).collect()
        };
        let value = match function.expressions[handle] {
            Expression::GlobalVariable(global) => {
                let name = self.module.naga.global_variables[global].name.as_deref().unwrap_or_default();
                return Ok(Term::Place(self.module.variable(name).expect("each global is a variable"), None));
            }
            Expression::LocalVariable(local) => {
                return Ok(Term::Place(self.module.variables.len() + local.index(), None));
            }
            Expression::AccessIndex { base, index } => {
                return self.access(handle, base, graph.word(index), state);
            }
            Expression::Access { base, index } => match &values(&[index])?[0] {
                Value { kind: Kind::Signed | Kind::Unsigned, parts } if parts.len() == 1 => {
                    return self.access(handle, base, parts[0], state);
                }
                _ => Err(("an index must be an integer".into(), "write `i32(x)`")),
            },
            Expression::Load { pointer } => match self.term(pointer, state)? {
                Term::Place(variable, None) => Ok(state.variables[variable].0.clone()),
                Term::Place(variable, Some(part)) => Ok(pick(&state.variables[variable].0, part)),
                Term::Value(_) => Err(unsupported()),
            },
            Expression::Literal(literal) => self.literal(literal),
            Expression::ZeroValue(type_) => self.zero(type_),
            Expression::Compose { ty, ref components } => {
                let components = values(components)?;
                self.zero(ty).and_then(|zero| compose(zero.type_(), components))
            }
            Expression::Splat { size, value } => {
                let value = values(&[value])?.remove(0);
                compose(Type(value.kind, size as usize), vec![value; size as usize])
            }
            Expression::Swizzle { size, vector, pattern } => {
                let Value { kind, parts } = values(&[vector])?.remove(0);
                let picked = pattern[..size as usize].iter().map(|part| parts.get(*part as usize).copied());
                picked.collect::<Option<_>>().map(|parts| Value { kind, parts }).ok_or_else(no_such_part)
            }
            Expression::Unary { op, expr } => operators::unary(op, values(&[expr])?.remove(0)),
            Expression::Binary { op, left, right } => operators::binary(op, &values(&[left, right])?),
            Expression::Select { condition, accept, reject } => {
                operators::select(&values(&[condition, accept, reject])?)
            }
            Expression::Relational { fun, argument } => {
                operators::reduce(fun, values(&[argument])?.remove(0))
            }
            Expression::As { expr, kind, convert: Some(_) } => {
                Ok(operators::convert(values(&[expr])?.remove(0), kind_of(kind)))
            }
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                math::apply(fun, &values(&Vec::from_iter([Some(arg), arg1, arg2].into_iter().flatten()))?)
            }
            Expression::Derivative { axis, expr, .. } => {
                let term = values(&[expr])?.remove(0);
                self.sum(term, axis == naga::DerivativeAxis::Y)
            }
            _ => Err(unsupported()),
        };
        value.map(Term::Value).map_err(|refusal| self.fault_at(handle, refusal))
    }

    fn literal(&self, literal: Literal) -> Result<Value<'g>, Refusal> {
        let (kind, word) = match literal {
            Literal::F32(number) => (Kind::Float, number.to_bits()),
            Literal::AbstractFloat(number) => (Kind::Float, (number as f32).to_bits()),
            Literal::I32(number) => (Kind::Signed, number as u32),
            Literal::AbstractInt(number) => (Kind::Signed, number as u32),
            Literal::U32(number) => (Kind::Unsigned, number),
            Literal::Bool(holds) => (Kind::Truth, holds.into()),
            _ => return Err(unsupported()),
        };
        Ok(Value::one(kind, self.scope.graph.word(word)))
    }

    /// The part of a vector that `index` picks. An index beyond the end picks the last.
    fn access(
        &mut self,
        handle: Handle<Expression>,
        base: Handle<Expression>,
        index: Node<'g>,
        state: &State<'g>,
    ) -> Result<Term<'g>, Fault> {
        let base = self.term(base, state)?;
        let len = match &base {
            Term::Value(vector) => vector.parts.len(),
            Term::Place(variable, None) => state.variables[*variable].0.parts.len(),
            Term::Place(_, Some(_)) => 1,
        } as u32;
        if len == 1 || index.constant().is_some_and(|index| index >= len) {
            return Err(self.fault_at(handle, no_such_part()));
        }
        let index = index.is_below(len).select(index, len - 1);
        Ok(match base {
            Term::Value(vector) => Term::Value(pick(&vector, index)),
            Term::Place(variable, _) => Term::Place(variable, Some(index)),
        })
    }

    /// The sum or the mean of a term over the neighbors. An earlier pass has left each sum in an input.
    fn sum(&mut self, term: Value<'g>, is_mean: bool) -> Result<Value<'g>, Refusal> {
        if term.parts.iter().any(|part| part.dependence() & OF_SUM != 0) {
            return Err((
                "one sum cannot depend on another".into(),
                "keep the first in an attribute, for the next step",
            ));
        }
        let graph = self.scope.graph;
        let mut total = |part: Node<'g>| {
            let index = self.summed.iter().position(|known| *known == part).unwrap_or(self.summed.len());
            self.summed.extend((index == self.summed.len()).then_some(part));
            graph.add(Source::Input(self.scope.first_sum.unwrap_or_default() + index), VARIES | OF_SUM)
        };
        let count = if is_mean { total(graph.float(1.0)).max(1.0) } else { graph.float(1.0) };
        let parts = operators::convert(term, Kind::Float).parts.into_iter().map(total);
        Ok(Value::floats(parts.map(|sum| if is_mean { sum / count } else { sum })))
    }
}

fn kind_of(kind: ScalarKind) -> Kind {
    match kind {
        ScalarKind::Float | ScalarKind::AbstractFloat => Kind::Float,
        ScalarKind::Sint | ScalarKind::AbstractInt => Kind::Signed,
        ScalarKind::Uint => Kind::Unsigned,
        ScalarKind::Bool => Kind::Truth,
    }
}

fn pick<'g>(vector: &Value<'g>, index: Node<'g>) -> Value<'g> {
    let parts = (0u32..).zip(&vector.parts).skip(1);
    Value::one(
        vector.kind,
        parts.fold(vector.parts[0], |picked, (own, part)| index.is(own).select(*part, picked)),
    )
}

fn compose(wanted: Type, components: Vec<Value>) -> Result<Value, Refusal> {
    let parts = Vec::from_iter(components.iter().flat_map(|component| component.parts.iter().copied()));
    if components.iter().any(|component| component.kind != wanted.0) {
        return Err(("a vector's parts must be of one type".into(), CONVERT));
    }
    if parts.len() != wanted.1 {
        return Err((
            format!("`{wanted}` has {} parts, and this gives {}", wanted.1, parts.len()),
            "give as many",
        ));
    }
    Ok(Value { kind: wanted.0, parts })
}

fn no_such_part() -> Refusal {
    ("this has no such part".into(), "a vector's parts are `x`, `y`, `z` and `w`, as far as it has them")
}

pub(super) fn unsupported() -> Refusal {
    ("an expression has nothing like this".into(), "use `f32`, `i32`, `u32`, `bool` and vectors of those")
}
