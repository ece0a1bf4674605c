// Runs a neighbor kernel once for each slot, and adds up its tallies over the workgroup.

var<private> slot: u32;
// The kernel adds the page's first group to this.
var<private> group: u32;
var<private> tally: vec4<u32>;

var<workgroup> sums: array<atomic<u32>, 4>;

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
    @builtin(workgroup_id) workgroup: vec3<u32>,
) {
    slot = id.x;
    group = workgroup.x;
    kernel();
    atomicAdd(&sums[0], tally.x);
    atomicAdd(&sums[1], tally.y);
    atomicAdd(&sums[2], tally.z);
    atomicAdd(&sums[3], tally.w);
    workgroupBarrier();
    if invocation < 4u {
        tallies[4u * group + invocation] = atomicLoad(&sums[invocation]);
    }
}
