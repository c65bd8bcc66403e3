#include "object/file_formats.h"

#include "engine/plugin/target.h"
#include "object/elf/elf_writer.h"
#include "object/elf/sections.h"

namespace usm {

ObjectFile newObjectFile(const Module& module, const TargetMachine& machine) {
  switch (machine.system().fileFormat) {
    case FileFormat::Elf: return {module, machine.target().objectFormat(), elf::sectionNaming};
  }
  fail({}, "objects for {} cannot be written", machine.triple());
}

ByteChain writeObjectFile(ObjectFile&& object, const TargetMachine& machine) {
  switch (machine.system().fileFormat) {
    case FileFormat::Elf: return writeElf(std::move(object));
  }
  fail({}, "objects for {} cannot be written", machine.triple());
}

}  // namespace usm
