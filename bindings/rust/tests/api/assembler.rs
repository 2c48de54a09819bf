use spur::assembler::{create, Assembler, AssemblerOptions, DisassembleOptions};
use spur::SpirvResult;

use crate::{assemble, disassemble, empty_shader, expect_failure, shader};

#[test]
fn text_survives_a_round_trip() {
    let module = assemble(&shader("OpName %float \"$(größe) 'x'\"", "", ""));
    let text = disassemble(&module, Default::default());
    assert!(text.contains("\"$(größe) 'x'\""));
    assert_eq!(assemble(&text).as_words(), module.as_words());
}

#[test]
fn numeric_ids_are_kept_on_request() {
    for (preserve_numeric_ids, id) in [(false, 1), (true, 12)] {
        let options = AssemblerOptions { preserve_numeric_ids };
        let module = create(None).assemble("%12 = OpTypeVoid", options).unwrap();
        assert_eq!(module.as_words().last(), Some(&id));
    }
}

#[test]
fn bad_text_is_located() {
    let result = create(None).assemble("OpCapability Shader\n  OpBogus", Default::default());
    let diagnostic = expect_failure(result, SpirvResult::InvalidText);
    assert!(diagnostic.message.contains("OpBogus"));
    assert!(diagnostic.is_text);
    assert_eq!(diagnostic.line, 1);
    assert_eq!(diagnostic.column, if cfg!(feature = "use-compiled-tools") { 2 } else { 0 });
}

#[test]
fn each_disassembly_option_has_its_effect() {
    let usual = DisassembleOptions::default();
    let module = empty_shader();
    for (options, sign) in [
        (DisassembleOptions { color: true, ..usual }, "\x1b["),
        (DisassembleOptions { indent: false, ..usual }, "\nOpReturn"),
        (DisassembleOptions { show_byte_offset: true, ..usual }, "0x00000014"),
        (DisassembleOptions { no_header: true, ..usual }, "; Version"),
        (DisassembleOptions { use_friendly_names: false, ..usual }, "%void"),
        (DisassembleOptions { comment: false, ..usual }, "; Function"),
    ] {
        let shows_sign = |options| disassemble(&module, options).contains(sign);
        assert_ne!(shows_sign(options), shows_sign(usual), "{options:?}");
    }
}

#[test]
fn printed_text_is_not_returned() {
    let options = DisassembleOptions { print: true, ..Default::default() };
    assert_eq!(create(None).disassemble(empty_shader(), options), Ok(None));
}

#[test]
fn a_string_that_is_not_utf8_is_an_error() {
    let module = assemble("OpSourceExtension !0xFF");
    let error = create(None).disassemble(module, Default::default()).unwrap_err();
    assert_eq!(error.inner, SpirvResult::InvalidText);
    assert!(error.to_string().contains("UTF-8"));
}

#[test]
fn a_truncated_module_is_an_error() {
    let module = empty_shader();
    let result = create(None).disassemble(&module.as_words()[..6], Default::default());
    assert!(expect_failure(result, SpirvResult::InvalidBinary).message.contains("OpCapability"));
}

#[test]
fn options_convert_to_the_bits_of_the_c_api() {
    assert_eq!(u32::from(AssemblerOptions { preserve_numeric_ids: true }), 0x2);
    assert_eq!(u32::from(DisassembleOptions::default()), 0xC8);
}
