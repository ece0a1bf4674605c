use teem_core::text::{decode, key_path, suggest};

#[test]
fn every_common_encoding_and_line_ending_gives_the_same_text() {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| "\u{FEFF}é€\r\nb".encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let saved = ["é€\nb".into(), "\u{FEFF}é€\rb".into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    for bytes in saved {
        assert_eq!(decode(&bytes).unwrap(), "é€\nb");
    }
}

#[test]
fn what_is_not_text_is_refused() {
    for bytes in [&b"PK\x03\x04\0\0"[..], b"\xEF\xBB\xBFa\xFF", b"\xE9\x80\r\nb"] {
        assert!(decode(bytes).unwrap_err().is_bad_input());
    }
}

#[test]
fn a_slip_gets_the_nearest_name_and_anything_else_gets_all() {
    assert_eq!(suggest("Raduis", &["rate", "radius"]), "did you mean `radius`?");
    assert_eq!(suggest("mass", &["rate", "radius"]), "use one of `rate`, `radius`");
}

#[test]
fn a_path_quotes_the_keys_that_toml_would() {
    assert_eq!(key_path(&["forces", "my.wind", "rate"]), "forces.\"my.wind\".rate");
}
