// Clears the four words of each state, to which a later dispatch adds.

#array first_state?, second_state?, third_state?
#writes first_state, second_state, third_state

@compute @workgroup_size(THREADS)
fn main() {
    for (var word = 0u; word < 4u; word++) {
#if first_state
        write_first_state(word, 0u);
#endif
#if second_state
        write_second_state(word, 0u);
#endif
#if third_state
        write_third_state(word, 0u);
#endif
    }
}
