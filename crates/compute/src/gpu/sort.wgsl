// Half a pass of the radix sort: counting digits, or moving keys. The kernel only sets these four.

var<private> len: u32;
var<private> shift: u32;
var<private> tile: u32;
var<private> moves: bool;

const MASK_WORDS = WORKGROUP / 32u;

// For each digit, a bit for each invocation that holds it.
var<workgroup> holders: array<atomic<u32>, WORKGROUP * MASK_WORDS>;

// How many invocations before `end` hold `digit`.
fn count_holders(digit: u32, end: u32) -> u32 {
    var count = 0u;
    for (var word = 0u; 32u * word < end; word++) {
        let bits = atomicLoad(&holders[digit * MASK_WORDS + word]);
        count += countOneBits(extractBits(bits, 0u, min(end - 32u * word, 32u)));
    }
    return count;
}

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
) {
    kernel();
    for (var word = 0u; word < MASK_WORDS; word++) {
        atomicStore(&holders[word * WORKGROUP + invocation], 0u);
    }
    workgroupBarrier();
    let exists = id.x < len;
    let key = keys[min(id.x, len - 1u)];
    let digit = (key >> shift) % WORKGROUP;
    if exists {
        atomicOr(&holders[digit * MASK_WORDS + invocation / 32u], 1u << (invocation % 32u));
    }
    workgroupBarrier();
    if !moves {
        counts[invocation * groups.x + group.x] = count_holders(invocation, WORKGROUP);
    } else if exists {
        let entry = digit * groups.x + group.x;
        let before_tile = select(totals[entry / tile], 0u, entry < tile);
        let place = before_tile + counts[entry] + count_holders(digit, invocation);
        next_keys[place] = key;
        // In the first pass, each key is still in its first slot.
        var origin = id.x;
        if shift != 0u {
            origin = order[id.x];
        }
        next_order[place] = origin;
    }
}
