//! NumPy's .npy files, as arrays of little-endian bytes in C order.

mod dtype;
mod header;
mod output;

use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub use dtype::{Dtype, Field, Kind};
use ndarray::ArrayView;
use ndarray_npy::npy::header::Layout;
pub use output::{Output, save};

/// Of a little-endian number.
pub fn bits_of(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte))
}

pub struct Array {
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub bytes: Vec<u8>,
}

impl Array {
    pub fn zeros(dtype: Dtype, shape: &[usize]) -> Self {
        Self { bytes: vec![0; shape.iter().product::<usize>() * dtype.size], dtype, shape: shape.into() }
    }

    /// Each element's bits.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = u64> + Clone {
        self.bytes.chunks_exact(self.dtype.size).map(bits_of)
    }
}

/// A file whose header is sound and whose data is all there, but not yet read.
pub struct Input {
    pub path: PathBuf,
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    layout: Layout,
    data: BufReader<File>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(path).with_context(|| format!("cannot read {}", path.display()))
    }

    fn parse(path: &Path) -> Result<Self> {
        let mut data = BufReader::new(File::open(path)?);
        let metadata = data.get_ref().metadata()?;
        ensure!(metadata.is_file(), "it is not a regular file");
        let header = header::read(&mut data)?;
        let dtype = Dtype::parse(&header.type_descriptor)?;
        let claimed =
            header.shape.iter().try_fold(dtype.size as u64, |bytes, &axis| bytes.checked_mul(axis as u64));
        let present = metadata.len() - data.stream_position()?;
        // Sorting a file over itself would drop whatever follows the array.
        ensure!(
            claimed == Some(present),
            "it is damaged or holds several arrays: its header describes {dtype} of shape {:?}, and {present} bytes of data follow",
            header.shape
        );
        Ok(Self { path: path.into(), dtype, shape: header.shape, layout: header.layout, data })
    }

    pub fn read(mut self) -> Result<Array> {
        let Self { dtype, shape, .. } = self;
        let mut bytes = Array::zeros(dtype.clone(), &shape).bytes;
        self.data.read_exact(&mut bytes).with_context(|| format!("cannot read {}", self.path.display()))?;
        for (field, reversed) in dtype.fields.iter().filter_map(|field| Some((field, field.reversed?))) {
            bytes
                .chunks_exact_mut(dtype.size)
                .flat_map(|element| element[field.offset..][..field.size].chunks_exact_mut(reversed))
                .for_each(<[u8]>::reverse);
        }
        if self.layout.is_fortran() && !bytes.is_empty() {
            // The axes are stored in reverse, around each element's own bytes.
            let stored: Vec<_> = shape.iter().rev().copied().chain([dtype.size]).collect();
            let axes: Vec<_> = (0..shape.len()).rev().chain([shape.len()]).collect();
            bytes = ArrayView::from_shape(stored, &bytes)?.permuted_axes(axes).iter().copied().collect();
        }
        Ok(Array { dtype, shape, bytes })
    }
}
