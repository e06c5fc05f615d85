// Takes a top-k down one level of minima: of the members of each row's chosen groups, it chooses the
// first params.top. One workgroup a row, with a thread for each group and the members in registers.
//
// `order` lists the addresses of the groups' minima in their first order, and then likewise those of
// the chosen members. At the top there is no list yet, and every group takes part.

#import digits
#import key_word
#import lines
#import workgroup/broadcast
#import workgroup/scan

#switch has_list
#param top, groups
#array order
#writes order

// The word at which the chosen end, and how many of the members that equal it are among them.
struct Cut {
    word: u32,
    ties: u32,
    is_settled: u32,
}

var<workgroup> counts: array<atomic<u32>, RADIX>;
// First where each group starts in its row. Then a bit for each member before the cut, and from bit
// 16 for each at it.
var<workgroup> groups: array<atomic<u32>, THREADS>;

alias Members = array<u32, ITEMS>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) grid: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    join_warp(index);
    for (var row = workgroup.x; row < line_count(); row += grid.x) {
        let start = group_start(row);
        atomicStore(&groups[thread], start);
        let by_subgroup = subgroups_line_up();
        workgroupBarrier();
        var members = load_members(line_at(row));
        let cut = find_cut(&members, by_subgroup);
        mark(&members, cut.word);
        list(row, line_at(row).start + start, cut.ties, by_subgroup);
    }
}

// A thread with no group starts at the row's end.
fn group_start(row: u32) -> u32 {
    var group = thread;
    if has_list() {
        let listed = read_order(row * params.top + min(thread, params.top - 1u));
        group = select(params.groups, listed - row * params.groups, thread < params.top);
    }
    return min(group * ITEMS, count);
}

// What lies past the end is all ones, and last by position too.
fn load_members(line: Line) -> Members {
    var members: Members;
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let nth = k * THREADS + thread;
        let index = atomicLoad(&groups[nth / ITEMS]) + nth % ITEMS;
        members[k] = select(0xffffffffu, key_word(line.start + min(index, count - 1u)), index < count);
    }
    return members;
}

// Radix select: it counts the top digit, keeps to the one in which the last wanted member falls, and goes on with the next.
fn find_cut(members: ptr<function, Members>, by_subgroup: bool) -> Cut {
    var cut = Cut(0u, params.top, 0u);
    for (var known = 0u; known < 32u && cut.is_settled == 0u; known += RADIX_BITS) {
        let shift = 32u - RADIX_BITS - known;
        #unroll
        for (var nth = 0u; nth < DIGITS_EACH; nth++) {
            if thread * DIGITS_EACH + nth < RADIX {
                atomicStore(&counts[thread * DIGITS_EACH + nth], 0u);
            }
        }
        workgroupBarrier();
        #unroll
        for (var k = 0u; k < ITEMS; k++) {
            let digit = ((*members)[k] ^ cut.word) >> shift;
            if digit < RADIX {
                atomicAdd(&counts[digit], 1u);
            }
        }
        workgroupBarrier();
        choose_digit(cut, shift, by_subgroup);
        let words = uniform_broadcast();
        cut = Cut(words.x, words.y, words.z);
    }
    return cut;
}

// Broadcasts the next cut.
fn choose_digit(cut: Cut, shift: u32, by_subgroup: bool) {
    var sizes: array<u32, DIGITS_EACH>;
    var owned = 0u;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        let digit = thread * DIGITS_EACH + nth;
        sizes[nth] = select(0u, atomicLoad(&counts[digit % RADIX]), digit < RADIX);
        owned += sizes[nth];
    }
    var smaller = workgroup_scan(owned, by_subgroup).before;
    #unroll
    for (var nth = 0u; nth < DIGITS_EACH; nth++) {
        if smaller < cut.ties && cut.ties <= smaller + sizes[nth] {
            let word = cut.word | ((thread * DIGITS_EACH + nth) << shift);
            let is_settled = cut.ties == smaller + sizes[nth];
            set_broadcast(0u, word | select(0u, low_mask(shift), is_settled));
            set_broadcast(1u, cut.ties - smaller);
            set_broadcast(2u, u32(is_settled));
        }
        smaller += sizes[nth];
    }
}

fn mark(members: ptr<function, Members>, cut: u32) {
    atomicStore(&groups[thread], 0u);
    workgroupBarrier();
    #unroll
    for (var k = 0u; k < ITEMS; k++) {
        let nth = k * THREADS + thread;
        if (*members)[k] <= cut {
            atomicOr(&groups[nth / ITEMS], select(1u, 1u << 16u, (*members)[k] == cut) << (nth % ITEMS));
        }
    }
    workgroupBarrier();
}

fn list(row: u32, first_member: u32, ties: u32, by_subgroup: bool) {
    let marks = atomicLoad(&groups[thread]);
    let earlier = workgroup_scan(countOneBits(marks & 0xffffu) + (countOneBits(marks >> 16u) << 16u), by_subgroup).before;
    var taken = earlier & 0xffffu;
    var tied = earlier >> 16u;
    for (var left = (marks | (marks >> 16u)) & 0xffffu; left != 0u; left &= left - 1u) {
        let member = firstTrailingBit(left);
        let is_tied = ((marks >> member) & 1u) == 0u;
        if !is_tied || tied < ties {
            write_order(row * params.top + taken + min(tied, ties), first_member + member);
        }
        taken += u32(!is_tied);
        tied += u32(is_tied);
    }
}
