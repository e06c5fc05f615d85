// Runs the job that `tests/plans/metal/machine.rs` writes to its input, and prints the buffers.
//
// A number has four bytes, and a list starts with its length. A job is a list of buffers, each a
// list of bytes, and then a list of dispatches. Each of those has the path of its compiled kernel,
// its threadgroups, and a list of bindings: a buffer's number, an offset and a size.

#include "dispatch.h"

#include <dlfcn.h>
#include <iostream>
#include <stdexcept>
#include <string>
#include <unistd.h>
#include <vector>

using cpu::uint;

namespace {

// A kernel that has gone wrong may never end.
constexpr uint MOST_SECONDS = 300;

uint read_number() {
  uint number;
  std::cin.read(reinterpret_cast<char *>(&number), sizeof number);
  return number;
}

std::string read_bytes() {
  std::string bytes(read_number(), 0);
  std::cin.read(bytes.data(), bytes.size());
  return bytes;
}

void run_dispatch(const std::string &path, std::vector<std::string> &buffers) {
  void *library = dlopen(path.c_str(), RTLD_NOW);
  auto *kernel = static_cast<const cpu::Kernel *>(library ? dlsym(library, "entry") : nullptr);
  if (!kernel) throw std::runtime_error(dlerror());
  uint threadgroups = read_number();
  std::vector<char *> starts;
  std::vector<uint> sizes;
  for (uint left = read_number(); left > 0; left--) {
    std::string &buffer = buffers.at(read_number());
    uint offset = read_number(), size = read_number();
    if (size_t(offset) + size > buffer.size()) throw std::runtime_error("a binding is too long");
    starts.push_back(buffer.data() + offset);
    sizes.push_back(size);
  }
  cpu::dispatch(*kernel, threadgroups, starts.data(), sizes.data());
}

} // namespace

int main() {
  alarm(MOST_SECONDS);
  std::string subject = "the job";
  try {
    std::cin.exceptions(std::ios::failbit);
    std::vector<std::string> buffers(read_number());
    for (std::string &buffer : buffers) buffer = read_bytes();
    for (uint left = read_number(); left > 0; left--) run_dispatch(subject = read_bytes(), buffers);
    for (const std::string &buffer : buffers) std::cout << buffer;
  } catch (const std::exception &error) {
    std::cerr << subject << ": " << error.what() << '\n';
    return 1;
  }
}
