// Moves each key to its place, keeping equal digits in order. It needs no subgroups, and no workgroup waits on another.
//#include passes/common/radix.wgsl

const WORDS = DIGITS / 32u;

@group(0) @binding(3) var<storage, read_write> sorted: array<Sorted>;

var<workgroup> totals: array<u32, DIGITS>;
/// Where this block's next key with each digit goes.
var<workgroup> places: array<u32, DIGITS>;
/// For each digit, a bit for each lane whose key has it.
var<workgroup> holders: array<atomic<u32>, WORDS * DIGITS>;

@compute @workgroup_size(DIGITS)
fn cs_move(@builtin(workgroup_id) block: vec3u, @builtin(num_workgroups) blocks: vec3u, @builtin(local_invocation_index) lane: u32) {
    var total = 0u;
    var earlier = 0u;
    for (var other = 0u; other < blocks.x; other++) {
        let tally = tallies[other * DIGITS + lane];
        total += tally;
        earlier += select(0u, tally, other < block.x);
    }
    totals[lane] = total;
    for (var word = 0u; word < WORDS; word++) {
        atomicStore(&holders[word * DIGITS + lane], 0u);
    }
    workgroupBarrier();
    for (var smaller = 0u; smaller < lane; smaller++) {
        earlier += totals[smaller];
    }
    places[lane] = earlier;

    let own_word = lane / 32u;
    let own_bit = 1u << (lane % 32u);
    for (var first = block_start(block.x); first < block_start(block.x + 1u); first += DIGITS) {
        let item = unsorted[first + lane];
        let digit = digit_of(item);
        atomicOr(&holders[own_word * DIGITS + digit], own_bit);
        workgroupBarrier();
        var place = places[digit] + countOneBits(atomicLoad(&holders[own_word * DIGITS + digit]) & (own_bit - 1u));
        for (var word = 0u; word < own_word; word++) {
            place += countOneBits(atomicLoad(&holders[word * DIGITS + digit]));
        }
        sorted[place] = item;
        workgroupBarrier();
        for (var word = 0u; word < WORDS; word++) {
            places[lane] += countOneBits(atomicExchange(&holders[word * DIGITS + lane], 0u));
        }
        workgroupBarrier();
    }
}
