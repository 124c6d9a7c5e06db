//! Joins modules to one of Motes' shaders, at the interface in `shaders/include/hooks.glsl`.

use std::collections::{BTreeMap, HashMap, HashSet};

use rspirv::{
    binary::Assemble,
    dr::{self, Instruction},
    spirv::{AddressingModel, Decoration, Op, SelectionControl, StorageClass, Word},
};

use super::{
    Module,
    spirv::{decorated, named, parse, renumber, rewriting},
};

const HOOK_DATA: &str = "motes_hook";
/// As glslang names a function with no parameters.
const RUN_HOOK: &str = "motes_run_hook(";
/// The place of `code` in `HookData`.
const CODE_FIELD: u32 = 1;

/// `shader`, with a `motes_run_hook` that runs whichever of `modules` has the id `motes_hook.code`.
///
/// The order of the modules and any repeats make no difference. A shader that runs no hook comes back
/// as it is.
pub fn link(shader: &[u32], modules: &[&Module]) -> Vec<u32> {
    if modules.is_empty() {
        return shader.to_vec();
    }
    let mut host = parse(shader);
    let (Some(run_hook), Some(data)) = (named(&host, RUN_HOOK), named(&host, HOOK_DATA)) else {
        return shader.to_vec();
    };
    let modules: BTreeMap<_, _> = modules.iter().map(|m| (m.id, &m.compiled.spirv)).collect();
    let mains = modules.into_iter().map(|(id, spirv)| (id, absorb(&mut host, parse(spirv))));
    let mains: Vec<_> = mains.collect();
    define(host, run_hook, data, &mains).expect("every block is begun and ended").assemble()
}

/// What a name or a decoration is about.
fn target(instruction: &Instruction) -> Word {
    instruction.operands[0].unwrap_id_ref()
}

/// What makes a global of one module the same thing as a global of another.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    HookData,
    Descriptor {
        set: u32,
        binding: u32,
    },
    /// An import, a type or a constant, less its own id.
    Definition(Instruction),
}

/// Tells the identities of one module's globals.
struct Identities {
    hook_data: Option<Word>,
    decorated: HashSet<Word>,
    sets: HashMap<Word, u32>,
    bindings: HashMap<Word, u32>,
}

impl Identities {
    fn new(module: &dr::Module) -> Self {
        Self {
            hook_data: named(module, HOOK_DATA),
            decorated: module.annotations.iter().map(target).collect(),
            sets: decorated(module, Decoration::DescriptorSet).collect(),
            bindings: decorated(module, Decoration::Binding).collect(),
        }
    }

    fn of(&self, global: &Instruction) -> Option<Identity> {
        let id = global.result_id?;

        match global.class.opcode {
            Op::Variable if self.hook_data == Some(id) => Some(Identity::HookData),
            Op::Variable => Some(Identity::Descriptor {
                set: *self.sets.get(&id)?,
                binding: *self.bindings.get(&id)?,
            }),
            // SPIR-V lets a struct stand twice, and each then keeps its fields' names for debuggers.
            Op::TypeStruct => None,
            _ if self.decorated.contains(&id) => None,
            _ => Some(Identity::Definition(Instruction { result_id: None, ..global.clone() })),
        }
    }
}

/// For each global of `guest` that `host` has too, the id that it has there.
fn twins(host: &dr::Module, guest: &dr::Module) -> HashMap<Word, Word> {
    fn globals(module: &dr::Module) -> impl Iterator<Item = &Instruction> {
        module.ext_inst_imports.iter().chain(&module.types_global_values)
    }
    let (of_host, of_guest) = (Identities::new(host), Identities::new(guest));
    let known: HashMap<_, _> =
        globals(host).filter_map(|g| of_host.of(g).zip(g.result_id)).collect();
    let mut twins = HashMap::new();
    // A global comes after those that it refers to, so their twins are known by then.
    for mut global in globals(guest).cloned() {
        renumber(&mut global, |id| twins.get(&id).copied().unwrap_or(id));
        let twin = of_guest.of(&global).and_then(|identity| known.get(&identity).copied());
        twins.extend(global.result_id.zip(twin));
    }
    twins
}

/// Moves all of `guest` but its entry point into `host`, and returns the id of its `main`.
pub(super) fn absorb(host: &mut dr::Module, mut guest: dr::Module) -> Word {
    let (header, guest_header) = host.header.as_mut().zip(guest.header.take()).expect("parsed");
    let shift = header.bound;
    header.bound += guest_header.bound;
    guest.all_inst_iter_mut().for_each(|instruction| renumber(instruction, |id| id + shift));

    let twins = twins(host, &guest);
    for globals in [&mut guest.ext_inst_imports, &mut guest.types_global_values] {
        globals.retain(|global| global.result_id.is_none_or(|id| !twins.contains_key(&id)));
    }
    for remarks in [&mut guest.debug_names, &mut guest.annotations] {
        remarks.retain(|remark| !twins.contains_key(&target(remark)));
    }
    for instruction in guest.all_inst_iter_mut() {
        renumber(instruction, |id| twins.get(&id).copied().unwrap_or(id));
    }

    // An entry point's operands are its stage, function and name, and then the globals that it uses.
    let entry = &guest.entry_points[0].operands;
    add_missing(&mut host.entry_points[0].operands, &entry[3..]);
    add_missing(&mut host.capabilities, &guest.capabilities);
    add_missing(&mut host.extensions, &guest.extensions);
    if guest
        .memory_model
        .as_ref()
        .is_some_and(|it| it.operands[0] != AddressingModel::Logical.into())
    {
        host.memory_model = guest.memory_model;
    }
    host.ext_inst_imports.append(&mut guest.ext_inst_imports);
    host.debug_string_source.append(&mut guest.debug_string_source);
    host.debug_names.append(&mut guest.debug_names);
    host.annotations.append(&mut guest.annotations);
    host.types_global_values.append(&mut guest.types_global_values);
    host.functions.append(&mut guest.functions);
    entry[1].unwrap_id_ref()
}

fn add_missing<T: Clone + PartialEq>(list: &mut Vec<T>, items: &[T]) {
    for item in items {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
}

/// Gives `run_hook` a switch on the code in `data`, with a case for each id and `main`.
///
/// The choice is made here and not in `main`, because that starts by initialising its globals, which
/// would read the parameters of another effect.
fn define(
    host: dr::Module,
    run_hook: Word,
    data: Word,
    mains: &[(u32, Word)],
) -> Result<dr::Module, dr::Error> {
    let mut builder = rewriting(host, run_hook)?;
    let (void, uint) = (builder.type_void(), builder.type_int(32, 0));
    let pointer = builder.type_pointer(None, StorageClass::Private, uint);
    let field = builder.constant_bit32(uint, CODE_FIELD);
    let cases: Vec<_> = mains.iter().map(|&(id, _)| (id.into(), builder.id())).collect();
    let end = builder.id();

    let code = builder.access_chain(pointer, None, data, [field])?;
    let code = builder.load(uint, None, code, None, [])?;
    builder.selection_merge(end, SelectionControl::NONE)?;
    builder.switch(code, end, cases.clone())?;
    for (&(_, label), &(_, main)) in cases.iter().zip(mains) {
        builder.begin_block(Some(label))?;
        builder.function_call(void, None, main, [])?;
        builder.branch(end)?;
    }
    builder.begin_block(Some(end))?;
    builder.ret()?;
    Ok(builder.module())
}
