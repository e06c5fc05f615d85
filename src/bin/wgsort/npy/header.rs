//! Reads a header, within limits that keep a crafted one from taking much time or memory.

use std::io::{Read, Seek, SeekFrom};

use anyhow::{Context, Result, anyhow, ensure};
use ndarray_npy::npy::header::Header;

/// NumPy's own limit.
const LONGEST: u32 = 10_000;
/// Enough for a structure within a structure, with an array in it. The parser's time doubles with each.
const DEEPEST: usize = 6;

pub fn read(file: &mut (impl Read + Seek)) -> Result<Header> {
    let mut start = Vec::new();
    file.take(12 + u64::from(LONGEST)).read_to_end(&mut start)?;
    ensure!(
        !start.starts_with(b"PK"),
        "it is an .npz, which is a zip of .npy files: unzip it, and name one of those"
    );
    ensure!(!start.is_empty(), "it is empty");
    let unsound = |cause| anyhow!("it is not a sound .npy file: {cause}");
    let (version, length, text) = match start.strip_prefix(b"\x93NUMPY") {
        Some(&[1, 0, a, b, ref text @ ..]) => (1, u16::from_le_bytes([a, b]).into(), text),
        Some(&[version @ (2 | 3), 0, a, b, c, d, ref text @ ..]) => {
            (version, u32::from_le_bytes([a, b, c, d]), text)
        }
        _ => return Header::from_reader(&mut &start[..]).map_err(unsound),
    };
    ensure!(length <= LONGEST, "its header claims {length} bytes, and the limit is {LONGEST}");
    let own =
        text.get(..length as usize).context("it is not a sound .npy file: it ends within its header")?;
    let depth = depth_of(own);
    ensure!(depth <= DEEPEST, "its header nests brackets {depth} deep, and the limit is {DEEPEST}");
    file.seek(SeekFrom::Start((start.len() - text.len() + own.len()) as u64))?;

    // Before version 3 it is in Latin-1, of which the parser knows only ASCII.
    let utf8 = if version == 3 {
        own.into()
    } else {
        String::from_iter(as_python_3(own).map(char::from)).into_bytes()
    };
    let as_third = [&b"\x93NUMPY\x03\x00"[..], &(utf8.len() as u32).to_le_bytes(), &utf8].concat();
    Header::from_reader(&mut &as_third[..]).map_err(unsound)
}

/// Of the brackets outside strings.
fn depth_of(text: &[u8]) -> usize {
    let depths = outside_strings(text).scan(0_usize, |depth, byte| {
        match byte {
            Some(b'(' | b'[' | b'{') => *depth += 1,
            Some(b')' | b']' | b'}') => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// Without Python 2's marks of a long integer, as in `3L`, and of a Unicode string, as in `u'a'`.
fn as_python_3(text: &[u8]) -> impl Iterator<Item = u8> {
    outside_strings(text).enumerate().filter_map(|(at, byte)| match byte {
        Some(b'L') if text[..at].last().is_some_and(u8::is_ascii_digit) => None,
        Some(b'u') if matches!(text.get(at + 1), Some(b'\'' | b'"')) => None,
        _ => Some(text[at]),
    })
}

/// Each byte, or none where it follows the opening quote of a string that is still open.
fn outside_strings(text: &[u8]) -> impl Iterator<Item = Option<u8>> {
    let (mut quote, mut is_escaped) = (None, false);
    text.iter().map(move |&byte| {
        let outside = quote.is_none().then_some(byte);
        match (quote, byte) {
            _ if is_escaped => is_escaped = false,
            (Some(_), b'\\') => is_escaped = true,
            (Some(_), _) => quote = quote.filter(|&opening| opening != byte),
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, _) => {}
        }
        outside
    })
}
