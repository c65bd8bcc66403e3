#include "engine/object/image.h"

#include <cxxabi.h>
#include <unistd.h>

#include <cstdio>

#include "engine/object/image_linker.h"
#include "engine/object/thread_local_storage.h"

namespace usm {

Image::Image(const ObjectFile& object, const Externals& externals) {
  Linker(*this, object, externals).link();
}

// To libc the image is a shared object whose handle is `this`: see the Itanium C++ ABI, "DSO Object
// Destruction API".
Image::~Image() {
  abi::__cxa_finalize(this);
  std::fflush(nullptr);
}

void Image::start(int argumentCount, char** arguments) {
  if (std::exchange(hasStarted_, true)) return;
  // Registered first, so that they run after the program's own handlers.
  auto runDestructors = [](void* image) {
    const auto& destructors = static_cast<Image*>(image)->destructors_;
    for (auto destructor = destructors.rbegin(); destructor != destructors.rend(); ++destructor) {
      (*destructor)();
    }
  };
  if (!destructors_.empty() && abi::__cxa_atexit(runDestructors, this, this) != 0) throw std::bad_alloc();
  for (const auto constructor : constructors_) constructor(argumentCount, arguments, environ);
}

void* Image::addressOf(SymbolId symbol) const {
  const Definition& definition = definitions_[symbol];
  if (!definition.isThreadLocal) return definition.address;
  return ThreadLocalStorage::addressOf(reinterpret_cast<ThreadLocalStorage::Descriptor*>(definition.address));
}

}  // namespace usm
