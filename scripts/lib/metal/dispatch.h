#pragma once

#include "threads.h"

namespace cpu {

// Runs the threadgroups one by one. Throws if a kernel's threads part ways where they must meet.
void dispatch(const Kernel &kernel, uint threadgroups, char *const *buffers, const uint *sizes);

} // namespace cpu
