// A few words that one thread tells the whole workgroup, in a form that browsers accept as a
// condition around barriers. FXC drops the barriers of a uniform load from what only atomics write, so
// their results are copied here too.

#shared broadcast: 3u

#if ALL_ATOMIC
#if !UNIFORM_ATOMICS
var<workgroup> broadcast_copy: vec3u;
#endif
#endif

// Begins and ends with a barrier.
fn uniform_broadcast() -> vec3u {
#if ALL_ATOMIC
    workgroupBarrier();
    let words = vec3(get_broadcast(0u), get_broadcast(1u), get_broadcast(2u));
#if UNIFORM_ATOMICS
    workgroupBarrier();
    return words;
#else
    // Every thread stores the same words, so each loads them even if the compiler moves the load across its barrier.
    broadcast_copy = words;
    return workgroupUniformLoad(&broadcast_copy);
#endif
#else
    let all = workgroupUniformLoad(&broadcast);
    return vec3(all[0], all[1], all[2]);
#endif
}

fn from_first_thread(words: vec3u, thread: u32) -> vec3u {
    if thread == 0u {
        set_broadcast(0u, words.x);
        set_broadcast(1u, words.y);
        set_broadcast(2u, words.z);
    }
    return uniform_broadcast();
}
