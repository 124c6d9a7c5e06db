use std::fs;

use motes::Effect;
use proptest::{
    prelude::*,
    sample::Index,
    test_runner::{Config, RngSeed},
};
use serde_json::json;

use super::{merge::merge, rewrite::rewrite, *};

/// Most of the ways in which TOML can lay an effect out.
const TANGLE: &str = r#"# About it all.
instances = 1_0
camera.fov = 4e1 # narrow
post = { bloom = 0.10, tone_map = 'aces' }
camera.eye = [ 1 , 2
  , 3 ]

# The first.
[[emitter]]
  name = 'a'
  shape.ball.radius = 2 # wide
  rate = 0x10
  uv = { offset.min = 0, twist = 1, offset.max = 1 }
  forces = [
    # Swirl.
    { curl_noise = {} }, # gently
    "vortex" # hard
  ]
  # burst = 5

[emitter.motion.keyframes]
smooth = true
[[emitter.motion.keyframes.keys]]
time = 0

[light]
color = [1,1,1,]

[[emitter]]
"name" = "b"
spawn_on = { death = "a" }
colliders = [ # none yet
]
[emitter.flipbook]
fps = 3"#;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn document(text: &str) -> Document {
    Document::new("e.toml".into(), text)
}

fn windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

fn texts() -> impl Strategy<Value = String> {
    let builtin = |name| Effect::builtin_source(name).unwrap();
    let texts =
        prop::sample::select(vec![TANGLE, TANGLE, TANGLE, "", builtin("fire"), builtin("leaves")]);
    (texts, any::<bool>())
        .prop_map(|(text, is_windows)| if is_windows { windows(text) } else { text.into() })
}

fn trees() -> impl Strategy<Value = Tree> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Tree::from),
        (-9..9, -9..20).prop_map(|(digit, power)| Tree::from(f64::from(digit) * 10f64.powi(power))),
        r#"[a#'"\\é\]]{0,3}"#.prop_map(Tree::from),
    ];
    leaf.prop_recursive(2, 6, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Tree::from),
            prop::collection::btree_map("[ab. ]{1,2}", inner, 0..3).prop_map(Tree::from_iter),
        ]
    })
}

/// The JSON pointer to all that lies within `tree`.
fn pointers(tree: &Tree, from: &str) -> Vec<String> {
    let steps: Vec<_> = match tree {
        Tree::Array(items) => items.iter().enumerate().map(|(i, it)| (i.to_string(), it)).collect(),
        Tree::Object(table) => table.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => Vec::new(),
    };
    let deeper = steps.into_iter().flat_map(|(step, it)| pointers(it, &format!("{from}/{step}")));
    [from.to_owned()].into_iter().chain(deeper).collect()
}

fn leaves(tree: &Tree, is_such: fn(&Tree) -> bool) -> Vec<String> {
    pointers(tree, "").into_iter().filter(|it| is_such(tree.pointer(it).unwrap())).collect()
}

/// Adds, removes, copies or replaces something in one of the lists and tables.
fn mutate(root: &mut Tree, (parent, child, action, new): (Index, Index, u8, Tree)) {
    let parent = parent.get(&leaves(root, |it| it.is_array() || it.is_object())).clone();
    match root.pointer_mut(&parent).unwrap() {
        Tree::Array(items) if items.is_empty() || action == 0 => {
            items.insert(child.index(items.len() + 1), new)
        }
        Tree::Array(items) => match (child.index(items.len()), action) {
            (index, 1) => _ = items.remove(index),
            (index, 2) => items.insert(index, items[index].clone()),
            (index, _) => items[index] = new,
        },
        Tree::Object(table) if table.is_empty() || action == 0 => {
            _ = table.insert("new key".into(), new)
        }
        Tree::Object(table) => match (child.get(&Vec::from_iter(table.keys().cloned())), action) {
            (key, 1) => _ = table.remove(key),
            (key, 2) => _ = table.remove(key).map(|value| table.insert(format!("{key}2"), value)),
            (key, _) => table[key] = vec![new].into(),
        },
        _ => unreachable!(),
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_edits_read_back_keep_the_encoding_and_are_undone_to_the_byte(
        text in texts(),
        edits in prop::collection::vec((any::<Index>(), any::<Index>(), 0..4_u8, trees()), 1..5),
    ) {
        let mut document = document(&text);
        let mut steps = vec![document.text().clone()];
        for edit in edits {
            document.edit(|root| { mutate(root, edit); Ok(()) }).unwrap();
            document.end_step();
            let new = document.text();
            prop_assert_eq!(&parse(new).unwrap(), document.tree(), "{}", new);
            prop_assert_eq!(new.starts_with('\u{feff}'), text.starts_with('\u{feff}'));
            prop_assert_eq!(new.matches("\r\n").count(), if text.contains('\r') { new.matches('\n').count() } else { 0 });
            steps.push(new.clone());
        }
        steps.dedup();
        for step in steps.iter().rev() {
            prop_assert_eq!(document.text(), step);
            document.undo();
        }
        prop_assert!(!document.is_unsaved());
        for step in &steps {
            prop_assert_eq!(document.text(), step);
            document.redo();
        }
    }

    #[test]
    fn a_new_number_changes_no_other_byte(text in texts(), which in any::<Index>()) {
        let mut tree = parse(&text).unwrap();
        let numbers = leaves(&tree, Tree::is_number);
        prop_assume!(!numbers.is_empty());
        *tree.pointer_mut(&numbers[which.index(numbers.len())]).unwrap() = 777.25.into();
        let new = rewrite(&text, &tree).unwrap();
        let (before, after) = new.split_once("777.25").unwrap();
        let old = text.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).unwrap();
        let old = parse(&format!("it = {old}")).unwrap();
        prop_assert!(old["it"].is_number());
    }

    #[test]
    fn a_merge_has_both_edits_or_names_the_clash(ours in any::<Index>(), theirs in any::<Index>()) {
        let base = parse(TANGLE).unwrap();
        let numbers = leaves(&base, Tree::is_number);
        let (ours, theirs) = (ours.get(&numbers), theirs.get(&numbers));
        let with = |pointer: &str, number: f64, mut tree: Tree| {
            *tree.pointer_mut(pointer).unwrap() = number.into();
            tree
        };
        let (merged, clashes) = merge(&base, &with(ours, 7.5, base.clone()), &with(theirs, 8.5, base.clone()));
        // A vector is one value.
        let whole = |pointer: &str| pointer.trim_end_matches(char::is_numeric).to_owned();
        prop_assert_eq!(clashes.len(), usize::from(whole(ours) == whole(theirs)));
        let both = if clashes.is_empty() { with(theirs, 8.5, base) } else { base };
        prop_assert_eq!(merged, with(ours, 7.5, both));
    }
}

/// Asserts that an edit of the tangle does to its text what these replacements do.
#[track_caller]
fn assert_edit(edit: impl FnOnce(&mut Document) -> Result<()>, replacements: &[(&str, &str)]) {
    let mut document = document(TANGLE);
    edit(&mut document).unwrap();
    let expected =
        replacements.iter().fold(TANGLE.to_owned(), |text, (old, new)| text.replacen(old, new, 1));
    assert_eq!(**document.text(), expected);
}

fn change(page: Page, change: impl FnOnce(&mut Tree)) -> impl FnOnce(&mut Document) -> Result<()> {
    move |document| {
        document.turn_to(page);
        let mut value = document.on_page().clone();
        change(&mut value);
        document.edit(|root| page.replace(root, value))
    }
}

const FIRST: Page = Page::Item("emitter", 0);

#[test]
fn keys_and_items_come_and_go_in_the_style_of_their_neighbours() {
    let new_key = [("  ]\n  # burst", "  ]\n  drag = 2\n  # burst")];
    assert_edit(change(FIRST, |it| it["drag"] = 2.0.into()), &new_key);
    assert_edit(change(FIRST, |it| tree::put(it, "rate", Tree::Null)), &[("  rate = 0x10\n", "")]);
    let forces = |edit: fn(&mut Vec<Tree>)| {
        change(FIRST, move |it| edit(it["forces"].as_array_mut().unwrap()))
    };
    assert_edit(forces(|it| _ = it.pop()), &[("    \"vortex\" # hard\n", "")]);
    assert_edit(
        forces(|it| it.push("attractor".into())),
        &[(" # hard\n", ", # hard\n    \"attractor\"\n")],
    );
    assert_edit(
        change(Page::Key("post"), |it| it["exposure"] = 1.0.into()),
        &[("'aces'", "'aces', exposure = 1")],
    );
    assert_edit(
        change(Page::Key("camera"), |it| it["target"] = json!([0.0])),
        &[("3 ]\n", "3 ]\ncamera.target = [0]\n")],
    );
    let second_light = [("[light]", "[[light]]"), ("1,]\n", "1,]\n\n[[light]]\nradius = 2\n")];
    assert_edit(|it| it.add("light", json!({ "radius": 2.0 })), &second_light);
}

#[test]
fn sub_emitters_follow_a_new_name_and_outlast_their_parent() {
    assert_edit(
        change(FIRST, |it| it["name"] = "c".into()),
        &[("'a'", "\"c\""), ("\"a\"", "\"c\"")],
    );
    for name in ["b".into(), Tree::Null] {
        assert!(change(FIRST, |it| tree::put(it, "name", name))(&mut document(TANGLE)).is_err());
    }
    let first = &TANGLE[TANGLE.find("\n# The first").unwrap()..TANGLE.find("\n[light]").unwrap()];
    assert_edit(
        |it| it.delete("emitter", 0),
        &[(first, ""), ("spawn_on = { death = \"a\" }\n", "")],
    );
    let copy = format!("{}\n[light]", first.replace("'a'", "\"a_2\""));
    assert_edit(|it| it.duplicate("emitter", 0), &[("\n[light]", &copy)]);
}

#[test]
fn keys_follow_a_parameter_to_a_new_name_and_keep_its_value_when_it_goes() {
    let mut document = document("[parameters]\nheat = 2 # hot\n[[emitter]]\nrate = '$heat'\n");
    change(Page::Key("parameters"), |it| *it = json!({ "glow": 2.0 }))(&mut document).unwrap();
    assert_eq!(&**document.text(), "[parameters]\nglow = 2 # hot\n[[emitter]]\nrate = \"$glow\"\n");
    change(Page::Key("parameters"), |it| *it = Tree::Null)(&mut document).unwrap();
    assert_eq!(&**document.text(), "[[emitter]]\nrate = 2\n");
}

#[test]
fn mute_and_solo_stay_with_their_emitters_and_are_undone_but_not_saved() {
    let mut document = document(TANGLE);
    document.toggle_mute(1);
    document.end_step();
    assert!(!document.is_unsaved());
    document.duplicate("emitter", 0).unwrap();
    document.end_step();
    assert_eq!(document.hidden(), [2].into());
    document.toggle_solo(2);
    assert_eq!(document.hidden(), [0, 1].into());
    for hidden in [&[2][..], &[1], &[]] {
        document.undo();
        assert!(document.hidden().iter().eq(hidden));
    }
}

#[test]
fn each_preset_makes_a_sound_effect_of_an_empty_file() {
    for preset in tree::items(&PRESETS["emitter"]) {
        let mut document = document("");
        document.add("emitter", preset.clone()).unwrap();
        let (effect, warnings) = Effect::default().reread(document.text(), "e.toml").unwrap();
        assert!(warnings.is_empty() && effect.camera.eye.length() < 5.0, "{}", document.text());
    }
}

/// A file, and a document of it whose first emitter has an unsaved `rate` of 5.
fn unsaved(text: &str) -> (tempfile::TempDir, Document) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("e.toml");
    fs::write(&path, text).unwrap();
    let mut document = Document::open(path.to_str().unwrap(), folder.path());
    change(FIRST, |it| it["rate"] = 5.0.into())(&mut document).unwrap();
    (folder, document)
}

#[test]
fn a_save_takes_in_an_outside_edit_of_which_it_has_not_heard() {
    let (_folder, mut document) = unsaved(TANGLE);
    let outside = TANGLE.replace("# The first.", "[[emitter]]\nname = 'z'\n\n# Now the second.");
    fs::write(&document.path, &outside).unwrap();
    document.save().unwrap();
    assert_eq!(fs::read_to_string(&document.path).unwrap(), outside.replace("0x10", "5"));
}

#[test]
fn a_clash_blocks_saving_and_either_side_can_be_had_back() {
    let (ours, theirs) = (TANGLE.replace("0x10", "5"), TANGLE.replace("0x10", "6"));
    for (outside, keeps_ours) in
        [(&*theirs, true), (&theirs, false), ("[[half", true), ("[[half", false)]
    {
        let (_folder, mut document) = unsaved(TANGLE);
        fs::write(&document.path, outside).unwrap();
        assert!(document.save().is_err());
        assert_eq!(fs::read_to_string(&document.path).unwrap(), outside);
        document.settle(keeps_ours);
        let [kept, other] = if keeps_ours { [&ours, outside] } else { [outside, &ours] };
        assert_eq!((&**document.text(), document.is_unsaved()), (kept, keeps_ours));
        document.undo();
        assert_eq!(&**document.text(), other);
    }
}

#[cfg(unix)]
#[test]
fn a_save_goes_through_a_link_keeps_permissions_and_leaves_nothing_else() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, mut document) = unsaved(&windows(TANGLE));
    let real = folder.path().join("real.toml");
    fs::rename(&document.path, &real).unwrap();
    symlink("real.toml", &document.path).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o440)).unwrap();
    assert!(document.save().is_err() && document.is_unsaved());
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    document.save().unwrap();
    assert_eq!(fs::read_to_string(&real).unwrap(), windows(&TANGLE.replace("0x10", "5")));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(document.path.is_symlink() && folder.path().read_dir().unwrap().count() == 2);
}

#[test]
fn a_builtin_is_saved_as_a_new_file_with_its_code() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("attractor.toml"), "# Mine.").unwrap();
    let mut document = Document::open("attractor", folder.path());
    assert!(document.save_as(path("attractor.toml")).is_err());
    document.save().unwrap();
    assert_eq!(fs::read_to_string(path("attractor.toml")).unwrap(), "# Mine.");
    assert_eq!(
        fs::read_to_string(path("attractor-2.toml")).unwrap(),
        Effect::builtin_source("attractor").unwrap()
    );
    assert!(path("attractor.glsl").exists() && document.builtin.is_none());

    fs::create_dir(path("other")).unwrap();
    Document::open("attractor", folder.path()).save_as(path("other/a.toml")).unwrap();
    assert_eq!(fs::read_to_string(path("other/a.toml")).unwrap(), **document.text());
    assert!(path("other/attractor.glsl").exists());
}
