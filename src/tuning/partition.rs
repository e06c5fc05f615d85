//! The numbers of `plan/partition.rs`.

use super::{RADIX_BITS, Shape, Tuning};

impl Tuning {
    /// Buckets must seldom exceed a chunk. One array is better swept.
    pub fn partition_wins(&self, length: u32, lines: u32) -> bool {
        let bits = self.bucket_bits(length);
        lines >= self.pick("partition_lines", 2)
            && length <= self.pick("partition_up_to", (self.bucket_finish(length).tile() / 3) << bits)
            && self.per_bucket(bits).threads >= 1 << bits
    }

    /// Small buckets fill the chunks well, and few are found sooner.
    pub fn bucket_bits(&self, length: u32) -> u32 {
        length.div_ceil(self.pick("bucket", 512)).next_power_of_two().ilog2().clamp(1, RADIX_BITS)
    }

    /// With 16 samples a bucket, fewer than one in a thousand is twice the mean.
    pub fn sample(&self, bucket_bits: u32) -> Shape {
        self.counting_shape(self.pick("samples", 16) << bucket_bits, 8)
    }

    pub fn partition(&self) -> Shape {
        self.fitting_scatter(self.pick("threads", 256), self.pick("items", 12), 1 << RADIX_BITS)
    }

    pub fn per_bucket(&self, bucket_bits: u32) -> Shape {
        self.shape(1 << bucket_bits, 1)
    }

    pub fn bucket_finish(&self, length: u32) -> Shape {
        let tile = if length >> self.bucket_bits(length) <= 640 { 2048 } else { 4096 };
        self.counting_shape(self.pick("finish_tile", tile), self.pick("finish_items", 16))
    }
}
