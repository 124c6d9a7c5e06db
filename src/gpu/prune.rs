//! Drops the calls that a shader's specialisation constants rule out, and what only they reach.
//!
//! A driver would drop them too, but Mesa's first inline every call, which slows each pipeline's
//! build even when their disk cache has its code.

use std::collections::{HashMap, HashSet};

use rspirv::{
    dr::{self, Function, Instruction, Module, Operand},
    spirv::{Decoration, ExecutionModel, Op, StorageClass, Word},
};

use crate::compile::code::spirv::decorated;

/// A scalar's bits, if they are the same in every run.
type Known = Option<u32>;

/// `constants` are pairs of an id and its value, and the pipeline must be given the same.
pub fn prune(mut module: Module, constants: &[[u32; 2]]) -> Module {
    let mut walk = Walk {
        functions: module.functions.iter().filter_map(|it| Some((it.def_id()?, it))).collect(),
        globals: known_globals(&module, constants),
        results: HashMap::new(),
        reached: HashSet::new(),
    };
    walk.call(module.entry_points[0].operands[1].unwrap_id_ref(), Vec::new());
    let reached = walk.reached;
    let is_reached = |block: &dr::Block| block.label_id().is_some_and(|id| reached.contains(&id));

    let void = module.types_global_values.iter().find(|it| it.class.opcode == Op::TypeVoid);
    let void = void.and_then(|it| it.result_id);
    module.functions.retain(|function| is_reached(&function.blocks[0]));
    // The other blocks keep their places, so that the control flow stays structured.
    let blocks = module.functions.iter_mut().flat_map(|function| &mut function.blocks);
    for block in blocks.filter(|block| !is_reached(block)) {
        block.instructions.retain_mut(|it| {
            let is_call = it.class.opcode == Op::FunctionCall;
            if is_call {
                *it = Instruction::new(Op::Undef, it.result_type, it.result_id, Vec::new());
            }
            !is_call || it.result_type != void
        });
    }

    drop_unwritten_attachments(&mut module);
    let defined: HashSet<_> = module.all_inst_iter().filter_map(|it| it.result_id).collect();
    for remarks in [&mut module.debug_names, &mut module.annotations] {
        remarks.retain(|remark| defined.contains(&remark.operands[0].unwrap_id_ref()));
    }
    module
}

/// A fragment shader must not declare an output that its pass lacks, or has in an integer format.
fn drop_unwritten_attachments(module: &mut Module) {
    let entry = &mut module.entry_points[0].operands;
    if entry[0] != Operand::ExecutionModel(ExecutionModel::Fragment) {
        return;
    }
    let code = module.functions.iter().flat_map(Function::all_inst_iter);
    let used: HashSet<_> =
        code.flat_map(|it| &it.operands).filter_map(Operand::id_ref_any).collect();
    module.types_global_values.retain(|global| {
        let is_output = global.class.opcode == Op::Variable
            && global.operands[0] == Operand::StorageClass(StorageClass::Output);
        let unused = global.result_id.filter(|id| is_output && !used.contains(id));
        unused.inspect(|&id| entry.retain(|it| *it != Operand::IdRef(id))).is_none()
    });
}

fn known_globals(module: &Module, constants: &[[u32; 2]]) -> HashMap<Word, u32> {
    let given = decorated(module, Decoration::SpecId).filter_map(|(global, id)| {
        constants.iter().find(|pair| pair[0] == id).map(|pair| (global, pair[1]))
    });
    let mut known: HashMap<_, _> = given.collect();
    for global in &module.types_global_values {
        let value = match (global.class.opcode, &global.operands[..]) {
            (Op::ConstantFalse, _) => Some(0),
            (Op::ConstantTrue, _) => Some(1),
            (Op::Constant, &[Operand::LiteralBit32(bits)]) => Some(bits),
            (_, [Operand::LiteralSpecConstantOpInteger(op), operands @ ..]) => {
                fold(*op, |index| known.get(&operands.get(index)?.id_ref_any()?).copied())
            }
            _ => None,
        };
        known.extend(global.result_id.zip(value));
    }
    known
}

/// Only the operations of which conditions on features are made.
fn fold(op: Op, operand: impl Fn(usize) -> Known) -> Known {
    let either_is = |value| operand(0) == Some(value) || operand(1) == Some(value);
    Some(match op {
        Op::BitwiseAnd | Op::LogicalAnd if either_is(0) => 0,
        Op::LogicalOr if either_is(1) => 1,
        Op::BitwiseAnd | Op::LogicalAnd => operand(0)? & operand(1)?,
        Op::BitwiseOr | Op::LogicalOr => operand(0)? | operand(1)?,
        Op::LogicalNot => u32::from(operand(0)? == 0),
        Op::IEqual => u32::from(operand(0)? == operand(1)?),
        Op::INotEqual => u32::from(operand(0)? != operand(1)?),
        Op::UGreaterThan => u32::from(operand(0)? > operand(1)?),
        _ => return None,
    })
}

/// The one value of them all.
fn agreed(values: impl Iterator<Item = Known>) -> Known {
    values.reduce(|a, b| a.filter(|_| a == b)).flatten()
}

/// Conditional constant propagation, through calls and their `const` parameters.
struct Walk<'a> {
    functions: HashMap<Word, &'a Function>,
    globals: HashMap<Word, u32>,
    results: HashMap<(Word, Vec<Known>), Known>,
    /// The labels of the blocks that may run.
    reached: HashSet<Word>,
}

impl Walk<'_> {
    fn call(&mut self, id: Word, arguments: Vec<Known>) -> Known {
        let key = (id, arguments);
        if let Some(&result) = self.results.get(&key) {
            return result;
        }
        let function = self.functions[&id];
        let mut sources = HashMap::from([(function.blocks[0].label_id()?, HashSet::new())]);
        let edges =
            |sources: &HashMap<_, HashSet<_>>| sources.values().map(HashSet::len).sum::<usize>();
        let result = loop {
            let before = edges(&sources);
            let result = self.sweep(function, &key.1, &mut sources);
            if edges(&sources) == before {
                break result;
            }
        };
        self.reached.extend(sources.keys());
        self.results.insert(key, result);
        result
    }

    /// Goes once through the blocks in `sources`, which has for each those that may branch to it.
    fn sweep(
        &mut self,
        function: &Function,
        arguments: &[Known],
        sources: &mut HashMap<Word, HashSet<Word>>,
    ) -> Known {
        let parameters = function.parameters.iter().zip(arguments);
        let mut locals: HashMap<_, _> =
            parameters.filter_map(|(parameter, &value)| parameter.result_id.zip(value)).collect();
        let mut returned = Vec::new();
        for block in &function.blocks {
            let Some(label) = block.label_id().filter(|it| sources.contains_key(it)) else {
                continue;
            };
            for Instruction { class, operands, result_id, .. } in &block.instructions {
                let id = |index: usize| operands[index].unwrap_id_ref();
                let operand = |index: usize| {
                    let id = operands.get(index)?.id_ref_any()?;
                    locals.get(&id).or(self.globals.get(&id)).copied()
                };
                let value = match class.opcode {
                    Op::FunctionCall => {
                        let arguments = (1..operands.len()).map(operand).collect();
                        self.call(id(0), arguments)
                    }
                    Op::Phi => {
                        let pairs = (0..operands.len()).step_by(2);
                        agreed(
                            pairs.filter(|at| sources[&label].contains(&id(at + 1))).map(operand),
                        )
                    }
                    Op::ReturnValue => {
                        returned.push(operand(0));
                        None
                    }
                    Op::Branch | Op::BranchConditional | Op::Switch => {
                        let targets = match (class.opcode, operand(0)) {
                            (Op::Branch, _) => &operands[..],
                            (Op::BranchConditional, Some(0)) => &operands[2..3],
                            (Op::BranchConditional, Some(_)) => &operands[1..2],
                            _ => &operands[1..],
                        };
                        for target in targets.iter().filter_map(Operand::id_ref_any) {
                            sources.entry(target).or_default().insert(label);
                        }
                        None
                    }
                    op => fold(op, operand),
                };
                locals.extend(result_id.zip(value));
            }
        }
        agreed(returned.into_iter())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{compile::code::spirv::parse, gpu::shader, layout::glsl::*};

    #[test]
    fn a_force_stays_only_in_the_programs_that_run_it() {
        let has_noise = |physics| {
            let whole = parse(&shader!("simulate.comp").words());
            let names = prune(whole, &[[ID_PHYSICS, physics]]).debug_names;
            names
                .iter()
                .any(|name| name.operands.last().unwrap().to_string().contains("curl_noise("))
        };
        assert_eq!([0, VORTICES, CURL_NOISE].map(has_noise), [false, false, true]);
    }
}
