// Which vector instructions x86_64 selects, and the file that has the patterns of each. It declines those for
// which it knows nothing better than what the legaliser makes of others.
#include "isa/x86_64/vector/selection/selection.h"

#include "isa/x86_64/vector/selection/patterns.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

unsigned vectorRegisterBits(const TargetMachine& machine) { return machine.has(feature::Avx) ? 256 : 128; }

bool selectsConversion(const TargetMachine& machine, Opcode opcode, Type result, Type source) {
  const unsigned from = laneBitsOf(source);
  const unsigned to = laneBitsOf(result);
  switch (opcode) {
    case SExt:
    case ZExt:
    case Trunc:
    case FExt:
    case FTrunc: return true;
    case SToF: return from == 32;
    case FToS:
    case FToU: return to == 32;
    case TruncSat: return from == 2 * to && from < 64;
    case TruncUSat: return from == 2 * to && (from == 16 || (from == 32 && machine.has(feature::Sse41)));
    case FromHalf: return machine.has(feature::F16c);
    case ToHalf: return from == 32 && machine.has(feature::F16c);
    default: return false;
  }
}

bool selectsVector(const TargetMachine& machine, Opcode opcode, Type result,
                   std::span<const Operand> operands) {
  if (isAnyOf(opcode, core::Phi, core::Copy, Load, Store, Splat, Build, Shuffle, Bitcast, SignBits))
    return true;
  if (opcode == Extract || opcode == Insert) return operands.back().isImmediate();
  const Type type = operands[opcode == MaskedLoad || opcode == MaskedStore || opcode == Gather ? 1 : 0].type;
  if (!isVector(type)) return false;
  if (isConversion(opcode)) return selectsConversion(machine, opcode, result, type);
  const unsigned width = laneBitsOf(type);
  const bool hasAvx2 = machine.has(feature::Avx2);
  // Without AVX2, the legaliser halves them once for a whole computation.
  const bool isTooWide = bitsOf(type) > 128 && !hasAvx2;
  if (opcode == MaskedLoad || opcode == MaskedStore) return width >= 32 && machine.has(feature::Avx);
  if (hasFloatLanes(type)) {
    if (isComparison(opcode) || isAnyOf(opcode, Neg, FAbs, Min, Max)) return true;
  } else if (isTooWide) {
    return false;
  } else if (isShift(opcode)) {
    if (!isVector(operands[1].type))
      return width > 8 && (opcode != Sar || width < 64 || operands[1].isImmediate());
    return hasAvx2 ? width > 8 && (opcode != Sar || width < 64) : width == 64 ? opcode != Sar : width == 32;
  }
  switch (opcode) {
    case Lt:
    case Gt: return true;
    case Mul: return width > 8;
    case Abs: return width == 32 || (width < 32 && machine.has(feature::Ssse3));
    case MulHigh:
    case UMulHigh: return width == 16 || (width == 32 && (opcode == UMulHigh || machine.has(feature::Sse41)));
    case Popcount: return width == 64 || (width == 8 && machine.has(feature::Ssse3));
    case Fma: return machine.has(feature::Fma);
    case Swizzle: return width == 8 ? machine.has(feature::Ssse3) : width == 32 && machine.has(feature::Avx);
    case ReduceAdd: return hasIntegerLanes(type) && (width > 8 || bitsOf(type) >= 64);
    case ReduceUMin: return type == vectorType(Type::I16, 8) && machine.has(feature::Sse41);
    case Gather: return width >= 32 && hasAvx2;
    default: break;
  }
  const Vec mnemonic = mnemonicFor(opcode, type);
  return mnemonic != noVec &&
         isAvailable(machine, mnemonic, formFor(bitsOf(type), machine.has(feature::Avx)));
}

Operand selectScalarOfVector(const VectorWriter& w, const Node& node) {
  switch (node.opcode) {
    case Extract: return selectExtract(w, node);
    case SignBits: return selectSignBits(w, node);
    case Bitcast: return isFloat(node.result.type) ? node[0] : firstLaneAs(w, node.result.type, node[0]);
    default: return selectReduction(w, node);
  }
}

Operand selectVectorValue(const VectorWriter& w, const Node& node) {
  if (w.constantOf(node.result)) return node.result;
  if (const Operand sums = selectPartialSums(w, node); !sums.isNone()) return sums;
  if (isComparison(node.opcode)) return selectComparison(w, node);
  if (isBitwise(node.opcode)) return selectBitwise(w, node);
  if (isShift(node.opcode)) return selectShift(w, node);
  switch (node.opcode) {
    case Bitcast: return node[0];
    case Shuffle:
      if (const Operand packed = selectPack(w, node); !packed.isNone()) return packed;
      [[fallthrough]];
    case Splat:
    case ZExt:
    case Trunc: return selectPermutation(w, node);
    case Build: return selectBuild(w, node);
    case Insert: return selectInsert(w, node);
    case Swizzle: return selectSwizzle(w, node);
    case Blend: return blend(w, node[0], node[1], node[2]);
    case MulHigh:
    case UMulHigh: return selectUpperProduct(w, node);
    case Fma: return selectFusedProduct(w, node);
    case Mul: return hasFloatLanes(w.type()) ? selectArithmetic(w, node) : selectProduct(w, node);
    default: return isConversion(node.opcode) ? selectConversion(w, node) : selectArithmetic(w, node);
  }
}

}  // namespace

const VectorUnit vectorUnit{vectorRegisterBits, selectsVector};

bool selectVector(X86Selector& selector, const Node& node) {
  if (node.opcode == Store) return selectVectorStore(selector, node);
  if (isMaskedAccess(node.opcode)) {
    selectMaskedAccess(selector, node);
    return true;
  }
  const bool makesVector = isVector(node.result.type);
  if ((!makesVector && !isVector(node[0].type)) ||
      (!isArithmetic(node.opcode) && !isOnLanes(node.opcode) && node.opcode != Load))
    return false;
  const VectorWriter w(selector, makesVector ? node.result.type : node[0].type);
  if (node.opcode == Load) {
    selectVectorLoad(w, node);
  } else {
    w.define(node.result, makesVector ? selectVectorValue(w, node) : selectScalarOfVector(w, node));
  }
  return true;
}

}  // namespace usm::x86_64
