// The names that the text has for the numbers of DWARF 5, section 7, and for LLVM's flags.
#include "formats/llvm/text/metadata_parser.h"

namespace usm::llvm {

uint64_t debugConstantNamed(std::string_view name) {
  using F = DebugFields;
  // clang-format off
  static const boost::unordered_flat_map<std::string_view, uint32_t> constants = {
    {"DW_TAG_array_type", 0x01}, {"DW_TAG_class_type", 0x02}, {"DW_TAG_enumeration_type", 0x04},
    {"DW_TAG_imported_declaration", 0x08}, {"DW_TAG_member", 0x0D}, {"DW_TAG_pointer_type", 0x0F},
    {"DW_TAG_reference_type", 0x10}, {"DW_TAG_structure_type", 0x13}, {"DW_TAG_typedef", 0x16},
    {"DW_TAG_union_type", 0x17}, {"DW_TAG_inheritance", 0x1C}, {"DW_TAG_ptr_to_member_type", 0x1F},
    {"DW_TAG_base_type", 0x24}, {"DW_TAG_const_type", 0x26}, {"DW_TAG_friend", 0x2A},
    {"DW_TAG_template_value_parameter", 0x30}, {"DW_TAG_variant_part", 0x33}, {"DW_TAG_variable", 0x34},
    {"DW_TAG_volatile_type", 0x35}, {"DW_TAG_restrict_type", 0x37}, {"DW_TAG_imported_module", 0x3A},
    {"DW_TAG_unspecified_type", 0x3B}, {"DW_TAG_rvalue_reference_type", 0x42},
    {"DW_TAG_template_alias", 0x43}, {"DW_TAG_atomic_type", 0x47},
    {"DW_TAG_GNU_template_template_param", 0x4106}, {"DW_TAG_GNU_template_parameter_pack", 0x4107},
    {"DW_ATE_address", 0x01}, {"DW_ATE_boolean", 0x02}, {"DW_ATE_complex_float", 0x03},
    {"DW_ATE_float", 0x04}, {"DW_ATE_signed", 0x05}, {"DW_ATE_signed_char", 0x06}, {"DW_ATE_unsigned", 0x07},
    {"DW_ATE_unsigned_char", 0x08}, {"DW_ATE_imaginary_float", 0x09}, {"DW_ATE_packed_decimal", 0x0A},
    {"DW_ATE_numeric_string", 0x0B}, {"DW_ATE_edited", 0x0C}, {"DW_ATE_signed_fixed", 0x0D},
    {"DW_ATE_unsigned_fixed", 0x0E}, {"DW_ATE_decimal_float", 0x0F}, {"DW_ATE_UTF", 0x10},
    {"DW_ATE_UCS", 0x11}, {"DW_ATE_ASCII", 0x12},
    {"DW_LANG_C89", 0x01}, {"DW_LANG_C", 0x02}, {"DW_LANG_Ada83", 0x03}, {"DW_LANG_C_plus_plus", 0x04},
    {"DW_LANG_Cobol74", 0x05}, {"DW_LANG_Cobol85", 0x06}, {"DW_LANG_Fortran77", 0x07},
    {"DW_LANG_Fortran90", 0x08}, {"DW_LANG_Pascal83", 0x09}, {"DW_LANG_Modula2", 0x0A},
    {"DW_LANG_Java", 0x0B}, {"DW_LANG_C99", 0x0C}, {"DW_LANG_Ada95", 0x0D}, {"DW_LANG_Fortran95", 0x0E},
    {"DW_LANG_PLI", 0x0F}, {"DW_LANG_ObjC", 0x10}, {"DW_LANG_ObjC_plus_plus", 0x11}, {"DW_LANG_UPC", 0x12},
    {"DW_LANG_D", 0x13}, {"DW_LANG_Python", 0x14}, {"DW_LANG_OpenCL", 0x15}, {"DW_LANG_Go", 0x16},
    {"DW_LANG_Modula3", 0x17}, {"DW_LANG_Haskell", 0x18}, {"DW_LANG_C_plus_plus_03", 0x19},
    {"DW_LANG_C_plus_plus_11", 0x1A}, {"DW_LANG_OCaml", 0x1B}, {"DW_LANG_Rust", 0x1C}, {"DW_LANG_C11", 0x1D},
    {"DW_LANG_Swift", 0x1E}, {"DW_LANG_Julia", 0x1F}, {"DW_LANG_Dylan", 0x20},
    {"DW_LANG_C_plus_plus_14", 0x21}, {"DW_LANG_Fortran03", 0x22}, {"DW_LANG_Fortran08", 0x23},
    {"DW_LANG_RenderScript", 0x24}, {"DW_LANG_BLISS", 0x25}, {"DW_LANG_Kotlin", 0x26}, {"DW_LANG_Zig", 0x27},
    {"DW_LANG_Crystal", 0x28}, {"DW_LANG_C_plus_plus_17", 0x2A}, {"DW_LANG_C_plus_plus_20", 0x2B},
    {"DW_LANG_C17", 0x2C}, {"DW_LANG_Fortran18", 0x2D}, {"DW_LANG_Ada2005", 0x2E}, {"DW_LANG_Ada2012", 0x2F},
    {"DW_LANG_HIP", 0x30}, {"DW_LANG_Assembly", 0x31}, {"DW_LANG_C_sharp", 0x32}, {"DW_LANG_Mojo", 0x33},
    {"DW_LANG_GLSL", 0x34}, {"DW_LANG_GLSL_ES", 0x35}, {"DW_LANG_HLSL", 0x36}, {"DW_LANG_OpenCL_CPP", 0x37},
    {"DW_LANG_CPP_for_OpenCL", 0x38}, {"DW_LANG_SYCL", 0x39}, {"DW_LANG_Ruby", 0x40}, {"DW_LANG_Move", 0x41},
    {"DW_LANG_Hylo", 0x42},
    {"DW_CC_normal", 0x01}, {"DW_CC_program", 0x02}, {"DW_CC_nocall", 0x03},
    {"DW_CC_pass_by_reference", 0x04}, {"DW_CC_pass_by_value", 0x05}, {"DW_CC_LLVM_vectorcall", 0xC0},
    {"DW_CC_LLVM_Win64", 0xC1}, {"DW_CC_LLVM_X86_64SysV", 0xC2}, {"DW_CC_LLVM_AAPCS", 0xC3},
    {"DW_CC_LLVM_AAPCS_VFP", 0xC4}, {"DW_CC_LLVM_IntelOclBicc", 0xC5}, {"DW_CC_LLVM_SpirFunction", 0xC6},
    {"DW_CC_LLVM_OpenCLKernel", 0xC7}, {"DW_CC_LLVM_Swift", 0xC8}, {"DW_CC_LLVM_PreserveMost", 0xC9},
    {"DW_CC_LLVM_PreserveAll", 0xCA}, {"DW_CC_LLVM_X86RegCall", 0xCB}, {"DW_CC_LLVM_M68kRTD", 0xCC},
    {"DW_CC_LLVM_PreserveNone", 0xCD}, {"DW_CC_LLVM_RISCVVectorCall", 0xCE}, {"DW_CC_LLVM_SwiftTail", 0xCF},
    {"DIFlagPrivate", F::Private}, {"DIFlagProtected", F::Protected}, {"DIFlagPublic", F::Public},
    {"DIFlagFwdDecl", F::FwdDecl}, {"DIFlagVirtual", F::Virtual}, {"DIFlagArtificial", F::Artificial},
    {"DIFlagExplicit", F::Explicit}, {"DIFlagPrototyped", F::Prototyped},
    {"DIFlagObjectPointer", F::ObjectPointer}, {"DIFlagVector", F::Vector},
    {"DIFlagStaticMember", F::StaticMember}, {"DIFlagLValueReference", F::LValueReference},
    {"DIFlagRValueReference", F::RValueReference}, {"DIFlagExportSymbols", F::ExportSymbols},
    {"DIFlagBitField", F::BitField}, {"DIFlagNoReturn", F::NoReturn},
    {"DIFlagTypePassByValue", F::TypePassByValue}, {"DIFlagTypePassByReference", F::TypePassByReference},
    {"DIFlagEnumClass", F::EnumClass}, {"DIFlagIndirectVirtualBase", F::FwdDecl | F::Virtual},
    {"DISPFlagVirtual", F::IsVirtual}, {"DISPFlagPureVirtual", F::IsPureVirtual},
    {"DISPFlagLocalToUnit", F::LocalToUnit}, {"DISPFlagDefinition", F::Definition},
    {"DISPFlagMainSubprogram", F::MainSubprogram}, {"DISPFlagDeleted", F::Deleted},
    {"FullDebug", F::fullDebug}, {"true", 1},
  };
  // clang-format on
  const auto found = constants.find(name);
  // Only a missing tag may be 0.
  return found != constants.end() ? found->second : name.starts_with("DW_TAG_") ? UINT16_MAX : 0;
}

}  // namespace usm::llvm
