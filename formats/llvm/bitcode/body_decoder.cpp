#include "formats/llvm/bitcode/body_decoder.h"

#include "engine/pipeline/workspace.h"
#include "formats/llvm/bitcode/body_walk.h"
#include "formats/llvm/bitcode/common_instructions.h"
#include "formats/llvm/translate/versions.h"

namespace usm::llvm::bitcode {
namespace {

// Steps that any body may take, however small it is: enough for a few of the longest vectors.
constexpr uint64_t bodyAllowance = uint64_t{1} << 15;

}  // namespace

BodyDecoder::BodyDecoder(const ModuleIndex& index, const FunctionDefinition& definition, Function& function,
                         Workspace& workspace)
    : index_(index),
      global_(definition.sourceOffset),
      body_(index.outline->globals[global_].body),
      types_(index.context.types),
      function_(function),
      tables_(workspace.scratch<Tables>()),
      record_(tables_.record),
      cursor_(index.stream, body_),
      out_(index.context, definition.symbol, *this, function, workspace),
      locals_(out_.locals()),
      budget_(bodyAllowance, body_.size()),
      firstParameter_(index.constants.end()) {
  tables_.branches.clear();
  const auto numbers = index.blocksInData.find(definition.symbol.index);
  if (numbers != index.blocksInData.end()) blockNumbers_ = numbers->second;
  if (index.debugMetadata != nullptr) describer_.emplace(*index.debugMetadata, out_, function, workspace);
}

std::string BodyDecoder::spell(LocalId id, Location /*location*/) const {
  return id.index < blockCount_ ? fmt::format("block{}", id.index + 1)
                                : fmt::format("value{}", id.index - blockCount_ + 1);
}

void BodyDecoder::run() {
  readHead();
  for (uint32_t block = 0; block < blockCount_; block++) {
    // It lies before the first instruction, so that it has no line.
    out_.beginBlock(LocalId(block), {}, locationAt(cursor_.position() - bitsPerLocation));
    if (describer_) {
      described_.anchor = out_.anchor();
      readBlock<true>();
      readDebugEntries();
    } else {
      readBlock<false>();
    }
  }
  readTail();
  out_.finish();
  if (describer_) describer_->finish();
}

void BodyDecoder::readHead() {
  const Location start = locationAt(body_.start);
  if (!cursor_.nextRecord(record_) || record_.code<FunctionCode>() != FunctionCode::BlockCount)
    failMalformed(start, "a body does not say how many blocks it has");
  blockCount_ = record_.takeSmall();
  if (blockCount_ == 0 || blockCount_ > body_.size() / bitsPerLocation)
    failMalformed(start, "a body cannot have that many blocks");
  for (uint32_t i = 0; i < blockCount_; i++) locals_.add();
  parameterCount_ =
      static_cast<uint32_t>(index_.types.function(index_.functionTypes[global_], start).parameters.size());
  for (uint32_t i = 0; i < parameterCount_; i++) locals_.define(out_.nextParameter());
  resultBias_ = parameterBias_ = firstParameter_ - blockCount_;
  firstResult_ = next_ = firstParameter_ + parameterCount_;
  tables_.constants.reset(next_);
}

// Most records are short, and have a way of their own that keeps their operands out of memory.
template <bool isDescribed>
void BodyDecoder::readBlock() {
  using enum FunctionCode;
  constexpr auto kindOf = Cursor::Opening::kindOf<FunctionCode>;
  for (;;) {
    if constexpr (isDescribed) {
      readDebugEntries();
      described_.anchor = out_.anchor();
      described_.nextValue = next_;
    }
    const Cursor::Opening opening = cursor_.open();
    location_ = locationAt(cursor_.position());
    instructionCount_++;
    switch (opening.kind) {
      case kindOf(Load, 4): {
        const auto [address, type, alignment, isVolatile] = cursor_.readShort<4>(opening);
        define(load(numberAt(address), type, alignment, isVolatile));
        break;
      }
      case kindOf(Store, 4): {
        const auto [address, value, alignment, isVolatile] = cursor_.readShort<4>(opening);
        store(numberAt(address), earlier(numberAt(value)), alignment, isVolatile);
        break;
      }
      case kindOf(Alloca, 4): {
        const auto [type, countType, count, bits] = cursor_.readShort<4>(opening);
        define(allocate(type, countType, count, bits));
        break;
      }
      case kindOf(Binary, 3): {
        const auto [left, right, code] = cursor_.readShort<3>(opening);
        define(binary(earlier(numberAt(left)), numberAt(right), code, 0));
        break;
      }
      case kindOf(Cast, 3): {
        const auto [value, type, code] = cursor_.readShort<3>(opening);
        define(cast(earlier(numberAt(value)), type, code, 0));
        break;
      }
      case kindOf(Compare, 3): {
        const auto [left, right, code] = cursor_.readShort<3>(opening);
        define(compare(earlier(numberAt(left)), numberAt(right), code, 0));
        break;
      }
      case kindOf(Branch, 1): begin("br"); return out_.branch(successor(cursor_.readShort<1>(opening)[0]));
      case kindOf(Branch, 3): {
        const auto [taken, otherwise, condition] = cursor_.readShort<3>(opening);
        return branch(taken, otherwise, numberAt(condition));
      }
      default:
        if (readAnyEntry()) return;
    }
  }
}

// True if it ends the block.
bool BodyDecoder::readAnyEntry() {
  const Cursor::Entry entry = cursor_.next(record_);
  if (entry == Cursor::Entry::End) failMalformed(locationAt(body_.end - 1), "a block has no terminator");
  if (entry == Cursor::Entry::Record) {
    location_ = record_.location();
    return readInstruction();
  }
  instructionCount_--;
  readInnerBlock(cursor_.inner());
  return false;
}

[[gnu::always_inline]] inline bool BodyDecoder::readInstruction() {
  using enum FunctionCode;
  const auto refuseInstruction = [&](std::string_view name) {
    fail(location_, "'{}' is not supported", name);
  };
  switch (const auto code = record_.code<FunctionCode>()) {
    case Call: readCall(); break;
    case FunctionCode::ElementAddress: define(readElementAddress()); break;
    case Phi: readPhi(); break;
    case Load: define(readLoad()); break;
    case Store: readStore(); break;
    case Alloca: define(readAlloca()); break;
    case Binary: define(readBinary()); break;
    case Cast: define(readCast()); break;
    case Compare: define(readComparison()); break;
    case Select: define(readSelect()); break;
    case Branch: readBranch(); return true;
    case Return: readReturn(); return true;
    case Switch: readSwitch(); return true;
    case Negate: define(readNegation()); break;
    case ExtractValue: define(readExtractValue()); break;
    case InsertValue: define(readInsertValue()); break;
    case ExtractElement: define(readExtractElement()); break;
    case InsertElement: define(readInsertElement()); break;
    case Shuffle: define(readShuffle()); break;
    case AtomicLoad: define(readAtomicLoad()); break;
    case AtomicStore: readAtomicStore(); break;
    case Fence: readFence(); break;
    case CompareExchange: define(readCompareExchange()); break;
    case AtomicUpdate: define(readAtomicUpdate()); break;
    case VariadicArgument: define(readVariadicArgument()); break;
    case Freeze:
      begin("freeze");
      define(out_.freeze(takeTypedValue()));
      finishRecord();
      break;
    case IndirectBranch: readIndirectBranch(); return true;
    case Unreachable:
      begin("unreachable");
      out_.unreachable();
      return true;
    case Invoke: readInvoke(); return true;
    case LandingPad: define(readLandingPad()); break;
    case Resume: readResume(); return true;
    case CallBranch: readCallBranch(); return true;
    case CleanupReturn: refuseInstruction("cleanupret"); break;
    case CatchReturn: refuseInstruction("catchret"); break;
    case CatchPad: refuseInstruction("catchpad"); break;
    case CleanupPad: refuseInstruction("cleanuppad"); break;
    case CatchSwitch: refuseInstruction("catchswitch"); break;
    default:
      if (roleOf(code) != RecordRole::Note)
        index_.stream.failUnknown(location_, "the instruction", record_.code<uint32_t>());
      hasBundle_ |= code == OperandBundle;
      instructionCount_--;
  }
  return false;
}

void BodyDecoder::readTail() {
  for (Cursor::Entry entry; (entry = cursor_.next(record_)) != Cursor::Entry::End;) {
    if (entry == Cursor::Entry::Block) {
      readInnerBlock(cursor_.inner());
    } else if (roleOf(record_.code<FunctionCode>()) != RecordRole::Note) {
      failMalformed(record_.location(), "an instruction follows the last block");
    }
  }
}

void BodyDecoder::readInnerBlock(const Block& block) {
  const Location location = locationAt(block.start);
  switch (block.code) {
    case BlockCode::Constants:
      if (instructionCount_ != 0) failMalformed(location, "constants follow an instruction");
      tables_.constants.read(index_.stream, block, index_.types, record_);
      resultBias_ += tables_.constants.end() - next_;
      firstResult_ = next_ = tables_.constants.end();
      return;
    case BlockCode::Metadata:
      if (std::exchange(metadataBlock_, block)) failMalformed(location, "a body has two blocks of metadata");
      return;
    case BlockCode::Attachments: return readAttachments(block);
    case BlockCode::ValueNames:
    case BlockCode::UseLists: return;
    default: index_.stream.failUnknown(location, "the block", static_cast<uint32_t>(block.code));
  }
}

// The function's own come first. Of those on instructions, only the weights of branches matter.
void BodyDecoder::readAttachments(const Block& block) {
  for (Cursor cursor(index_.stream, block); cursor.nextRecord(record_);) {
    if (record_.code<MetadataCode>() != MetadataCode::Attachment)
      index_.stream.failUnknown(record_.location(), "the metadata", record_.code<uint32_t>());
    if (record_.left() % 2 == 0) {
      while (!record_.atEnd()) {
        const std::span<const uint64_t> pair = record_.take(2);
        index_.admitAttachment(pair[0], function_.symbol().location);
        if (describer_ && pair[0] == index_.debugKind)
          describer_->setSubprogram(index_.metadataNumberings[global_].idOf(pair[1]));
      }
      continue;
    }
    if (tables_.branches.empty()) return;
    for (const uint64_t instruction = record_.take(); !record_.atEnd();) {
      const std::span<const uint64_t> pair = record_.take(2);
      if (pair[0] != index_.profileKind) continue;
      applyBranchWeights(instruction, pair[1]);
      break;
    }
  }
}

// They are only hints, so any other shape than LLVM's own is passed over. It overwrites the record.
void BodyDecoder::applyBranchWeights(uint64_t instruction, uint64_t node) {
  const auto branch =
      std::ranges::lower_bound(tables_.branches, instruction, {}, &ConditionalBranch::instruction);
  if (branch == tables_.branches.end() || branch->instruction != instruction || !branch->jump) return;
  const InstructionId jump = std::exchange(branch->jump, {});
  const MetadataTable& table = metadata();
  if (!table.readNode(node, record_, budget_) || record_.atEnd() ||
      table.string(record_.take() - 1) != "branch_weights")
    return;
  if ((record_.left() == 3 && table.string(record_.take() - 1) != "expected") || record_.left() != 2) return;
  std::array<uint32_t, 2> weights{};
  auto* weight = weights.begin();
  for (const uint64_t operand : {record_.take(), record_.take()}) {
    const std::optional<int64_t> number = table.readNode(operand - 1, record_, budget_)
                                              ? index_.integerIn(record_, &tables_.constants)
                                              : std::nullopt;
    if (!number) return;
    *weight++ = static_cast<uint32_t>(*number);
  }
  if (const std::optional<bool> isLikely = hintFor(weights[0], weights[1])) function_.hint(jump, *isLikely);
}

const MetadataTable& BodyDecoder::metadata() {
  if (!metadata_)
    metadata_ = std::make_unique<MetadataTable>(index_.stream, metadataBlock_, &index_.metadata);
  return *metadata_;
}

// For a result that is yet to come.
void BodyDecoder::reserveLocal(uint32_t number) {
  if (number - firstResult_ > body_.size() / bitsPerLocation)
    failMalformed(location_, "a value is not defined");
  while (locals_.count() <= number - resultBias_) locals_.add();
}

const IrType* BodyDecoder::typeOfConstant(uint32_t number) const {
  const ConstantTable::Entry& entry = constantAt(number);
  return entry.code == ConstantCode::Global ? &types_.pointer : index_.types.at(entry.type, location_);
}

Value BodyDecoder::valueOtherwise(uint32_t number, const IrType* type) {
  if (number - firstParameter_ < parameterCount_)
    return locals_.use(LocalId(number - parameterBias_), type, location_);
  if (number >= next_) {
    reserveLocal(number);
    return locals_.use(LocalId(number - resultBias_), type, location_);
  }
  if (!type->isScalar()) out_.checkValueType(type);
  constants_.setUser(location_);
  return constants_.readValue(number, type);
}

void ModuleIndex::read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const
    try {
  BodyDecoder(*this, definition, function, workspace).run();
} catch (const CompileError& error) {
  failNamingProducer(error, stream.producer);
}

}  // namespace usm::llvm::bitcode
