// The lines that a dispatch takes: those that `nth_of_tiny_lines.wgsl` has put in one queue, or else all.

#import lines
#import nth/place
#if SEGMENTS
#import segments/offsets
#endif

#array queues?
#uniform queued?: vec4u // the length of each
#param queue, queue_room

fn queued_count() -> u32 {
#if queues
    return queued[params.queue];
#else
    return line_count();
#endif
}

fn queued_line(nth: u32) -> u32 {
#if queues
    return read_queues(params.queue * params.queue_room + nth);
#else
    return nth;
#endif
}
