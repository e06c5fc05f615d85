//! The methods on tensors.

use burn::backend::Dispatch;
use burn::tensor::kind::Ordered;
use burn::tensor::{AsIndex, DType, Int, IntDType, Tensor};

use crate::devices::{engine_of, is_capturing};
use crate::job::{Job, Order, key_of};
use crate::operation::Argsort;

/// burn's sorts and medians, on the GPU, for float and integer tensors.
///
/// Each method is burn's own with `gpu_` before its name, and gives the same values, shapes and dtypes. Floats are
/// ordered as by [`f32::total_cmp`]. Equal items keep their order, in a descending sort too. A negative `dim` counts
/// from the end.
///
/// # Panics
///
/// If the device is not from [`init`](crate::init) or its like, if `dim` is out of range, if the tensor is quantized or too
/// large for one binding of the device, if the indices' dtype cannot hold them, or within [`capture`](burn::tensor::capture).
pub trait GpuSort<const D: usize>: Sized {
    /// Sorts each line along `dim`, the least first.
    fn gpu_sort(self, dim: impl AsIndex) -> Self;

    /// Sorts each line along `dim`, the greatest first.
    fn gpu_sort_descending(self, dim: impl AsIndex) -> Self;

    /// Both [`gpu_sort`](Self::gpu_sort) and [`gpu_argsort`](Self::gpu_argsort), by one sort.
    fn gpu_sort_with_indices(self, dim: impl AsIndex) -> (Self, Tensor<D, Int>);

    /// As [`gpu_sort_with_indices`](Self::gpu_sort_with_indices), the greatest first.
    fn gpu_sort_descending_with_indices(self, dim: impl AsIndex) -> (Self, Tensor<D, Int>);

    /// The position along `dim` that each sorted item comes from.
    ///
    /// As in burn, the indices of an integer tensor have its dtype, and those of a float tensor the device's integer dtype.
    fn gpu_argsort(self, dim: impl AsIndex) -> Tensor<D, Int>;

    /// As [`gpu_argsort`](Self::gpu_argsort), the greatest first.
    fn gpu_argsort_descending(self, dim: impl AsIndex) -> Tensor<D, Int>;

    /// The middle item of each line along `dim`, and of two the lower. That dimension stays, with a size of 1.
    ///
    /// # Panics
    ///
    /// Also if the size of `dim` is 0.
    fn gpu_median(self, dim: impl AsIndex) -> Self;

    /// As [`gpu_median`](Self::gpu_median), with the position of each.
    fn gpu_median_with_indices(self, dim: impl AsIndex) -> (Self, Tensor<D, Int>);
}

impl<const D: usize, K: Ordered> GpuSort<D> for Tensor<D, K> {
    fn gpu_sort(self, dim: impl AsIndex) -> Self {
        Sorted::new(self, dim, Order::Ascending).values()
    }

    fn gpu_sort_descending(self, dim: impl AsIndex) -> Self {
        Sorted::new(self, dim, Order::Descending).values()
    }

    fn gpu_sort_with_indices(self, dim: impl AsIndex) -> (Self, Tensor<D, Int>) {
        Sorted::new(self, dim, Order::Ascending).both()
    }

    fn gpu_sort_descending_with_indices(self, dim: impl AsIndex) -> (Self, Tensor<D, Int>) {
        Sorted::new(self, dim, Order::Descending).both()
    }

    fn gpu_argsort(self, dim: impl AsIndex) -> Tensor<D, Int> {
        Sorted::new(self, dim, Order::Ascending).indices()
    }

    fn gpu_argsort_descending(self, dim: impl AsIndex) -> Tensor<D, Int> {
        Sorted::new(self, dim, Order::Descending).indices()
    }

    fn gpu_median(self, dim: impl AsIndex) -> Self {
        Sorted::new(self, dim, Order::Median).values()
    }

    fn gpu_median_with_indices(self, dim: impl AsIndex) -> (Self, Tensor<D, Int>) {
        Sorted::new(self, dim, Order::Median).both()
    }
}

/// A tensor, and the positions of its sorted items as `i32`.
struct Sorted<const D: usize, K: Ordered> {
    tensor: Tensor<D, K>,
    dim: usize,
    positions: Tensor<D, Int>,
}

impl<const D: usize, K: Ordered> Sorted<D, K> {
    /// Checks here all that it can, because fusion runs the operation later and on another thread.
    fn new(tensor: Tensor<D, K>, dim: impl AsIndex, order: Order) -> Self {
        let (device, dtype, mut shape) = (tensor.device(), tensor.dtype(), tensor.dims());
        let dim = dim.try_dim_index(D).unwrap_or_else(|error| panic!("wgsort-burn cannot sort: {error}"));
        assert!(order != Order::Median || shape[dim] > 0, "dimension {dim} is empty, so it has no median");
        let engine = engine_of(&device);
        // A replay would leave out our submit, and go on with old indices.
        assert!(!is_capturing(&device), "wgsort-burn cannot sort in a captured graph: sort outside it");
        let most_items = engine.most_items(key_of(dtype));

        let positions = if shape.contains(&0) {
            shape[dim] = order.kept_of(shape[dim]);
            Tensor::empty(shape, (&device, DType::I32))
        } else {
            let job = Job::new(&shape, dtype, dim, order, most_items);
            let argsort = if dtype.is_float() { Dispatch::wgsort_floats } else { Dispatch::wgsort_ints };
            Tensor::from_dispatch(argsort(tensor.clone().into_dispatch(), job, engine))
        };
        Self { tensor, dim, positions }
    }

    /// A gather has the gradient that a sort needs.
    fn values(self) -> Tensor<D, K> {
        self.tensor.gather(self.dim, self.positions)
    }

    fn indices(&self) -> Tensor<D, Int> {
        let (own, length) = (self.tensor.dtype(), self.tensor.dims()[self.dim]);
        let dtype =
            if own.is_float() { self.tensor.device().settings().int_dtype } else { IntDType::from(own) };
        let stored = DType::from(dtype);
        let bits = 8 * stored.size() - usize::from(stored.is_int());
        assert!(
            length as u128 <= 1 << bits,
            "indices of {dtype:?} cannot count {length} items: use a wider dtype"
        );
        self.positions.clone().cast(dtype)
    }

    fn both(self) -> (Tensor<D, K>, Tensor<D, Int>) {
        let indices = self.indices();
        (self.values(), indices)
    }
}
