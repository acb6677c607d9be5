//! Restates `sys` in C, and has the C compiler compare that with `ohbf.h`.

mod common;

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, fs};

use common::in_repository;
use ohbf::sys;

const SYS: &str = include_str!("../src/sys.rs");

/// The text between each `start` and the `end` that follows it.
fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).map(move |rest| rest.split_once(end).unwrap().0)
}

fn c_type(rust: &str) -> String {
    match rust.trim().split_once(' ') {
        Some(("*const", target)) => format!("{} const *", c_type(target)),
        Some(("*mut", target)) => format!("{} *", c_type(target)),
        Some((element, len)) => {
            format!("__typeof__({}[{len})", c_type(element.trim_matches(['[', ';'])))
        }
        None => match rust.trim() {
            "usize" => "size_t".into(),
            "isize" => "ptrdiff_t".into(),
            "f64" => "double".into(),
            name @ ("u16" | "u32" | "u64") => format!("uint{}_t", &name[1..]),
            name => name.trim_start_matches("c_").into(),
        },
    }
}

/// The names and C types in a list of fields or parameters.
fn members(list: &str) -> Vec<(&str, String)> {
    let pairs = list.split(',').filter_map(|member| member.split_once(':'));
    pairs.map(|(name, rust)| (name.split_whitespace().last().unwrap(), c_type(rust))).collect()
}

/// The C type of a pointer to the function whose signature ends `text`.
fn function_pointer(text: &str) -> String {
    let (parameters, result) = text.split_once('(').unwrap().1.split_once(") ->").unwrap();
    let types: Vec<_> = members(parameters).into_iter().map(|(_, c)| c).collect();
    format!(
        "{} (*)({})",
        c_type(result),
        if types.is_empty() { "void".into() } else { types.join(", ") }
    )
}

fn restate(sys: &str) -> String {
    let (mut structs, mut claims) = (String::new(), Vec::new());
    let same = |a: &str, b: &str| format!("__builtin_types_compatible_p(__typeof__({a}), {b})");
    for constant in between(sys, "pub const ", ";").filter(|text| !text.contains("_INIT")) {
        let (name, value) =
            (constant.split(':').next().unwrap(), constant.split('=').nth(1).unwrap());
        claims.push(format!("{name} == {value}"));
    }
    for alias in between(sys, "pub type ", ";") {
        let (name, rust) = alias.split_once('=').unwrap();
        claims.push(same(
            name,
            &if rust.contains("fn(") { function_pointer(rust) } else { c_type(rust) },
        ));
    }
    for function in between(sys, "pub fn ", ";") {
        claims.push(same(
            &format!("&{}", function.split('(').next().unwrap()),
            &function_pointer(function),
        ));
    }
    for definition in between(sys, "pub struct ", "}").filter(|text| !text.contains("_opaque")) {
        let (name, fields) = definition.split_once(" {").unwrap();
        structs += &format!("struct rust_{name} {{");
        for (field, c) in members(fields) {
            structs += &format!("{c} {field};");
            claims.push(same(&format!("(({name} *)0)->{field}"), &c));
            claims.push(format!(
                "offsetof({name}, {field}) == offsetof(struct rust_{name}, {field})"
            ));
        }
        structs += "};\n";
    }
    macro_rules! sizes {
        ($($name:ident),*) => {$(
            claims.push(format!("sizeof({}) == {}", stringify!($name), size_of::<sys::$name>()));
        )*};
    }
    sizes!(ohbf_options, ohbf_info, ohbf_slice, ohbf_keys);
    claims
        .iter()
        .fold(structs, |c, claim| c + &format!("_Static_assert({claim}, \"sys differs\");\n"))
}

/// What the compiler has against a version of `sys`.
fn complaints(sys: &str) -> String {
    let mut compiler = Command::new("sh")
        .args(["-c", r#"exec ${CC:-cc} -std=c11 -fsyntax-only -include "$0" -x c -"#])
        .arg(in_repository("include/ohbf.h"))
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    compiler.stdin.take().unwrap().write_all(restate(sys).as_bytes()).unwrap();
    let output = compiler.wait_with_output().unwrap();
    assert_eq!(output.status.success(), output.stderr.is_empty());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn sys_has_the_types_and_values_of_the_header() {
    let complaints = complaints(SYS);
    assert!(complaints.is_empty(), "{complaints}");
}

#[test]
fn a_difference_would_be_noticed() {
    for (right, wrong) in [
        ("= -7;", "= -70;"),
        ("capacity: u64", "capacity: u32"),
        ("-> isize", "-> c_int"),
        ("pub flags: u32,\n    pub layout", "pub layout: u32,\n    pub flags"),
    ] {
        assert!(complaints(&SYS.replace(right, wrong)).contains("sys differs"), "{wrong}");
    }
}

#[test]
fn sys_has_every_name_in_the_header() {
    let header = fs::read_to_string(in_repository("include/ohbf.h")).unwrap();
    let code: String = between(&format!("*/{header}/*"), "*/", "/*").collect();
    let names = |text: &str| -> BTreeSet<String> {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let ours =
            words.filter(|word| word.to_lowercase().starts_with("ohbf_") && *word != "OHBF_H");
        ours.filter(|name| !name.starts_with("ohbf_keys_") && !name.starts_with("OHBF_VERSION"))
            .map(String::from)
            .collect()
    };
    assert_eq!(names(SYS), names(&code));
}

#[test]
fn the_crate_has_the_version_of_the_library() {
    assert_eq!(env!("CARGO_PKG_VERSION"), ohbf::version());
}
