// Loads loader_test.cpp's module into this process and prints what it does. That test builds this file for
// each target, with USM_TARGET set to its name; it is one translation unit to keep the build short.
#include <dlfcn.h>
#include <sys/mman.h>

#include <cstdio>
#include <fstream>
#include <string>
#include <thread>

// qemu has no instruction cache that could go stale, so the flush and what is made executable are
// watched instead.
namespace {
const char* flushStart = nullptr;
std::string flushedBytes;
void flushAndRecord(char* start, char* end) {
  __builtin___clear_cache(start, end);
  flushStart = start;
  flushedBytes.assign(start, end);
}

std::string_view executable;
int protectAndRecord(void* start, size_t size, int protection) {
  if ((protection & PROT_EXEC) != 0) executable = {static_cast<char*>(start), size};
  return mprotect(start, size, protection);
}
}  // namespace
#define __builtin___clear_cache flushAndRecord
#define mprotect protectAndRecord

#include "engine/ir/module.cpp"
#include "engine/support/error.cpp"
#include "object/byte_chain.cpp"
#include "object/elf/sections.cpp"
#include "object/jit/cxx_library.cpp"
#include "object/jit/host_symbols.cpp"
#include "object/jit/image.cpp"
#include "object/jit/image_linker.cpp"
#include "object/jit/memory_pages.cpp"
#include "object/jit/thread_exit_handlers.cpp"
#include "object/jit/thread_local_storage.cpp"
#include "object/object_file.cpp"
#include "object/section_plan.cpp"
#include "tests/object/jit/transfer.h"
#include USM_RELOCATIONS_FILE

extern "C" {
thread_local long libraryCount = 30;
}

namespace {

long farDatum = 21;
long farWeigh(long a, long b, long c, long d, long e, long f, long g, long h, double x) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + static_cast<long>(x);
}

bool areFarApart(const void* a, const void* b) {
  return std::abs(reinterpret_cast<intptr_t>(a) - reinterpret_cast<intptr_t>(b)) > intptr_t{1} << 32;
}

// Whether the flush covered all that is executable, and nothing there has changed since.
bool isAllCodeFlushed() {
  return !executable.empty() && executable.data() == flushStart && executable == flushedBytes;
}

void exercise(const usm::ObjectFile& object) {
  usm::Image image(object, [](std::string_view name) -> usm::Resolution {
    if (name == "farDatum") return {&farDatum};
    return {name == "farWeigh" ? reinterpret_cast<void*>(farWeigh) : nullptr};
  });
  const auto addressOf = [&](std::string_view name) {
    usm::SymbolId id(0);
    while (object.module.symbols[id].name != name) id.index++;
    return image.addressOf(id);
  };
  const auto show = [&](const char* name) {
    std::printf("%s: %ld\n", name, reinterpret_cast<long (*)()>(addressOf(name))());
  };

  const void* code = addressOf("far");
  std::printf("far from us and from libc: %d %d\n", areFarApart(code, &farDatum),
              areFarApart(code, dlsym(RTLD_DEFAULT, "puts")));
  std::printf("flushed: %d\n", isAllCodeFlushed());
  image.start(0, nullptr);
  for (const char* name : {"libc", "far", "pointers", "pages", "pooled", "count", "count"}) show(name);
  std::thread([&] { show("count"); }).join();
  show("count");
}

}  // namespace

int main(int, char** arguments) {
  std::fstream file(arguments[1], std::ios::in | std::ios::binary);
  const usm::Isa isa;
  const std::vector<const usm::OpcodeRow*> rows;
  usm::Module module("", isa, rows);
  usm::test::Transfer transfer(file, true, module);
  transfer.module();
  usm::ObjectFile object(module, usm::USM_TARGET::objectFormat(), usm::elf::sectionNaming);
  transfer.object(object);

  // What is mapped next, and is too large for the gaps, lies beyond this.
  if (mmap(nullptr, size_t{5} << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) ==
      MAP_FAILED)
    return 1;
  exercise(object);
  std::puts("unloaded");
}
