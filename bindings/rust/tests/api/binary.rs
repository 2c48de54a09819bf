use spur::binary::{from_binary, to_binary, Binary};
use spur::SpirvResult;

#[test]
fn aligned_bytes_are_viewed_in_place() {
    let words = [1, 2, 3];
    assert!(std::ptr::eq(to_binary(from_binary(&words)).unwrap(), &words[..]));
}

#[test]
fn misaligned_bytes_give_aligned_words() {
    let storage = [0x0707_0707; 3];
    let words = to_binary(&from_binary(&storage)[1..9]).unwrap();
    assert_eq!(words, &storage[..2]);
    assert_eq!(words.as_ptr().align_offset(4), 0);
}

#[test]
fn a_partial_word_is_refused() {
    assert_eq!(to_binary(&[0; 5]).unwrap_err().inner, SpirvResult::InvalidBinary);
    assert_eq!(
        Binary::try_from(vec![0; 5]).unwrap_err().to_string(),
        "error:0:0 - 5 bytes are not a whole number of words"
    );
}

#[test]
fn every_variant_gives_the_same_words_and_bytes() {
    let module = crate::empty_shader();
    let from_bytes = Binary::try_from(module.as_bytes().to_vec()).unwrap();
    for copy in [from_bytes, Binary::OwnedU32(module.as_words().to_vec())] {
        assert_eq!(copy.as_words(), module.as_words());
        assert_eq!(copy.as_bytes(), module.as_bytes());
    }
}
