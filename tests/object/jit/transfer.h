#pragma once

#include <iostream>

#include "object/object_file.h"

// Carries a compiled module from the test to the harness, which has no compiler in it. One description
// serves both directions; both sides are 64-bit and little-endian.
namespace usm::test {

class Transfer {
 public:
  Transfer(std::iostream& stream, bool isReading, Module& module)
      : stream_(stream), isReading_(isReading), module_(module) {}

  // What an ObjectFile is planned from.
  void module() {
    list(module_.symbols, [&](Symbol& symbol) {
      for (std::string_view* name : {&symbol.name, &symbol.section, &symbol.sectionFlags}) {
        std::string copy(*name);
        plainList(copy);
        *name = module_.keep(copy);
      }
      plain(symbol.kind, symbol.linkage, symbol.isDefined, symbol.isThreadLocal, symbol.isReadOnly);
    });
    list(module_.data, [&](Data& data) {
      plain(data.symbol, data.alignment, data.size);
      plainList(data.pieces);
      plainList(data.bytes);
    });
    plainList(module_.functions);
  }

  void object(ObjectFile& file) {
    plainList(file.extents);
    plainList(file.pool);
    // The pool has added sections to those of the module.
    list(file.plan.sections, [&](Section& section) { plain(section.kind); });
    list(file.contents, [&](ObjectFile::Contents& contents) {
      std::string bytes = contents.bytes.str();
      plainList(bytes);
      if (isReading_) contents.bytes.adopt(bytes);
      plainList(contents.fixups);
      plain(contents.alignment);
    });
    plainList(file.tables[ObjectFile::UnwindTable].bytes);
    plainList(file.tables[ObjectFile::UnwindTable].fixups);
  }

 private:
  template <class... Values>
  void plain(Values&... values) {
    (bytes(reinterpret_cast<char*>(&values), sizeof values), ...);
  }
  void bytes(char* start, std::streamsize size) {
    if (isReading_) {
      stream_.read(start, size);
    } else {
      stream_.write(start, size);
    }
  }
  template <class List, class Each>
  void list(List& items, Each each) {
    size_t size = items.size();
    plain(size);
    items.resize(size);
    for (auto& item : items) each(item);
  }
  template <class List>
  void plainList(List& items) {
    list(items, [&](auto& item) { plain(item); });
  }

  std::iostream& stream_;
  const bool isReading_;
  Module& module_;
};

}  // namespace usm::test
