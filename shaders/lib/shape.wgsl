// What every kernel has, with no import.

#const THREADS, ITEMS // the threads of a workgroup, and the items that each holds
#flag SPECIALIZE // build for speed: unroll loops, and make switches constants
#flag ALL_ATOMIC // the compiler may move plain accesses to workgroup memory across a barrier
#flag INTERLOCKED // it turns each atomic load or store into a read-modify-write
#flag UNIFORM_ATOMICS // an atomic's value may guard a barrier. Browsers want `workgroupUniformLoad`, where older ones take no atomic
#param zero // always 0, which the compiler cannot know
