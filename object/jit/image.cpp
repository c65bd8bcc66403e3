#include "object/jit/image.h"

#include <cxxabi.h>
#include <unistd.h>

#include "object/jit/image_linker.h"
#include "object/jit/thread_exit_handlers.h"
#include "object/jit/thread_local_storage.h"

// libgcc's, for a table that ends with four zero bytes. Its __register_frame would take the record from
// malloc, and crash if it got none.
extern "C" void __register_frame_info(const void* table, void* record);
extern "C" void* __deregister_frame_info(const void* table);

namespace usm {

Image::Image(const ObjectFile& object, const Resolver& resolver) {
  Linker(*this, object, resolver).link();
  if (unwindTable_ != nullptr) __register_frame_info(unwindTable_, unwinderRecord_.data());
}

Image::~Image() {
  finish();
  if (unwindTable_ != nullptr) __deregister_frame_info(unwindTable_);
}

// To libc the image is a shared object whose handle is `this`: see the Itanium C++ ABI, "DSO Object
// Destruction API".
void Image::finish() {
  if (threadExitHandlers_) threadExitHandlers_->finish();
  abi::__cxa_finalize(this);
  // The destructor of a static object may have made a thread_local one.
  if (threadExitHandlers_) threadExitHandlers_->finish();
}

bool Image::atThreadExit(void (*destructor)(void*), void* object) {
  return threadExitHandlers_->add(destructor, object);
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
  const Resolution& definition = definitions_[symbol];
  if (!definition.isThreadLocal) return definition.address;
  return ThreadLocalStorage::addressOf(static_cast<ThreadLocalStorage::Descriptor*>(definition.address));
}

}  // namespace usm
