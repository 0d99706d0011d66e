// Counts the digits in each block of keys.
//#include passes/common/radix.wgsl

var<workgroup> tally: array<atomic<u32>, DIGITS>;

@compute @workgroup_size(DIGITS)
fn cs_tally(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
    atomicStore(&tally[lane], 0u);
    workgroupBarrier();
    for (var first = block_start(block.x); first < block_start(block.x + 1u); first += DIGITS) {
        atomicAdd(&tally[digit_of(unsorted[first + lane])], 1u);
    }
    workgroupBarrier();
    tallies[block.x * DIGITS + lane] = atomicLoad(&tally[lane]);
}
