#include "object/file_formats.h"

#include "object/elf/elf_writer.h"
#include "object/elf/sections.h"

namespace usm {

const SectionNaming& sectionNamingOf(const TargetMachine& machine) {
  switch (machine.system().fileFormat) {
    case FileFormat::Elf: return elf::sectionNaming;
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
