// One step of a radix sort, which orders keys by one byte. Each workgroup has a block of keys, and a lane for each digit.
//#include passes/common/sorted.wgsl

const DIGITS = 256u;

struct SortStep {
    /// Keys in all, and in a block. Both are multiples of DIGITS.
    count: u32,
    block: u32,
    shift: u32,
    spare: u32,
}

@group(0) @binding(0) var<uniform> sort_step: SortStep;
@group(0) @binding(1) var<storage> unsorted: array<Sorted>;
/// How often each digit occurs, block by block.
@group(0) @binding(2) var<storage, read_write> tallies: array<u32>;

fn digit_of(item: Sorted) -> u32 {
    return (item.key >> sort_step.shift) % DIGITS;
}

fn block_start(block: u32) -> u32 {
    return min(block * sort_step.block, sort_step.count);
}
