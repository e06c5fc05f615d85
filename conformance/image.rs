//! Every word of a case's buffers, before the sort and after it.

use std::ops::Range;

use fastrand::Rng;

use super::case::{Case, Count, Memory};
use super::reference::expect_equal;

/// One buffer.
#[derive(Default)]
pub struct Image {
    pub before: Vec<u32>,
    after: Vec<u32>,
    ranges: Vec<(&'static str, Range<usize>)>,
}

impl Image {
    pub fn range(&self, wanted: &str) -> Option<Range<usize>> {
        self.ranges.iter().find(|(name, _)| *name == wanted).map(|(_, range)| range.clone())
    }

    fn guard(&mut self, words: usize, rng: &mut Rng) {
        let guard = rubbish(words, rng);
        self.before.extend(&guard);
        self.after.extend(&guard);
    }

    fn add(&mut self, name: &'static str, before: &[u32], after: &[u32]) {
        self.ranges.push((name, self.before.len()..self.before.len() + before.len()));
        self.before.extend(before);
        self.after.extend(after);
    }
}

fn rubbish(words: usize, rng: &mut Rng) -> Vec<u32> {
    (0..words).map(|_| rng.u32(..)).collect()
}

pub fn of(case: &Case, scratch_words: usize) -> Vec<Image> {
    let (rng, extent) = (&mut Rng::with_seed(!case.seed), case.layout.extent());
    let keys = case.data.keys(case.order.key, extent, case.seed);
    let (values, stale) = (rubbish(extent, rng), rubbish(extent, rng));
    let arrangement = case.order.arrange(&keys, case.lines());
    let unchanged = |name, words: Vec<u32>| (name, words.clone(), words);

    let mut ranges = Vec::new();
    if let Count::Gpu(count) = case.count {
        ranges.push(unchanged("count", vec![count]));
    }
    for (name, output, input) in
        [("keys", "keys_out", Some(keys)), ("values", "values_out", case.values.then_some(values))]
    {
        match input {
            Some(input) if case.outputs => {
                ranges.extend([
                    (output, stale.clone(), arrangement.items(&input, &stale)),
                    unchanged(name, input),
                ]);
            }
            Some(input) => ranges.push((name, input.clone(), arrangement.items(&input, &input))),
            None => {}
        }
    }
    ranges.extend(case.indices.then(|| ("indices", stale.clone(), arrangement.indices(&stale))));
    ranges.extend(case.layout.offsets().map(|offsets| unchanged("offsets", offsets)));
    ranges.extend(case.scratch.then(|| unchanged("scratch", rubbish(scratch_words, rng))));

    let mut images: Vec<Image> = Vec::new();
    for (name, before, after) in ranges {
        if case.memory == Memory::Apart || images.is_empty() {
            let mut image = Image::default();
            image.guard(rng.usize(..100), rng);
            images.push(image);
        }
        let image = images.last_mut().expect("just pushed");
        image.add(name, &before, &after);
        image.guard(if case.memory == Memory::Apart { 70 } else { rng.usize(..3) }, rng);
    }
    images.last_mut().expect("there are keys").guard(1, rng);
    images
}

/// Holds the buffers that came back to their images.
pub fn compare(case: &Case, images: Vec<Image>, mut actual: Vec<Vec<u32>>) -> Result<(), String> {
    let mut expected: Vec<_> = images.iter().map(|image| image.after.clone()).collect();
    let find =
        |name| images.iter().enumerate().find_map(|(buffer, image)| Some((buffer, image.range(name)?)));
    if let Some((buffer, scratch)) = find("scratch") {
        actual[buffer][scratch.clone()].copy_from_slice(&expected[buffer][scratch]);
    }
    if !case.stable {
        // Ties may come in any order, but each item must be whole. Both sides get the same order.
        let names =
            if case.outputs { ["keys_out", "values_out", "indices"] } else { ["keys", "values", "indices"] };
        let arrays: Vec<_> = names.into_iter().filter_map(find).collect();
        let (buffer, keys) = arrays[0].clone();
        for cells in case.order.ties(&expected[buffer][keys], &case.lines()) {
            sort_items(&mut actual, &arrays, &cells);
            sort_items(&mut expected, &arrays, &cells);
        }
    }
    for (image, (actual, expected)) in images.iter().zip(actual.iter().zip(&expected)) {
        for (name, range) in image.ranges.iter().cloned() {
            expect_equal(name, &actual[range.clone()], &expected[range])?;
        }
        expect_equal("outside the sort's ranges", actual, expected)?;
    }
    Ok(())
}

/// Sorts the items in `cells`, each made of a word from every array.
fn sort_items(buffers: &mut [Vec<u32>], arrays: &[(usize, Range<usize>)], cells: &[usize]) {
    let item =
        |cell: &usize| arrays.iter().map(|(buffer, range)| buffers[*buffer][range.start + cell]).collect();
    let mut items: Vec<Vec<u32>> = cells.iter().map(item).collect();
    items.sort_unstable();
    for (cell, item) in cells.iter().zip(items) {
        arrays
            .iter()
            .zip(item)
            .for_each(|((buffer, range), word)| buffers[*buffer][range.start + cell] = word);
    }
}
