#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/ir/function_options.h"
#include "engine/ir/isa.h"

namespace usm {

struct Dialect;
struct Intrinsics;
class SourceMap;

struct Parameter {
  Type type = Type::None;  // an aggregate travels by value; its register holds an address
  Passing passing = Passing::Plain;
  friend bool operator==(const Parameter&, const Parameter&) = default;
};

struct Signature {
  std::vector<Parameter> results;
  std::vector<Parameter> parameters;
  bool isVariadic = false;
  uint8_t convention = 0;  // as CallSite::convention
};

// A weak symbol that is not defined has the address 0 if nothing else defines it.
// An available definition is only for the optimiser to look at: another object has the one that is linked.
enum class Linkage : uint8_t { Local, Exported, Common, Weak, Available };
enum class Visibility : uint8_t { Default, Hidden, Protected };

enum class Inlining : uint8_t { Default, Never, Hinted, Always };

// How code finds thread-local data, from the most general way to the fastest. Initial-exec is not for a
// library that is loaded by dlopen, and local-exec is only for an executable's own data.
enum class ThreadModel : uint8_t { GeneralDynamic, InitialExec, LocalExec };

// What code may do to memory that its caller can reach.
enum class MemoryUse : uint8_t { None, Reads, Any };

using ComdatId = Id<struct ComdatTag>;

// A group of definitions that is kept or dropped whole.
struct Comdat {
  std::string_view name;
  bool isDeduplicated = true;  // of the groups that have this name, the linker keeps only the first
};

struct Symbol {
  enum class Kind : uint8_t { Unknown, Function, Data };

  std::string_view name;
  Kind kind = Kind::Unknown;  // a Function has a signature, even if it is only declared
  Linkage linkage = Linkage::Exported;
  Visibility visibility = Visibility::Default;
  bool isDefined = false;
  bool isOdr = false;  // weak, but every definition means the same, by C++'s one-definition rule
  // Weak, and every object that uses it has a definition of its own. Or local, and not even read if unused.
  bool isDroppable = false;
  bool isThreadLocal = false;
  bool isReadOnly = false;
  ThreadModel threadModel = ThreadModel::GeneralDynamic;
  bool isDirect = false;         // code may name its address, without the GOT
  bool isIndirect = false;       // an ifunc: see Alias
  bool isRetained = false;       // the linker keeps it although nothing refers to it
  bool mustNotBeCalled = false;  // a call that is left when code is generated is an error
  bool neverUnwinds = false;     // no exception leaves the function
  bool returnsTwice = false;     // set by intern for the setjmp family, or by markAsReturningTwice
  Location location;
  ComdatId comdat;                // of a function or datum. An alias goes with its target
  std::string_view section;       // empty for the usual one
  std::string_view sectionFlags;  // as the GNU assembler spells them; may be empty
  Signature signature;
  uint32_t alignment = 0;  // of a function that asks for more than the usual
  Inlining inlining = Inlining::Default;
  FunctionOptions options;
  bool isKept = false;  // a local one that must stay although the module may not use it
  bool neverAllocates = false;
  SymbolId personality;   // that the unwinder calls for this function, even if it has no landing pad
  SymbolId olderVersion;  // the function that this one replaces, in the closures that hold this one
  SymbolId parent;        // of a nested function, until its dialect has made it an ordinary one

  // What a pass over the whole module has found out. Text does not keep it.
  MemoryUse memoryUse = MemoryUse::Any;  // of a function
  bool isOnlyAccessedByName = false;     // of data: no register and no other object ever holds its address
  uint32_t dataIndex = UINT32_MAX;       // of data that cannot be replaced: into Module::data

  // Whether a definition with another meaning may take the place of this one.
  bool mayBeReplaced() const {
    return options.isNaked || (!isExact() && !isOdr && linkage != Linkage::Available);
  }
  // Whether the linker is sure to use this very definition. Another of the same meaning may be optimised
  // differently, and then have effects that this one has lost.
  // What a naked function does cannot be seen in its instructions either.
  bool isExact() const {
    return !options.isNaked && (linkage == Linkage::Local || (linkage == Linkage::Exported && !comdat));
  }
  // Whether the definition may be left out if the module does not use it.
  bool mayBeDropped() const {
    if (linkage == Linkage::Available) return true;
    // C's start-up code calls `main`, and --run does so even if it is local.
    return (linkage == Linkage::Local || isDroppable) && !isKept && !isRetained && section.empty() &&
           name != "main";
  }
  // Whether another object, or whoever loads this one, may use it.
  bool isVisibleOutside() const { return linkage != Linkage::Local || !mayBeDropped(); }
  // Whether code may assume that the linker resolves the name within this object.
  bool bindsLocally() const { return isDefined && linkage == Linkage::Local; }
  // Whether only the members of its comdat may refer to it, since the linker may drop it and leave no other.
  bool isPrivateToComdat() const { return comdat && linkage == Linkage::Local; }
  // Whether it is sure to lie in the same executable or library as the code, which then needs no GOT for it.
  bool isNear() const {
    const bool mayBeNull = !isDefined && linkage == Linkage::Weak;
    return !isIndirect && (isDirect || bindsLocally() || (visibility == Visibility::Hidden && !mayBeNull));
  }
};

// The names that C compilers treat as returning twice, with any leading underscores.
bool isSetjmpFamily(std::string_view name);

// The contents of a global variable.
struct Data {
  struct Piece {
    enum class Kind : uint8_t { Bytes, Zeros, Address };  // an address in 4 bytes counts from those bytes
    Kind kind;
    uint64_t size;
    SymbolId symbol;  // Address
    int64_t offset;   // Address: from the symbol. Bytes: into `bytes`
  };

  SymbolId symbol;
  uint32_t alignment = 1;
  uint64_t size = 0;
  std::vector<Piece> pieces;
  std::string bytes;

  void appendBytes(std::string_view more);
  void appendInteger(int64_t value, unsigned byteCount);  // little-endian, at most 8 bytes
  void appendZeros(uint64_t count);
  void appendAddress(SymbolId target, int64_t offset, unsigned byteCount = 8);
  bool isAllZeros() const;
  bool hasAddresses() const;
};

// A defined symbol that is another name for a place in a function or datum of the module. If the symbol is
// indirect, the target is its resolver: a function that the loader calls to learn the symbol's address.
struct Alias {
  SymbolId symbol;
  SymbolId target;  // never an alias
  int64_t offset = 0;
};

// A function whose body has been found but not read.
struct FunctionDefinition {
  SymbolId symbol;
  uint32_t sourceOffset = 0;  // where its reader resumes
};

// Text for the assembler, which goes before all of the module's code.
struct ModuleAssembly {
  std::string_view text;  // whole lines, but for the last newline
  Location location;
};

// A processor that some functions say that they are for.
struct NamedCpu {
  std::string_view text;  // as for --cpu
  Location location;
  uint64_t features = 0;  // a FeatureSet, once the target is known
};

// Everything but function bodies. A reader fills it before any body is read; from then on only the
// type table changes, but in a pass over the whole module, so threads share it freely.
class Module {
 public:
  // `text` must outlive the module and be followed by sourcePadding zero bytes, which readers may read.
  static constexpr size_t sourcePadding = 64;
  static constexpr size_t sourceLimit = size_t{1} << 31;

  Module(std::string_view text, const Isa& initialIsa, const std::vector<const OpcodeRow*>& opcodeRows);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  // Ids follow the order of first mention. The name must outlive the module: see keep.
  SymbolId intern(std::string_view name, Location location);
  SymbolId find(std::string_view name) const;
  void markAsReturningTwice(Symbol& symbol) { symbol.returnsTwice = namesSetjmpFamily_ = true; }
  bool namesSetjmpFamily() const { return namesSetjmpFamily_; }
  // Stores text that does not stand in the source, such as a name with its escapes undone.
  std::string_view keep(std::string text) { return keptText_.emplace_back(std::move(text)); }
  // Gives the value for FunctionOptions::cpu. The text must outlive the module.
  uint16_t internCpu(std::string_view text, Location location);
  // The name must outlive the module. Ids follow the order of first mention, on which no output may depend.
  ComdatId internComdat(const Comdat& comdat, Location location);
  const NamedCpu& cpuOf(const FunctionOptions& options) const { return cpus[options.cpu - 1U]; }

  std::string_view source;
  std::string_view sourceName;
  std::vector<const Dialect*> dialects;       // those that are yet to be lowered, in that order
  const Isa* isa;                             // of the bodies as they are written
  const Isa* const portableIsa;               // which is what `isa` starts as
  const std::vector<const OpcodeRow*>& rows;  // by opcode
  std::string_view targetName;                // if the portable code was made for one target alone
  Location targetLocation;                    // where the input says so
  const Intrinsics* intrinsics = nullptr;     // of that target, if the code may name any
  bool avoidsMemcpy = false;                  // the program may have no C library
  bool namesCLibrary = false;       // a function that it only declares is the C library's, if named so
  bool mayHaveWideIntegers = true;  // of more than 64 bits, which selection then has to look for
  bool mayHaveVectors = true;
  bool mayBeOptimized = true;  // if not, a reader may leave out what only an optimiser uses
  // It has functions that are only right once they are inlined: see the phase `always-inline`.
  bool needsInlining = false;
  // Each function, or each datum, that names no section gets one of its own.
  bool hasFunctionSections = false;
  bool hasDataSections = false;
  // A call that the input wants a warning about is an error, so that the caller can get one elsewhere.
  bool forbidsWarnedCalls = false;
  // It is for an executable that is not position-independent, so no loader writes addresses into constants.
  bool hasFixedAddresses = false;
  bool avoidsPlt = false;  // if the target can
  bool callsThroughGot(SymbolId callee) const {
    return avoidsPlt && !symbols[callee].isNear() && !symbols[callee].isIndirect;
  }
  SourceMap* sourceMap = nullptr;  // if debug information is wanted
  mutable TypeTable types;
  IdVector<SymbolId, Symbol> symbols;
  std::vector<Data> data;
  std::vector<Alias> aliases;
  IdVector<ComdatId, Comdat> comdats;
  std::vector<FunctionDefinition> functions;
  std::vector<NamedCpu> cpus;
  std::vector<ModuleAssembly> assembly;
  bool marksOrigins = false;  // printed assembly says where in the input each piece of such text stands

 private:
  struct SymbolIndex;
  std::unique_ptr<SymbolIndex> symbolIndex_;
  std::deque<std::string> keptText_;
  bool namesSetjmpFamily_ = false;
};

}  // namespace usm
