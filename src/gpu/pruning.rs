//! Gives a driver only the branches of a shader that its switches take.
//!
//! A driver would drop the others itself, but only after it has inlined them all, which takes most of its time.

use anyhow::Result;
use naga::back::pipeline_constants::process_overrides;
use naga::compact::{KeepUnused, compact};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Arena, Block, Expression, Handle, Literal, LocalVariable, Module, Statement, UnaryOperator};

/// A module with nothing but what some entry points use.
pub fn with_only(whole: &Module, entries: &[Option<&str>]) -> Module {
    let mut module = whole.clone();
    module.entry_points.retain(|entry| entries.contains(&Some(&entry.name)));
    compact(&mut module, KeepUnused::No);
    module
}

/// A module with its switches fixed, and without what they turn off.
pub fn pruned(module: &Module, constants: &[(&str, f64)]) -> Result<Module> {
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(module)?;
    let constants = constants.iter().map(|(name, value)| (name.to_string(), *value)).collect();
    let mut module = process_overrides(module, &info, None, &constants)?.0.into_owned();
    let literal = |expression: &Expression| {
        if let Expression::Literal(Literal::Bool(it)) = expression { Some(*it) } else { None }
    };
    let constants = Vec::from_iter(module.constants.iter().map(|(_, it)| literal(&module.global_expressions[it.init])));
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in module.functions.iter_mut().map(|(_, function)| function).chain(entries) {
        let (expressions, variables) = (&function.expressions, &function.local_variables);
        Pruner { expressions, variables, constants: &constants, outcomes: Vec::new() }.prune(&mut function.body);
        // A name would keep an expression whose statement is gone.
        function.named_expressions.clear();
    }
    compact(&mut module, KeepUnused::No);
    Ok(module)
}

/// Prunes one function.
struct Pruner<'a> {
    expressions: &'a Arena<Expression>,
    variables: &'a Arena<LocalVariable>,
    /// The value of each of the module's, if it is true or false.
    constants: &'a [Option<bool>],
    /// Naga makes each `&&` and `||` an `if` that sets a nameless variable. These are the ones whose value is known.
    outcomes: Vec<(Handle<LocalVariable>, bool)>,
}

impl Pruner<'_> {
    fn truth_of(&self, expression: Handle<Expression>) -> Option<bool> {
        match self.expressions[expression] {
            Expression::Literal(Literal::Bool(value)) => Some(value),
            Expression::Constant(handle) => self.constants[handle.index()],
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } => self.truth_of(expr).map(|it| !it),
            Expression::Load { pointer } => self.truth_of(pointer),
            Expression::LocalVariable(variable) => self.outcomes.iter().find(|it| it.0 == variable).map(|it| it.1),
            _ => None,
        }
    }

    /// `taken` is the only branch of an `if` that can run.
    fn note_outcome(&mut self, taken: &Block) {
        if let Some(Statement::Store { pointer, value }) = taken.last()
            && let Expression::LocalVariable(variable) = self.expressions[*pointer]
            && self.variables[variable].name.is_none()
        {
            self.outcomes.extend(self.truth_of(*value).map(|truth| (variable, truth)));
        }
    }

    /// Says whether the block is sure to return.
    fn prune(&mut self, block: &mut Block) -> bool {
        let last = block.iter_mut().position(|statement| self.prune_statement(statement));
        last.inspect(|last| block.cull(last + 1..)).is_some()
    }

    fn prune_statement(&mut self, statement: &mut Statement) -> bool {
        match statement {
            Statement::Return { .. } => true,
            Statement::Block(inner) => self.prune(inner),
            Statement::If { condition, accept, reject } => {
                let Some(truth) = self.truth_of(*condition) else { return self.prune(accept) & self.prune(reject) };
                let mut taken = std::mem::take(if truth { accept } else { reject });
                let returns = self.prune(&mut taken);
                self.note_outcome(&taken);
                *statement = Statement::Block(taken);
                returns
            }
            Statement::Loop { body, .. } => {
                self.prune(body);
                false
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHADER: &str = "
        override MODE: u32;
        override ON: bool;
        fn first() -> f32 { return 1.0; }
        fn second() -> f32 { return 2.0; }
        fn third() -> f32 { return 3.0; }
        fn chosen(x: f32) -> f32 {
            if !ON { return first(); }
            var sum = 0.0;
            loop {
                if (MODE == 1u || MODE == 2u) && x > 0.0 { let more = second(); sum += more; }
                if x > sum { return sum; }
                if sum > 9.0 { break; }
            }
            return third();
        }
        @fragment fn main(@location(0) x: f32) -> @location(0) f32 { return chosen(x); }";

    #[test]
    fn only_the_functions_that_the_switches_reach_are_left() {
        let module = naga::front::wgsl::parse_str(SHADER).unwrap();
        for (on, mode, expected) in [(0.0, 1.0, "first"), (1.0, 0.0, "third"), (1.0, 2.0, "second third")] {
            let pruned = pruned(&module, &[("ON", on), ("MODE", mode)]).unwrap();
            Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&pruned).unwrap();
            let names = Vec::from_iter(pruned.functions.iter().map(|(_, it)| it.name.clone().unwrap()));
            assert_eq!(names.join(" "), format!("{expected} chosen"));
        }
    }
}
