// Runs the kernel for each slot, and lets it scan its workgroup. See trigger_gpu.rs.

var<private> slot: u32;
var<private> invocation: u32;
var<private> group: u32;
// The events before this slot in its workgroup, and all in it.
var<private> sums: vec2<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_id) workgroup: vec3<u32>,
) {
    slot = id.x;
    invocation = local;
    group = workgroup.x;
    kernel();
}
