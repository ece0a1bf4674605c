// Runs the kernel once for each slot.

var<private> slot: u32;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    slot = id.x;
    kernel();
}
