//! The bounds of lines and of indices, where the CPU can see them. On the GPU such mistakes show in the status.

use crate::api::error::{Result, ensure};

pub fn check_offsets(offsets: &[u32], items: u64) -> Result<()> {
    let mut previous = 0;
    for (nth, &offset) in offsets.iter().enumerate() {
        ensure!(
            offset >= previous,
            InvalidBuffer,
            "offset {nth} falls from {previous} to {offset}: offsets must not fall"
        );
        ensure!(
            u64::from(offset) <= items,
            InvalidBuffer,
            "offset {nth} is {offset}, past the end of the {items} items"
        );
        previous = offset;
    }
    Ok(())
}

pub fn check_ranges(begins: &[u32], ends: &[u32], items: u64) -> Result<()> {
    let mut filled = Vec::new();
    for (nth, (&begin, &end)) in begins.iter().zip(ends).enumerate() {
        ensure!(
            begin <= end,
            InvalidBuffer,
            "range {nth} is {begin}..{end}: it must not end before it begins"
        );
        ensure!(
            u64::from(end) <= items,
            InvalidBuffer,
            "range {nth} is {begin}..{end}, past the end of the {items} items"
        );
        filled.extend((begin < end).then_some((begin, end, nth)));
    }
    filled.sort_unstable();
    for (&(_, end, one), &(begin, _, other)) in filled.iter().zip(filled.iter().skip(1)) {
        ensure!(
            end <= begin,
            InvalidBuffer,
            "ranges {one} and {other} share item {begin}: they must not overlap"
        );
    }
    Ok(())
}

pub fn check_indices(indices: &[u32], length: usize) -> Result<()> {
    for (nth, &index) in indices.iter().enumerate() {
        ensure!(
            (index as usize) < length,
            InvalidBuffer,
            "index {nth} is {index}, which is out of range: keep each below {length}"
        );
    }
    Ok(())
}

pub fn check_lengths(lengths: &[u32], row: usize) -> Result<()> {
    for (nth, &length) in lengths.iter().enumerate() {
        ensure!(
            length as usize <= row,
            InvalidBuffer,
            "length {nth} is {length}, and a row has only {row} items"
        );
    }
    Ok(())
}
