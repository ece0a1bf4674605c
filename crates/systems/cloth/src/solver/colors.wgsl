// Runs the kernel for each stencil of a small family, color after color, in a single workgroup. `colors` holds the
// first place and the end of each.

var<private> place: u32;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) invocation: u32) {
    for (var entry = 0u; entry < arrayLength(&colors); entry += 2u) {
        let end = colors[entry + 1u];
        for (place = colors[entry] + invocation; place < end; place += WORKGROUP) {
            kernel();
        }
        storageBarrier();
    }
}
