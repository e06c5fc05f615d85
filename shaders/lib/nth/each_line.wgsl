// The entry point of a kernel that gives each line a thread. It notes the lines that are too short.

#import lines
#import nth/place
#if SEGMENTS
#import segments/faults
#import segments/offsets
#endif

#array survey? // the length of each of three queues, and then whether any line is too short
#atomic survey
#writes survey
#expects take_line

#export const TOO_SHORT = 3u;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
#if SEGMENTS
    if offsets_fell() {
        return;
    }
#endif
    for (var number = id.x; number < line_count(); number += grid.x * THREADS) {
        let line = line_at(number);
        let place = place_in(line.length);
        if place < line.length {
            take_line(number, line, place);
#if survey
        } else {
            write_survey(TOO_SHORT, 1u);
#endif
        }
    }
}
