//! Sorts a slice, in a program that has no device of its own.

fn main() -> Result<(), wgsort::Error> {
    let mut numbers: Vec<f32> = (0..1_000_000).map(|_| fastrand::f32() - 0.5).collect();
    let mut expected = numbers.clone();
    expected.sort_by(f32::total_cmp);

    wgsort::Gpu::new()?.sort(&mut numbers)?;

    assert!(numbers == expected, "the GPU and the CPU disagree");
    println!("Sorted {} numbers, from {} to {}", numbers.len(), numbers[0], numbers[numbers.len() - 1]);
    Ok(())
}
