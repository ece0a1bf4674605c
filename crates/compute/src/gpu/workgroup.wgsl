// What every skeleton may call.

// Each invocation writes its entry before any is read, so it needs no zeroing.
var<workgroup> running_sums: array<u32, WORKGROUP>;

// The sum of `value` over the invocations before this one, and over all of them (Hillis and Steele).
// Every invocation of the workgroup must call it.
fn workgroup_scan(invocation: u32, value: u32) -> vec2<u32> {
    var sum = value;
    running_sums[invocation] = sum;
    for (var reach = 1u; reach < WORKGROUP; reach *= 2u) {
        workgroupBarrier();
        if invocation >= reach {
            sum += running_sums[invocation - reach];
        }
        workgroupBarrier();
        running_sums[invocation] = sum;
    }
    workgroupBarrier();
    let total = running_sums[WORKGROUP - 1u];
    workgroupBarrier();
    return vec2(sum - value, total);
}
