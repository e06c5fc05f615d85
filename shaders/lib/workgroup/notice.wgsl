// A few words that one thread tells the whole workgroup, in a form that browsers accept as a
// condition around barriers. FXC drops the barriers of a uniform load from what only atomics write, so
// their results are copied here too.

#shared notice: 3u

#if ALL_ATOMIC
#if !UNIFORM_ATOMICS
var<workgroup> notice_copy: vec3u;
#endif
#endif

// Begins and ends with a barrier.
fn uniform_notice() -> vec3u {
#if ALL_ATOMIC
    workgroupBarrier();
    let words = vec3(get_notice(0u), get_notice(1u), get_notice(2u));
#if UNIFORM_ATOMICS
    workgroupBarrier();
    return words;
#else
    // Every thread stores the same words, so each loads them even if the compiler moves the load across its barrier.
    notice_copy = words;
    return workgroupUniformLoad(&notice_copy);
#endif
#else
    let all = workgroupUniformLoad(&notice);
    return vec3(all[0], all[1], all[2]);
#endif
}
