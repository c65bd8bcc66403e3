#include "object/jit/cxx_library.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <span>

#include "engine/support/error.h"
#include "object/jit/memory_pages.h"

namespace usm {
namespace {

constexpr const char* cxxLibraryName = "libstdc++.so.6";

// The gABI's "Dynamic Section", of a library that is loaded.
class DynamicSection {
 public:
  explicit DynamicSection(const link_map& library) : library_(library) {}

  uintptr_t valueOf(Elf64_Sxword tag) const {
    for (const Elf64_Dyn* entry = library_.l_ld; entry->d_tag != DT_NULL; entry++) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
    return 0;
  }

  // glibc relocates these entries, but not where the section is read-only.
  template <class Record>
  const Record* tableAt(Elf64_Sxword tag) const {
    const uintptr_t value = valueOf(tag);
    return reinterpret_cast<const Record*>(value < library_.l_addr ? library_.l_addr + value : value);
  }

 private:
  const link_map& library_;
};

// The page stays writable: it may share that with variables.
void makeWritable(const void* place) {
  const uintptr_t page = reinterpret_cast<uintptr_t>(place) & ~(MemoryPages::pageSize() - 1);
  if (mprotect(reinterpret_cast<void*>(page), MemoryPages::pageSize(), PROT_READ | PROT_WRITE) != 0)
    fail({}, "cannot give the program's 'operator new' to the C++ library: {}", std::strerror(errno));
}

}  // namespace

void* findInCxxLibrary(const std::string& name) {
  void* const library = dlopen(cxxLibraryName, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (library == nullptr) return nullptr;
  void* const address = dlsym(library, name.c_str());
  dlclose(library);
  return address;
}

bool isCxxLibraryShared() { return dlsym(RTLD_DEFAULT, "_Znwm") != nullptr; }

bool isAllocationOperator(std::string_view name) {
  constexpr std::string_view prefixes[] = {"_Znw", "_Zna", "_Zdl", "_Zda"};
  return std::ranges::count(prefixes, name.substr(0, prefixes->size())) != 0;
}

// Each relocation that names a function has put its address in a slot.
OperatorReplacement::OperatorReplacement(const std::function<void*(std::string_view)>& find) {
  void* const handle = dlopen(cxxLibraryName, RTLD_NOW | RTLD_NOLOAD);
  if (handle == nullptr) return;
  link_map* library = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library));
  dlclose(handle);
  const DynamicSection dynamic(*library);
  const auto* const symbols = dynamic.tableAt<Elf64_Sym>(DT_SYMTAB);
  const auto* const names = dynamic.tableAt<char>(DT_STRTAB);
  std::vector<void*> replacements;
  for (const auto& [table, size] : {std::pair(DT_RELA, DT_RELASZ), {DT_JMPREL, DT_PLTRELSZ}}) {
    const std::span relocations(dynamic.tableAt<Elf64_Rela>(table),
                                dynamic.valueOf(size) / sizeof(Elf64_Rela));
    for (const Elf64_Rela& it : relocations) {
      const std::string_view name = names + symbols[ELF64_R_SYM(it.r_info)].st_name;
      void* const replacement = isAllocationOperator(name) ? find(name) : nullptr;
      if (replacement == nullptr) continue;
      auto** const place = reinterpret_cast<void**>(library->l_addr + it.r_offset);
      makeWritable(static_cast<void*>(place));
      slots_.push_back({place, *place});
      replacements.push_back(replacement);
    }
  }
  // Only now, when nothing more can fail.
  for (size_t i = 0; i < slots_.size(); i++) *slots_[i].place = replacements[i];
}

OperatorReplacement::~OperatorReplacement() {
  for (const auto& [place, original] : slots_) *place = original;
}

}  // namespace usm
