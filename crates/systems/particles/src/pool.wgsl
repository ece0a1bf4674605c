// The pool's bookkeeping around the traced step. See pool_gpu.rs.

// The slot's index within the page.
var<private> slot: u32;
var<private> invocation: u32;
// The kernel adds the page's first group to this.
var<private> group: u32;
// The number of free slots before this one, in the whole pool.
var<private> rank: u32;
// The number of free slots up to the end of this group.
var<private> free_so_far: u32;

// The indices of the flags in `trouble`.
const OVERFLOWED = 0u;
const LOST_SOME = 1u;

var<workgroup> vacancies: atomic<u32>;

fn rank_vacancies(vacant: u32) {
    // Every invocation has read this before the scan's barriers let any overwrite it.
    let before_group = free[group];
    storageBarrier();
    // Those barriers also put this before every addition to it.
    if invocation == 0u {
        atomicStore(&vacancies, 0u);
    }
    let sums = workgroup_scan(invocation, vacant);
    rank = before_group + sums.x;
    free_so_far = before_group + sums.y;
}

fn note_overflow(births: u32) {
    if group == arrayLength(&free) - 1u && free_so_far < births {
        atomicStore(&trouble[OVERFLOWED], 1u);
    }
}

fn note_loss(lost: u32) {
    if lost != 0u {
        atomicStore(&trouble[LOST_SOME], 1u);
    }
}

fn count_vacancies(vacant: u32) {
    if vacant != 0u {
        atomicAdd(&vacancies, 1u);
    }
    workgroupBarrier();
    if invocation == 0u {
        free[group] = atomicLoad(&vacancies);
    }
}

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
