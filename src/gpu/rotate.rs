//! Loop rotation: `while (test) body` becomes `if (test) do body while (test)`.
//!
//! lavapipe leaves a loop only at its end. So it runs the whole body once more, with every lane
//! masked, for the round in which a test at the start fails. That doubles the cost of a loop of one.

use std::{collections::HashMap, ops::RangeFrom};

use rspirv::{
    dr::{Block, Instruction, Module, Operand},
    spirv::{LoopControl, Op, SelectionControl, Word},
};

use crate::compile::code::spirv::renumber;

/// Rotates the loops whose ids are below `bound`. They must be as glslang writes them unoptimised,
/// with every value that outlives a statement in a variable. A host's code need not be.
pub fn rotate_loops(module: &mut Module, bound: Word) {
    let header = module.header.as_mut().expect("it was parsed");
    let mut fresh = header.bound..;
    for blocks in module.functions.iter_mut().map(|function| &mut function.blocks) {
        // Backwards, since rotating a loop moves the blocks that follow its header.
        for index in (0..blocks.len()).rev() {
            let is_own = blocks[index].label_id().is_some_and(|id| id < bound);
            if let Some(found) = Loop::at(blocks, index).filter(|_| is_own) {
                found.rotate(blocks, &mut fresh);
            }
        }
    }
    header.bound = fresh.start;
}

/// A loop that tests at its start, by the indices of its blocks.
struct Loop {
    header: usize,
    /// Its test runs from just after the header to here.
    last_of_test: usize,
    /// The block that branches back to the header.
    latch: usize,
}

impl Loop {
    fn at(blocks: &[Block], header: usize) -> Option<Self> {
        let [.., merging, _] = &blocks[header].instructions[..] else { return None };
        let [merge, _, Operand::LoopControl(control), ..] = &merging.operands[..] else {
            return None;
        };
        let start = Operand::IdRef(blocks[header].label_id()?);
        let after_header = || header + 1..blocks.len();
        let latch = after_header().find(|&at| exits(&blocks[at]) == [start.clone()])?;
        let last_of_test =
            (header + 1..latch).find(|&at| exits(&blocks[at]).get(2) == Some(merge))?;
        (!control.contains(LoopControl::UNROLL)).then_some(Self { header, last_of_test, latch })
    }

    fn rotate(self, blocks: &mut Vec<Block>, fresh: &mut RangeFrom<Word>) {
        let mut new_id = || fresh.next().expect("the range has no end");
        let (start, end) = (new_id(), new_id());
        let test = self.header + 1..=self.last_of_test;
        let [_, body, merge] =
            std::array::from_fn(|index| exits(&blocks[self.last_of_test])[index].unwrap_id_ref());

        // A copy of the test follows the latch, and goes round again or leaves.
        let mut again = blocks[test].to_vec();
        let defined = instructions(&mut again).filter_map(|it| it.result_id);
        let mut copies: HashMap<_, _> = defined.map(|id| (id, new_id())).collect();
        copies.extend([(body, start), (merge, end)]);
        replace(&mut again, |id| copies.get(&id).copied());
        let retest = again[0].label_id().expect("a block has a label");
        *terminator(&mut blocks[self.latch]) = branch(retest);
        again.push(block(end, vec![branch(merge)]));

        // The test itself guards the loop, which takes a header and a merge block of its own.
        let header = &mut blocks[self.header].instructions;
        let mut inner = vec![block(start, vec![header.remove(header.len() - 2), branch(body)])];
        let guard = &mut blocks[self.last_of_test];
        terminator(guard).operands[1] = Operand::IdRef(start);
        let selection = vec![Operand::IdRef(merge), SelectionControl::NONE.into()];
        let selection = Instruction::new(Op::SelectionMerge, None, None, selection);
        guard.instructions.insert(guard.instructions.len() - 1, selection);

        inner.extend(blocks.drain(self.last_of_test + 1..=self.latch));
        replace(&mut inner, |id| (id == merge).then_some(end));
        let after_guard = self.last_of_test + 1;
        blocks.splice(after_guard..after_guard, inner.into_iter().chain(again));
    }
}

/// The operands of the instruction that ends a block.
fn exits(block: &Block) -> &[Operand] {
    block.instructions.last().map_or(&[], |last| &last.operands)
}

fn terminator(block: &mut Block) -> &mut Instruction {
    block.instructions.last_mut().expect("a block ends in a branch")
}

fn instructions(blocks: &mut [Block]) -> impl Iterator<Item = &mut Instruction> {
    blocks.iter_mut().flat_map(|block| block.label.iter_mut().chain(&mut block.instructions))
}

fn replace(blocks: &mut [Block], new: impl Fn(Word) -> Option<Word>) {
    instructions(blocks).for_each(|it| renumber(it, |id| new(id).unwrap_or(id)));
}

fn branch(target: Word) -> Instruction {
    Instruction::new(Op::Branch, None, None, vec![Operand::IdRef(target)])
}

fn block(id: Word, instructions: Vec<Instruction>) -> Block {
    Block { label: Some(Instruction::new(Op::Label, None, Some(id), Vec::new())), instructions }
}

#[cfg(test)]
mod tests {
    use rspirv::binary::Assemble;

    use super::*;
    use crate::{
        compile::code::spirv::{assert_valid, parse},
        gpu::shader,
    };

    fn tested_at_start(module: &Module) -> usize {
        let bodies = module.functions.iter().map(|function| &function.blocks);
        bodies.flat_map(|blocks| (0..blocks.len()).filter_map(|at| Loop::at(blocks, at))).count()
    }

    /// These have nested loops, `break`, `continue`, and tests that short-circuit or make calls.
    #[test]
    fn a_shaders_own_loops_are_all_rotated_and_stay_valid() {
        for shader in [shader!("simulate.comp"), shader!("sprites.comp"), shader!("mesh.vert")] {
            let mut module = parse(&shader.words());
            let before = tested_at_start(&module);
            rotate_loops(&mut module, 0);
            assert!(before > 0 && tested_at_start(&module) == before, "{}", shader.file);

            rotate_loops(&mut module, shader.id_bound());
            assert_eq!(tested_at_start(&module), 0, "{}", shader.file);
            assert_valid(shader.file, &module.assemble());
        }
    }
}
