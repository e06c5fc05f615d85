//! NumPy's .npy files, as arrays of little-endian bytes in C order.

use std::fs::{self, File};
use std::io::{BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ndarray::ArrayView;
use ndarray_npy::npy::header::{Header, Layout};
use tempfile::NamedTempFile;

/// A numeric element type, as NumPy writes it: `f` and 4 for `float32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dtype {
    pub kind: char,
    pub size: usize,
}

impl Dtype {
    /// The value of one integer of this type.
    pub fn integer(self, bytes: &[u8]) -> i128 {
        let negative = self.kind == 'i' && bytes[self.size - 1] >= 0x80;
        bytes.iter().rfold(-i128::from(negative), |high, &byte| high << 8 | i128::from(byte))
    }
}

impl std::fmt::Display for Dtype {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let bits = self.size * 8;
        match self.kind {
            'b' => write!(f, "bool"),
            'i' => write!(f, "int{bits}"),
            'u' => write!(f, "uint{bits}"),
            _ => write!(f, "float{bits}"),
        }
    }
}

pub struct Array {
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub bytes: Vec<u8>,
}

/// A file whose header is sound and whose data is all there, but not yet read.
pub struct Input {
    pub path: PathBuf,
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    big_endian: bool,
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
        let header = Header::from_reader(&mut data)
            .map_err(|cause| anyhow::anyhow!("it is not a sound .npy file: {cause}"))?;
        let descriptor = header.type_descriptor.as_string().map_or("", String::as_str);
        let &[order, kind @ (b'b' | b'i' | b'u' | b'f'), size @ (b'1' | b'2' | b'4' | b'8')] =
            descriptor.as_bytes()
        else {
            bail!("its type, {}, is not an integer, float or bool", header.type_descriptor);
        };
        ensure!(b"<>|=".contains(&order), "its type, {descriptor}, has no known byte order");
        let dtype = Dtype { kind: kind.into(), size: (size - b'0').into() };
        let claimed =
            header.shape.iter().try_fold(dtype.size as u64, |bytes, &axis| bytes.checked_mul(axis as u64));
        let present = metadata.len() - data.stream_position()?;
        ensure!(
            claimed == Some(present),
            "it is damaged: its header describes {dtype} of shape {:?}, and {present} bytes of data follow",
            header.shape
        );
        Ok(Self {
            path: path.into(),
            dtype,
            shape: header.shape,
            big_endian: order == b'>',
            layout: header.layout,
            data,
        })
    }

    pub fn read(mut self) -> Result<Array> {
        let Self { dtype, shape, .. } = self;
        let mut bytes = vec![0; shape.iter().product::<usize>() * dtype.size];
        self.data.read_exact(&mut bytes).with_context(|| format!("cannot read {}", self.path.display()))?;
        if self.big_endian {
            bytes.chunks_exact_mut(dtype.size).for_each(<[u8]>::reverse);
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

/// A file that appears whole or not at all: it is written beside its path, and then renamed.
pub struct Output {
    pub path: PathBuf,
    draft: NamedTempFile,
}

impl Output {
    pub fn create(path: &Path) -> Result<Self> {
        Self::draft(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn draft(path: &Path) -> Result<Self> {
        // A link keeps pointing to the file, and the file keeps its permissions.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let names_a_folder = path.as_os_str().as_encoded_bytes().ends_with(b"/");
        let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), names_a_folder) else {
            bail!("it is not a regular file");
        };
        let folder = fs::canonicalize(folder)?;
        let draft = tempfile::Builder::new().make_in(&folder, |path| File::create_new(path))?;
        if let Ok(existing) = fs::metadata(&path) {
            ensure!(existing.is_file(), "it is not a regular file");
            ensure!(!existing.permissions().readonly(), "it is read-only");
            draft.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self { path: folder.join(name), draft })
    }

    fn write(&mut self, array: &Array) -> Result<()> {
        let Dtype { kind, size } = array.dtype;
        let type_descriptor = format!("'<{kind}{size}'").parse()?;
        Header { type_descriptor, layout: Layout::Standard, shape: array.shape.clone() }
            .write(&mut self.draft)?;
        self.draft.write_all(&array.bytes)?;
        Ok(self.draft.as_file().sync_all()?)
    }
}

/// Writes every file before it renames any.
pub fn save(mut files: Vec<(Output, Array)>) -> Result<()> {
    for (output, array) in &mut files {
        output.write(array).with_context(|| format!("cannot write {}", output.path.display()))?;
    }
    for (Output { path, draft }, _) in files {
        draft.persist(&path).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
