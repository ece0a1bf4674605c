//! Unrolling a parsed expression into a graph.
//!
//! The statements are run on nodes in place of numbers. Both sides of a branch are taken, and their variables joined
//! by selections. A loop is taken until its own condition is known to end it, so it must have a constant bound.

mod calls;
mod math;
mod operators;
mod terms;

use naga::{Block, Handle, Span, Statement};

use crate::Program;
use crate::graph::{Node, OF_NEIGHBOR};
use crate::scope::{Fault, Kind, Outcome, Scope, Value};
use crate::source::Module;

/// The most rounds of one loop.
const MAX_ROUNDS: usize = 256;
/// The most work for one element, and for one of its neighbors, in additions.
const MAX_COST: usize = 8192;
const MAX_TERM_COST: usize = 1024;
/// The most statements, terms and nodes that unrolling may go through.
const MAX_EFFORT: usize = 400_000;

/// A fault's cause and remedy, for the caller to place.
type Refusal = (String, &'static str);

/// What a term of the text stands for.
#[derive(Clone)]
enum Term<'g> {
    Value(Value<'g>),
    /// The variable of an index, or the part of it that a node picks.
    Place(usize, Option<Node<'g>>),
}

/// The variables on one way through the statements.
#[derive(Clone)]
struct State<'g> {
    /// Whether an element has come this way.
    is_taken: Node<'g>,
    /// Each variable's value, and whether it has been assigned to. The module's come first, then the local ones.
    variables: Vec<(Value<'g>, Node<'g>)>,
    result: Vec<Node<'g>>,
    dies: Node<'g>,
}

impl<'g> State<'g> {
    /// This state where `holds`, and `other` elsewhere.
    fn or(self, holds: Node<'g>, other: Self) -> Self {
        let pick = |own: &[Node<'g>], other: &[Node<'g>]| {
            own.iter().zip(other).map(|(a, b)| holds.select(*a, *b)).collect()
        };
        let variables = self.variables.iter().zip(&other.variables).map(|((own, is_set), other)| {
            (
                Value { kind: own.kind, parts: pick(&own.parts, &other.0.parts) },
                holds.select(*is_set, other.1),
            )
        });
        Self {
            is_taken: self.is_taken | other.is_taken,
            variables: variables.collect(),
            result: pick(&self.result, &other.result),
            dies: holds.select(self.dies, other.dies),
        }
    }

    /// Joins ways of which an element takes at most one.
    fn join(ways: impl IntoIterator<Item = Self>) -> Option<Self> {
        ways.into_iter().reduce(|joined, way| way.clone().or(way.is_taken, joined))
    }
}

struct Lowering<'a, 'g> {
    module: &'a Module<'g>,
    function: &'a naga::Function,
    scope: &'a Scope<'a, 'g>,
    /// What each term stood for when it was last met.
    terms: Vec<Option<Term<'g>>>,
    /// The ways that have left by `break`, by `continue` and by `return`.
    broken: Vec<State<'g>>,
    continued: Vec<State<'g>>,
    returned: Vec<State<'g>>,
    /// The terms of the sums over neighbors.
    summed: Vec<Node<'g>>,
    /// How many random numbers have been drawn.
    draws: u32,
    effort: usize,
}

pub(crate) fn lower<'g>(module: &Module<'g>, scope: &Scope<'_, 'g>) -> Result<Outcome<'g>, Fault> {
    let mut functions = module.naga.functions.iter().map(|(_, function)| function);
    let function =
        functions.find(|function| function.name.as_deref() == Some("main")).expect("the module has one");
    let mut lowering = Lowering {
        module,
        function,
        scope,
        terms: vec![None; function.expressions.len()],
        broken: Vec::new(),
        continued: Vec::new(),
        returned: Vec::new(),
        summed: Vec::new(),
        draws: 0,
        effort: 0,
    };
    let first = lowering.first_state()?;
    let last = lowering.block(&function.body, first)?;
    if last.is_some() && scope.result.is_some() {
        return Err(lowering.no_result(Span::UNDEFINED));
    }
    if !(lowering.broken.is_empty() && lowering.continued.is_empty()) {
        return Err(Fault::new(
            0..0,
            "`break` and `continue` belong in a loop",
            "use `return;` to end early",
        ));
    }
    let last = State::join(last.into_iter().chain(lowering.returned)).expect("every way ends or returns");
    let mut variables =
        Vec::from_iter(scope.variables.iter().map(|it| (it.value.parts.clone(), scope.graph.word(false))));
    for ((variable, index), (value, is_set)) in module.variables.iter().zip(last.variables) {
        if let Some(index) = index.filter(|_| variable.is_writable) {
            variables[index] = (value.parts, is_set);
        }
    }
    let outcome = Outcome { result: last.result, variables, dies: last.dies, terms: lowering.summed };
    check(&outcome, module, scope).map(|()| outcome)
}

/// Refuses an outcome that depends on a neighbor, or is too much work.
fn check<'g>(outcome: &Outcome<'g>, module: &Module, scope: &Scope<'_, 'g>) -> Result<(), Fault> {
    let written = outcome.variables.iter().zip(&scope.variables).filter(|(_, variable)| variable.is_writable);
    let written = written.flat_map(|((parts, is_set), _)| parts.iter().chain([is_set]));
    let ends = Vec::from_iter(written.chain(&outcome.result).chain([&outcome.dies]).copied());
    if ends.iter().any(|node| node.dependence() & OF_NEIGHBOR != 0) {
        let remedy = "put it inside `sum(...)` or `mean(...)`";
        return Err(Fault::new(
            module.first_other.clone(),
            "`other` stands for each neighbor in turn",
            remedy,
        ));
    }
    for (nodes, limit, what) in [(&ends, MAX_COST, "element"), (&outcome.terms, MAX_TERM_COST, "neighbor")] {
        let cost = Program::new(scope.graph, nodes.iter().copied().enumerate()).cost();
        if cost > limit {
            let cause = format!("this takes {cost} operations for each {what}, and the limit is {limit}");
            return Err(Fault::new(0..0, cause, "use fewer rounds, or less noise"));
        }
    }
    Ok(())
}

impl<'g> Lowering<'_, 'g> {
    fn fault(&self, span: Span, (cause, remedy): Refusal) -> Fault {
        Fault::new(self.module.bytes(span), cause, remedy)
    }

    fn no_result(&self, span: Span) -> Fault {
        self.fault(
            span,
            ("this gives no result".into(), "end it with the value, such as `vec3(0.0, 0.0, -9.81)`"),
        )
    }

    fn first_state(&mut self) -> Result<State<'g>, Fault> {
        let never = self.scope.graph.word(false);
        let mut state = State {
            is_taken: !never,
            variables: self
                .module
                .variables
                .iter()
                .map(|(variable, _)| (variable.value.clone(), never))
                .collect(),
            result: vec![never; self.scope.result.map_or(0, |(_, len)| len)],
            dies: never,
        };
        for (handle, local) in self.function.local_variables.iter() {
            let zero = self
                .zero(local.ty)
                .map_err(|it| self.fault(self.function.local_variables.get_span(handle), it))?;
            state.variables.push((local.init.map_or(Ok(zero), |init| self.value(init, &state))?, never));
        }
        Ok(state)
    }

    /// Takes a state through statements. It gives none if no way reaches their end.
    fn block(&mut self, block: &Block, mut state: State<'g>) -> Result<Option<State<'g>>, Fault> {
        for (statement, span) in block.span_iter() {
            self.spend(1, *span)?;
            match self.statement(statement, *span, state)? {
                Some(next) => state = next,
                None => return Ok(None),
            }
        }
        Ok(Some(state))
    }

    fn spend(&mut self, effort: usize, span: Span) -> Result<(), Fault> {
        self.effort += effort;
        if self.effort + self.scope.graph.len() > MAX_EFFORT {
            return Err(
                self.fault(span, ("this is too much work for each element".into(), "use fewer rounds"))
            );
        }
        Ok(())
    }

    fn statement(
        &mut self,
        statement: &Statement,
        span: Span,
        mut state: State<'g>,
    ) -> Result<Option<State<'g>>, Fault> {
        match statement {
            Statement::Emit(range) => {
                for handle in range.clone() {
                    self.terms[handle.index()] = Some(self.evaluate(handle, &state)?);
                }
            }
            Statement::Block(block) => return self.block(block, state),
            Statement::If { condition, accept, reject } => {
                let holds = self.condition(*condition, &state)?;
                let [yes, no] = self.fork(state, holds, span)?;
                let yes = yes.map(|state| self.block(accept, state)).transpose()?.flatten();
                let no = no.map(|state| self.block(reject, state)).transpose()?.flatten();
                return Ok(match (yes, no) {
                    (Some(yes), Some(no)) => Some(yes.or(holds, no)),
                    (yes, no) => yes.or(no),
                });
            }
            Statement::Loop { body, continuing, break_if } => {
                return self.unroll([body, continuing], *break_if, span, state);
            }
            Statement::Break => return Ok((self.broken.push(state), None).1),
            Statement::Continue => return Ok((self.continued.push(state), None).1),
            Statement::Return { value } => {
                match (value, self.scope.result) {
                    (Some(value), Some((kind, len))) => {
                        state.result = self.value_of_type(*value, kind, len, &state)?
                    }
                    (None, None) => {}
                    (None, Some(_)) => return Err(self.no_result(span)),
                    (Some(_), None) => {
                        return Err(self.fault(span, ("no result is wanted here".into(), "write `return;`")));
                    }
                }
                return Ok((self.returned.push(state), None).1);
            }
            Statement::Store { pointer, value } => self.store(*pointer, *value, span, &mut state)?,
            Statement::Call { function, arguments, result } => {
                let value = self.call(*function, arguments, span, &mut state)?;
                if let Some(result) = result {
                    self.terms[result.index()] = Some(Term::Value(Value::floats(value)));
                }
            }
            _ => {
                return Err(self.fault(
                    span,
                    ("an expression has no such statement".into(), "use `let`, `var`, `if` or `for`"),
                ));
            }
        }
        Ok(Some(state))
    }

    fn condition(&mut self, handle: Handle<naga::Expression>, state: &State<'g>) -> Result<Node<'g>, Fault> {
        Ok(self.value_of_type(handle, Kind::Truth, 1, state)?[0])
    }

    /// The ways on which a condition holds and fails, as far as there can be any.
    fn fork(
        &mut self,
        state: State<'g>,
        holds: Node<'g>,
        span: Span,
    ) -> Result<[Option<State<'g>>; 2], Fault> {
        Ok(match holds.constant() {
            Some(0) => [None, Some(state)],
            Some(_) => [Some(state), None],
            None => {
                self.spend(state.variables.len(), span)?;
                [holds, !holds]
                    .map(|side| Some(State { is_taken: state.is_taken.and(side), ..state.clone() }))
            }
        })
    }

    fn unroll(
        &mut self,
        [body, continuing]: [&Block; 2],
        break_if: Option<Handle<naga::Expression>>,
        span: Span,
        state: State<'g>,
    ) -> Result<Option<State<'g>>, Fault> {
        let outer = (std::mem::take(&mut self.broken), std::mem::take(&mut self.continued));
        let mut going = Some(state);
        // The round after the last only tests the condition.
        for _ in 0..=MAX_ROUNDS {
            let Some(state) = going else { break };
            let through = self.block(body, state)?;
            let joined = State::join(through.into_iter().chain(self.continued.drain(..)));
            going = joined.map(|state| self.block(continuing, state)).transpose()?.flatten();
            if let Some(condition) = break_if
                && let Some(state) = going.take()
            {
                let holds = self.condition(condition, &state)?;
                let [ends, goes_on] = self.fork(state, holds, span)?;
                self.broken.extend(ends);
                going = goes_on;
            }
        }
        if going.is_some() {
            let cause = format!("this loop is not sure to end within {MAX_ROUNDS} rounds");
            let remedy =
                "count to a constant, as in `for (var i = 0; i < 8; i++)`, and `break` to end sooner";
            return Err(self.fault(span, (cause, remedy)));
        }
        self.continued = outer.1;
        Ok(State::join(std::mem::replace(&mut self.broken, outer.0)))
    }

    fn store(
        &mut self,
        place: Handle<naga::Expression>,
        value: Handle<naga::Expression>,
        span: Span,
        state: &mut State<'g>,
    ) -> Result<(), Fault> {
        let Term::Place(variable, part) = self.term(place, state)? else {
            return Err(self.fault(span, ("this cannot be assigned to".into(), "declare it with `var`")));
        };
        if let Some((known, _)) = self.module.variables.get(variable).filter(|(known, _)| !known.is_writable)
        {
            let cause = format!("`{}` can only be read here", known.name);
            return Err(self.fault(
                span,
                (cause, "keep a copy in a `var` of your own, or in one of the system's `attributes`"),
            ));
        }
        let Value { kind, parts } = state.variables[variable].0.clone();
        let new = self.value_of_type(value, kind, if part.is_some() { 1 } else { parts.len() }, state)?;
        let parts = match part {
            Some(part) => {
                (0u32..).zip(parts).map(|(index, old)| part.is(index).select(new[0], old)).collect()
            }
            None => new,
        };
        state.variables[variable] = (Value { kind, parts }, self.scope.graph.word(true));
        Ok(())
    }
}
