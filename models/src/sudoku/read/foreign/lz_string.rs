//! Unpacking the base 64 form of lz-string, a kind of LZW.
//!
//! The crate `lz-str` cannot be told to stop at a size, and a text of a megabyte can unpack to a
//! hundred gigabytes. The tests compare this with that crate.

const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Broken,
    TooLong,
}

/// The text, unless it has more than `most` UTF-16 units.
pub(super) fn unpack(data: &str, most: usize) -> Result<String, Fault> {
    let sextets = data.bytes().map_while(|byte| ALPHABET.iter().position(|&it| it == byte));
    let mut bits = sextets.flat_map(|sextet| (0..6).rev().map(move |place| sextet >> place & 1));
    let mut read = |width: u32| {
        (0..width)
            .try_fold(0, |value, place| Ok(value | bits.next().ok_or(Fault::Broken)? << place))
    };
    // Each phrase is a stretch of the text. The codes below 3 bring a new character, or the end.
    let (mut text, mut phrases, mut last_start) = (Vec::<u16>::new(), vec![0..0; 3], None);
    while text.len() <= most {
        let start = text.len();
        let longer = last_start.replace(start).map(|first| first..start + 1);
        match read(phrases.len().ilog2() + 1)? {
            code @ (0 | 1) => {
                text.push(read(8 << code)? as u16);
                phrases.push(start..start + 1);
            }
            2 => return Ok(String::from_utf16_lossy(&text)),
            code if let Some(phrase) = phrases.get(code) => text.extend_from_within(phrase.clone()),
            code if let Some(phrase) = longer.clone().filter(|_| code == phrases.len()) => {
                text.extend_from_within(phrase.start..start);
                text.push(text[phrase.start]);
            }
            _ => return Err(Fault::Broken),
        }
        phrases.extend(longer);
    }
    Err(Fault::TooLong)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn unpacks_what_the_crate_packs(text in "([ab]{1,300}|\\PC{1,200}){1,4}") {
            let (data, length) = (lz_str::compress_to_base64(&text), text.encode_utf16().count());
            prop_assert_eq!(unpack(&data, length), Ok(text));
            prop_assert_eq!(unpack(&data, length - 1), Err(Fault::TooLong));
            prop_assert_eq!(unpack(&data[..data.len() / 4], length), Err(Fault::Broken));
        }
    }
}
