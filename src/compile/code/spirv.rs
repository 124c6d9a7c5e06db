//! Looks things up in a module of SPIR-V, and gives its functions new bodies.

use rspirv::{
    dr::{self, Builder, Operand},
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
