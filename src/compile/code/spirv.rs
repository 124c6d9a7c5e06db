//! Looks things up in a module of SPIR-V, and changes its ids and its functions' bodies.

use rspirv::{
    dr::{self, Builder, Instruction, Operand},
    spirv::{Decoration, Word},
};

pub fn parse(spirv: &[u32]) -> dr::Module {
    dr::load_words(spirv).expect("shaderc wrote it, and it has been parsed or tested since")
}

pub fn named(module: &dr::Module, wanted: &str) -> Option<Word> {
    module.debug_names.iter().find_map(|instruction| match &instruction.operands[..] {
        [Operand::IdRef(id), Operand::LiteralString(name)] if name == wanted => Some(*id),
        _ => None,
    })
}

/// Each id that has a decoration of this `kind`, with its number: a binding, say.
pub fn decorated(module: &dr::Module, kind: Decoration) -> impl Iterator<Item = (Word, u32)> {
    module.annotations.iter().filter_map(move |it| match it.operands[..] {
        [Operand::IdRef(id), Operand::Decoration(found), Operand::LiteralBit32(number)] => {
            (found == kind).then_some((id, number))
        }
        _ => None,
    })
}

/// Replaces every id that an instruction defines or uses.
pub fn renumber(instruction: &mut Instruction, new: impl Fn(Word) -> Word) {
    let operands = instruction.operands.iter_mut().filter_map(Operand::id_ref_any_mut);
    let own = instruction.result_type.iter_mut().chain(&mut instruction.result_id);
    own.chain(operands).for_each(|id| *id = new(*id));
}

/// A builder at the start of the first block of `function`, whose body it has dropped.
pub fn rewriting(mut module: dr::Module, function: Word) -> Result<Builder, dr::Error> {
    let index = module.functions.iter().position(|it| it.def_id() == Some(function));
    let index = index.ok_or(dr::Error::FunctionNotFound)?;
    module.functions[index].blocks.clear();
    let mut builder = Builder::new_from_module(module);
    builder.select_function(Some(index))?;
    builder.begin_block(None)?;
    Ok(builder)
}

#[cfg(test)]
pub fn assert_valid(name: &str, spirv: &[u32]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytemuck::cast_slice(spirv)).unwrap();
    let mut validator = std::process::Command::new("spirv-val");
    let verdict = validator.args(["--target-env", "vulkan1.2"]).arg(file.path()).output();
    let verdict = verdict.expect("spirv-val is installed");
    assert!(verdict.status.success(), "{name}: {}", String::from_utf8_lossy(&verdict.stderr));
}
