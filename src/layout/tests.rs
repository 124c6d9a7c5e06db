use std::collections::HashMap;

use rspirv::{
    dr::{self, Operand::*},
    spirv::{self, Op},
};

use super::{effect, kernels, launch, render, simulate};

/// The offset of each `Struct.field` in a module, and the stride of each array of `Struct`.
fn layouts(spirv: Vec<u8>) -> Vec<(String, usize)> {
    let module = dr::load_bytes(spirv).unwrap();
    let (mut names, mut strides, mut found) = (HashMap::new(), HashMap::new(), Vec::new());
    for instruction in module.global_inst_iter() {
        match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::Name, [IdRef(id), LiteralString(name)]) => _ = names.insert((id, None), name),
            (Op::MemberName, [IdRef(id), LiteralBit32(member), LiteralString(name)]) => {
                names.insert((id, Some(member)), name);
            }
            (_, [IdRef(id), Decoration(spirv::Decoration::ArrayStride), LiteralBit32(stride)]) => {
                strides.insert(*id, *stride as usize);
            }
            (
                _,
                [
                    IdRef(id),
                    LiteralBit32(member),
                    Decoration(spirv::Decoration::Offset),
                    LiteralBit32(offset),
                ],
            ) => {
                let [outer, inner] = [None, Some(member)].map(|member| names[&(id, member)]);
                found.push((format!("{outer}.{inner}"), *offset as usize));
            }
            (Op::TypeRuntimeArray, [IdRef(element)]) => {
                let stride = strides[&instruction.result_id.unwrap()];
                found.extend(names.get(&(element, None)).map(|&name| (name.clone(), stride)));
            }
            _ => {}
        }
    }
    found
}

#[test]
fn structs_match_the_shaders() {
    let files = std::fs::read_dir(concat!(env!("OUT_DIR"), "/spirv")).unwrap();
    let files = files.map(|file| file.unwrap().path());
    let is_module = |path: &std::path::PathBuf| path.extension().unwrap() == "spv";
    let found: Vec<_> =
        files.filter(is_module).flat_map(|path| layouts(std::fs::read(path).unwrap())).collect();
    let structs =
        [effect::STRUCTS, launch::STRUCTS, kernels::STRUCTS, simulate::STRUCTS, render::STRUCTS];
    for (name, size, fields) in structs.concat() {
        let mut expected: HashMap<_, _> =
            fields.iter().map(|(field, offset)| (format!("{name}.{field}"), *offset)).collect();
        for path in expected.keys() {
            assert!(found.iter().any(|(other, _)| other == path), "no shader has {path}");
        }
        expected.insert(name.to_string(), size);
        for (path, bytes) in found.iter().filter(|(path, _)| path.split('.').next() == Some(name)) {
            assert_eq!(expected.get(path), Some(bytes), "{path}");
        }
    }
}
