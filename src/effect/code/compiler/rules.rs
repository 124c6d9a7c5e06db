//! What is good GLSL, yet cannot run inside Motes' shaders or would do nothing there.

use std::collections::HashMap;

use rspirv::{
    dr::{Function, Instruction, Module, Operand},
    spirv::{Capability, Decoration, Op, StorageClass, Word},
};

use super::files::{Files, at_line};
use crate::effect::error::Fault;

const USE_PARAMETERS: &str = "use the effect's `[parameters]`, and the emitter's `attributes`";
/// The fields of `Particle` that are not stored back, from the third on.
const READ_ONLY: [&str; 3] = ["age", "lifetime", "seed"];

pub fn check(module: &Module, files: &Files) -> Result<(), Fault> {
    let names = module.debug_names.iter().filter(|name| name.class.opcode == Op::Name);
    let names = names.map(|name| (id(name, 0), name.operands[1].unwrap_literal_string()));
    let rules = Rules { module, files, names: names.collect() };
    module.global_inst_iter().try_for_each(|global| rules.check_global(global))?;
    module.functions.iter().try_for_each(|function| rules.check_function(function))
}

fn id(instruction: &Instruction, operand: usize) -> Word {
    instruction.operands[operand].unwrap_id_ref()
}

struct Rules<'a> {
    module: &'a Module,
    files: &'a Files<'a>,
    names: HashMap<Word, &'a str>,
}

impl Rules<'_> {
    fn name(&self, id: Option<Word>) -> &str {
        id.and_then(|id| self.names.get(&id)).unwrap_or(&"")
    }

    fn global(&self, id: Word) -> Option<&Instruction> {
        self.module.types_global_values.iter().find(|global| global.result_id == Some(id))
    }

    fn check_global(&self, global: &Instruction) -> Result<(), Fault> {
        let refuse = |what: &str, remedy: &str, starts: &[&str]| {
            let fault = Fault::new(format!("code cannot use {what}")).help(remedy);
            Err(self.files.at_word(fault, |word| starts.iter().any(|s| word.starts_with(s))))
        };
        let refuse_optional = |what: &str| {
            let remedy = "keep to plain GLSL 4.50, with 32-bit numbers";
            let starts = ["extension", "double", "dvec", "dmat", "uniform"];
            refuse(&format!("{what}, which not every device has"), remedy, &starts)
        };
        match (global.class.opcode, &global.operands[..]) {
            (_, [Operand::Capability(Capability::Shader | Capability::SampledBuffer)]) => Ok(()),
            (_, [Operand::Capability(capability)]) => refuse_optional(&format!("{capability:?}")),
            (Op::Extension, [Operand::LiteralString(extension)]) => refuse_optional(extension),
            (Op::Decorate, [_, Operand::Decoration(Decoration::BuiltIn), ..]) => {
                let remedy = "tell particles apart by `p.seed`, and pixels by `p.uv`";
                refuse("built-in variables", remedy, &["gl_", "local_size"])
            }
            (Op::Decorate, [_, Operand::Decoration(Decoration::SpecId), ..]) => {
                refuse("specialisation constants", USE_PARAMETERS, &["constant_id"])
            }
            (Op::Variable, [Operand::StorageClass(class), ..]) => match class {
                StorageClass::Private => Ok(()),
                StorageClass::Workgroup => {
                    refuse("shared memory", "each particle runs on its own", &["shared"])
                }
                _ if self.name(global.result_id) == "motes_tables" => Ok(()),
                _ => refuse("resources of its own", USE_PARAMETERS, &["uniform", "buffer"]),
            },
            _ => Ok(()),
        }
    }

    fn check_function(&self, function: &Function) -> Result<(), Fault> {
        let name = self.name(function.def_id());
        let stores_particle = name.starts_with("on_birth(") || name.starts_with("on_step(");
        let particle = function.parameters.first().filter(|_| stores_particle);
        let particle = particle.and_then(|parameter| parameter.result_id);
        let (mut line, mut read_only) = (None, HashMap::new());
        for instruction in function.all_inst_iter() {
            let fault = match instruction.class.opcode {
                Op::Line => {
                    line = Some(instruction);
                    continue;
                }
                Op::AccessChain if Some(id(instruction, 0)) == particle => {
                    read_only.extend(instruction.result_id.zip(self.read_only(id(instruction, 1))));
                    continue;
                }
                Op::Store if let Some(field) = read_only.get(&id(instruction, 0)) => {
                    Fault::new(format!("code cannot change a particle's `{field}`"))
                        .help("set `dies` to end a life early, or keep a value in `attributes`")
                }
                Op::ControlBarrier | Op::MemoryBarrier => {
                    Fault::new("code cannot use barriers").help("each particle runs on its own")
                }
                _ => continue,
            };
            return Err(match line {
                Some(line) => self.at(fault, line),
                None => fault,
            });
        }
        Ok(())
    }

    /// The name of the field of `Particle` whose place is the constant `index`, if it is read-only.
    fn read_only(&self, index: Word) -> Option<&'static str> {
        let place = self.global(index)?.operands.first()?.unwrap_literal_bit32();
        READ_ONLY.get(place.checked_sub(2)? as usize).copied()
    }

    fn at(&self, fault: Fault, line: &Instruction) -> Fault {
        let file =
            self.module.debug_string_source.iter().find(|s| s.result_id == Some(id(line, 0)));
        let number = line.operands[1].unwrap_literal_bit32() as usize;
        match file.and_then(|file| self.files.labelled(file.operands[0].unwrap_literal_string())) {
            Some(source) => at_line(fault, source, number, ""),
            None => fault,
        }
    }
}
