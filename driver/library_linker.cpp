#include "driver/library_linker.h"

#include <algorithm>

#include "engine/support/characters.h"
#include "formats/usm/reader.h"

namespace usm {
namespace {

// The library's text is not the module's, so all that comes from it is placed at the top of the file.
class LibraryLinker {
 public:
  LibraryLinker(std::string_view text, Registry& registry, Module& module)
      : module_(module),
        library_(module.keep(std::string(text).append(Module::sourcePadding, '\0')).substr(0, text.size()),
                 *module.portableIsa, module.rows),
        reader_(text::indexModule(library_, registry)) {
    copies_.assign(library_.symbols.size());
  }

  void run(std::vector<Function>& bodies) {
    for (SymbolId id(0); id.index < library_.symbols.size(); id.index++) {
      if (library_.symbols[id].isDefined && module_.find(library_.symbols[id].name)) copyOf(id);
    }
    while (!wanted_.empty()) {
      const SymbolId id = wanted_.back();
      wanted_.pop_back();
      library_.symbols[id].kind == Symbol::Kind::Data ? addData(id) : addFunction(id, bodies.emplace_back());
    }
  }

 private:
  SymbolId copyOf(SymbolId id) {
    if (copies_[id]) return copies_[id];
    const Symbol& original = library_.symbols[id];
    copies_[id] = module_.intern(original.name, topOfFile_);
    Symbol& copy = module_.symbols[copies_[id]];
    // A program may export its own malloc, as in C.
    if (original.linkage != Linkage::Weak && (original.isDefined ? copy.isDefined : copy.bindsLocally()))
      fail(copy.location, "the name '{}' is taken by the dialect's run-time support", copy.name);
    if (original.isDefined && !copy.isDefined) wanted_.push_back(id);
    if (!copy.isDefined && (original.isDefined || copy.location.offset == Location::unknown ||
                            copy.kind == Symbol::Kind::Unknown)) {
      copy = original;
      copy.location = topOfFile_;
    }
    return copies_[id];
  }

  void addData(SymbolId id) {
    Data data = *std::ranges::find(library_.data, id, &Data::symbol);
    data.symbol = copies_[id];
    for (Data::Piece& piece : data.pieces) {
      if (piece.kind == Data::Piece::Kind::Address) piece.symbol = copyOf(piece.symbol);
    }
    module_.data.push_back(std::move(data));
  }

  void addFunction(SymbolId id, Function& function) {
    reader_->read(*std::ranges::find(library_.functions, id, &FunctionDefinition::symbol), function,
                  workspace_);
    function.moveTo(module_, copies_[id]);
    module_.functions.push_back({copies_[id]});
    for (InstructionId at(0); at.index < function.instructionCount(); at.index++) {
      function[at].location = topOfFile_;
      for (Operand& use : function.uses(at)) {
        if (use.isSymbol()) use.id = copyOf(use.symbol()).index;
      }
    }
  }

  Module& module_;
  const Location topOfFile_{static_cast<uint32_t>(afterByteOrderMark(module_.source))};
  Module library_;
  const std::unique_ptr<BodyReader> reader_;
  Workspace workspace_;
  IdVector<SymbolId, SymbolId> copies_;
  std::vector<SymbolId> wanted_;
};

}  // namespace

void linkLibrary(std::string_view library, Registry& registry, Module& module,
                 std::vector<Function>& bodies) {
  LibraryLinker(library, registry, module).run(bodies);
}

}  // namespace usm
