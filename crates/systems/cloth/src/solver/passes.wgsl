// Runs many passes of a small cloth in a single workgroup. The kernel does one stage of one pass, for one invocation's
// share of the contacts or of the vertices. `control` holds the number of stages.

var<private> first: u32;
var<private> stage: u32;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) invocation: u32) {
    first = invocation;
    for (stage = 0u; stage < control[0]; stage++) {
        kernel();
        storageBarrier();
    }
}
