// Scans one tile of `values` in place and notes its total. The kernel only sets the sizes.

var<private> len: u32;
var<private> run: u32;

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) invocation: u32,
    @builtin(workgroup_id) tile: vec3<u32>,
) {
    kernel();
    let first = id.x * run;
    let end = min(first + run, len);
    var sum = 0u;
    for (var index = first; index < end; index++) {
        sum += values[index];
    }
    let sums = workgroup_scan(invocation, sum);
    var before = sums.x;
    for (var index = first; index < end; index++) {
        let value = values[index];
        values[index] = before;
        before += value;
    }
    if invocation == 0u {
        totals[tile.x] = sums.y;
    }
}
