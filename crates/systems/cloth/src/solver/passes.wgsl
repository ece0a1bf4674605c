// Runs many passes of a small cloth in a single workgroup. The kernel does one stage of one pass, for one invocation's
// share of the contacts or of the vertices. `control` holds the number of stages.

var<private> first: u32;
var<private> stage: u32;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) invocation: u32) {
    first = invocation;
    // The counter is local, since WGSL takes a private variable to be non-uniform and then forbids the barrier.
    for (var number = 0u; number < control[0]; number++) {
        stage = number;
        kernel();
        storageBarrier();
    }
}
