//! The descriptors that a shader uses, read from its SPIR-V.

use std::collections::{HashMap, HashSet};

use ash::vk::DescriptorType as Type;
use rspirv::{
    dr::{Instruction, Operand},
    spirv::{Decoration, Dim, Op, StorageClass},
};

use super::{Shader, Slot};
use crate::compile::code::spirv::{decorated, parse};

/// The bindings of descriptor set `set` that the shader's code refers to.
pub fn slots(shader: Shader, set: u32) -> Vec<Slot> {
    let module = parse(&shader.words());
    let globals: HashMap<_, _> =
        module.types_global_values.iter().filter_map(|it| Some((it.result_id?, it))).collect();
    let operands =
        module.functions.iter().flat_map(|it| it.all_inst_iter()).flat_map(|it| &it.operands);
    let used: HashSet<_> = operands.filter_map(Operand::id_ref_any).collect();

    let sets: HashMap<_, _> = decorated(&module, Decoration::DescriptorSet).collect();

    let operand = |of: &Instruction, index: usize| globals[&of.operands[index].unwrap_id_ref()];
    let slot = |(id, number): (u32, u32)| {
        let pointer = globals[&globals[&id].result_type.expect("a variable has a type")];
        let (mut element, mut count) = (operand(pointer, 1), 1);
        if element.class.opcode == Op::TypeArray {
            count = operand(element, 1).operands[0].unwrap_literal_bit32();
            element = operand(element, 0);
        }
        let is_sampled = element.class.opcode == Op::TypeSampledImage;
        let image = if is_sampled { operand(element, 0) } else { element };
        let kind = match (pointer.operands[0].unwrap_storage_class(), image.operands.get(1)) {
            (StorageClass::StorageBuffer, _) => Type::STORAGE_BUFFER,
            (StorageClass::Uniform, _) => Type::UNIFORM_BUFFER,
            (_, Some(Operand::Dim(Dim::DimBuffer))) if is_storage(image) => {
                Type::STORAGE_TEXEL_BUFFER
            }
            (_, Some(Operand::Dim(Dim::DimBuffer))) => Type::UNIFORM_TEXEL_BUFFER,
            _ if is_storage(image) => Type::STORAGE_IMAGE,
            _ if is_sampled => Type::COMBINED_IMAGE_SAMPLER,
            _ => Type::SAMPLED_IMAGE,
        };
        (number, kind, count)
    };
    let is_wanted = |(id, _): &(u32, u32)| used.contains(id) && sets.get(id) == Some(&set);
    decorated(&module, Decoration::Binding).filter(is_wanted).map(slot).collect()
}

fn is_storage(image: &Instruction) -> bool {
    const SAMPLED_OPERAND: usize = 5;
    image.operands[SAMPLED_OPERAND] == Operand::LiteralBit32(2)
}
