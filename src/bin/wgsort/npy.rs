//! NumPy's .npy files, as arrays of little-endian bytes in C order.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ndarray::ArrayView;
use ndarray_npy::npy::header::{Header, Layout};
use tempfile::NamedTempFile;
use wgsort::Key;

/// A numeric element type, as NumPy writes it: `f` and 4 for `float32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dtype {
    pub kind: char,
    pub size: usize,
}

impl Dtype {
    pub fn key(self) -> Key {
        match (self.kind, self.size) {
            ('b', _) => Key::Bool,
            ('u', 1) => Key::U8,
            ('u', 2) => Key::U16,
            ('u', 4) => Key::U32,
            ('u', _) => Key::U64,
            ('i', 1) => Key::I8,
            ('i', 2) => Key::I16,
            ('i', 4) => Key::I32,
            ('i', _) => Key::I64,
            (_, 2) => Key::F16,
            (_, 4) => Key::F32,
            _ => Key::F64,
        }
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

impl Array {
    pub fn zeros(dtype: Dtype, shape: &[usize]) -> Self {
        Self { dtype, shape: shape.into(), bytes: vec![0; shape.iter().product::<usize>() * dtype.size] }
    }

    /// Each element's bits.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = u64> + Clone {
        self.bytes
            .chunks_exact(self.dtype.size)
            .map(|bytes| bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte)))
    }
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
        ensure!(dtype.key().size() == dtype.size, "its type, {descriptor}, does not exist");
        let claimed =
            header.shape.iter().try_fold(dtype.size as u64, |bytes, &axis| bytes.checked_mul(axis as u64));
        let present = metadata.len() - data.stream_position()?;
        // Sorting a file over itself would drop whatever follows the array.
        ensure!(
            claimed == Some(present),
            "it is damaged or holds several arrays: its header describes {dtype} of shape {:?}, and {present} bytes of data follow",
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
        let mut bytes = Array::zeros(dtype, &shape).bytes;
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
    permissions: Option<fs::Permissions>,
}

impl Output {
    /// Makes sure that the file can be written, and leaves nothing behind.
    pub fn check(path: &Path) -> Result<Self> {
        let output = Self::resolve(path).and_then(|output| output.draft().map(|_| output));
        output.with_context(|| format!("cannot write {}", path.display()))
    }

    /// A link keeps pointing to the file, and the file keeps its permissions.
    fn resolve(path: &Path) -> Result<Self> {
        let permissions = match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => bail!("it is not a regular file"),
            Ok(existing) if existing.permissions().readonly() => bail!("it is read-only"),
            Ok(existing) => Some(existing.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => bail!(error),
        };
        let name = path
            .file_name()
            .filter(|name| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()));
        let name = name.context("it names a folder")?;
        let folder = fs::canonicalize(std::path::absolute(path)?.with_file_name(""))?;
        match fs::read_link(path) {
            Ok(target) => Self::resolve(&folder.join(target)),
            Err(_) => Ok(Self { path: folder.join(name), permissions }),
        }
    }

    fn draft(&self) -> Result<NamedTempFile> {
        let draft =
            tempfile::Builder::new().make_in(self.path.with_file_name(""), |path| File::create_new(path))?;
        if let Some(permissions) = self.permissions.clone() {
            draft.as_file().set_permissions(permissions)?;
        }
        Ok(draft)
    }

    fn write(&self, array: &Array) -> Result<NamedTempFile> {
        let (Dtype { kind, size }, mut draft) = (array.dtype, self.draft()?);
        let type_descriptor = format!("'{}{kind}{size}'", if size == 1 { '|' } else { '<' }).parse()?;
        Header { type_descriptor, layout: Layout::Standard, shape: array.shape.clone() }.write(&mut draft)?;
        draft.write_all(&array.bytes)?;
        draft.as_file().sync_all()?;
        Ok(draft)
    }
}

/// Writes every file before it renames any, and replaces no file before the new ones are there.
pub fn save(mut files: Vec<(Output, Array)>) -> Result<()> {
    files.sort_by_key(|(output, _)| output.permissions.is_some());
    let failure = |output: &Output| format!("cannot write {}", output.path.display());
    let drafts = files.iter().map(|(output, array)| output.write(array).with_context(|| failure(output)));
    for (draft, (output, _)) in drafts.collect::<Result<Vec<_>>>()?.into_iter().zip(&files) {
        draft.persist(&output.path).with_context(|| failure(output))?;
    }
    Ok(())
}
