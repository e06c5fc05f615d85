// Turns a count into the arguments of an indirect dispatch.

#param capacity, per_workgroup
#param widest // the most workgroups along one dimension
#array count_in, args
#array given // the count, for the status
#writes args, given

@compute @workgroup_size(THREADS)
fn main() {
    write_given(0u, read_count_in(0u));
    let count = min(read_count_in(0u), params.capacity);
    let workgroups = count / params.per_workgroup + u32(count % params.per_workgroup > 0u);
    let rows = (max(workgroups, 1u) - 1u) / params.widest + 1u;
    write_args(0u, workgroups / rows + u32(workgroups % rows > 0u));
    write_args(1u, rows);
    write_args(2u, 1u);
}
