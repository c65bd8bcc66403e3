#include "assembly/reader/directives.h"

#include <algorithm>

#include "assembly/reader/words.h"

namespace usm::gas {
namespace directives {

using enum Directive::Kind;
using Test = Directive::Test;

constexpr Directive when(Test test) { return {.kind = If, .test = test}; }
constexpr Directive unless(Test test) { return {.kind = If, .test = test, .isNegated = true}; }

constexpr assembly::DirectiveRow rows[] = {
    {when(Test::Nonzero), ".if .ifne"},
    {unless(Test::Nonzero), ".ifeq"},
    {when(Test::Negative), ".iflt"},
    {unless(Test::Negative), ".ifge"},
    {when(Test::Positive), ".ifgt"},
    {unless(Test::Positive), ".ifle"},
    {when(Test::Defined), ".ifdef"},
    {unless(Test::Defined), ".ifndef .ifnotdef"},
    {when(Test::Blank), ".ifb"},
    {unless(Test::Blank), ".ifnb"},
    {when(Test::SameText), ".ifc"},
    {unless(Test::SameText), ".ifnc"},
    {when(Test::SameString), ".ifeqs"},
    {unless(Test::SameString), ".ifnes"},
    {{ElseIf}, ".elseif"},
    {{Else}, ".else .elsec"},
    {{EndIf}, ".endif .endc"},
    {{Macro}, ".macro"},
    {{EndMacro}, ".endm"},
    {{ExitMacro}, ".exitm"},
    {{PurgeMacro}, ".purgem"},
    {{Repeat}, ".rept .rep"},
    {{RepeatForEach}, ".irp .irep"},
    {{RepeatForCharacters}, ".irpc .irepc"},
    {{EndRepeat}, ".endr"},
    {{Include}, ".include"},
    {{Error}, ".error .err .abort"},
    {{End}, ".end"},
    {{Set}, ".set .equ"},
    {{SetOnce}, ".equiv"},
    {{SetFormula}, ".eqv"},
    {{ForgetAlias}, ".unreq"},
    {{NamedSection}, ".text .data .bss"},
    {{Section}, ".section .sect"},
    {{PushSection}, ".pushsection"},
    {{PopSection}, ".popsection"},
    {{PreviousSection}, ".previous"},
    {{Subsection}, ".subsection"},
    {{Global}, ".globl .global"},
    {{Weak}, ".weak"},
    {{Type}, ".type"},
    {{Size}, ".size"},
    {{Common}, ".comm .lcomm .common .tls_common"},
    {{Ident}, ".ident"},
    {{Integers, 1}, ".byte .dc.b"},
    {{Integers, 2}, ".short .hword .value .2byte .dc .dc.w"},
    {{Integers, 4}, ".long .int .4byte .dc.l"},
    {{Integers, 8}, ".quad .8byte .dc.a"},
    {{Integers, Directive::variableSize}, ".uleb128 .sleb128 .octa"},
    {{Bytes},
     ".ascii .asciz .string .string8 .string16 .string32 .string64 .base64 .zero .skip .space .fill .org "
     ".incbin .float .single .double .float16 .bfloat16 .dc.s .dc.d .dc.x .ds .ds.b .ds.w "
     ".ds.l .ds.d .ds.s .dcb .dcb.b .dcb.w .dcb.l .dcb.d .dcb.s"},
    {{Frame},
     ".cfi_startproc .cfi_sections .cfi_personality .cfi_personality_id .cfi_lsda .cfi_def_cfa "
     ".cfi_def_cfa_register .cfi_def_cfa_offset .cfi_adjust_cfa_offset .cfi_offset .cfi_val_offset "
     ".cfi_rel_offset .cfi_register .cfi_restore .cfi_undefined .cfi_same_value .cfi_remember_state "
     ".cfi_restore_state .cfi_return_column .cfi_signal_frame .cfi_window_save .cfi_negate_ra_state "
     ".cfi_escape .cfi_val_encoded_addr .cfi_label"},
    {{EndFrame}, ".cfi_endproc"},
    {{Inert},
     ".align .balign .balignw .balignl .p2align .p2alignw .p2alignl .even .nop .nops .file .loc "
     ".loc_mark_labels .line .linefile .stabs .stabn .stabd .func .endfunc .local .hidden .internal "
     ".protected .extern .symver .weakref .version .addrsig .addrsig_sym .cg_profile .gnu_attribute "
     ".noaltmacro .warning .print .list .nolist .eject .psize .title .sbttl .reloc"},
    {{Refused}, ".altmacro .mri .struct .offset .bundle_align_mode"},
};

NameMap<Directive> indexRows() {
  NameMap<Directive> index;
  for (const assembly::DirectiveRow& row : rows) {
    for (std::string_view names = row.names; !names.empty();) {
      const std::string_view name = leadingName(names);
      index.emplace(name, row.directive);
      names = trim(names.substr(name.size()));
    }
  }
  return index;
}

}  // namespace directives

const Directive* findDirective(std::string_view name, const assembly::AssemblerInfo& assembler) {
  static const NameMap<Directive> index = directives::indexRows();
  if (!name.starts_with('.')) return nullptr;
  const assembly::Lowered lower(name);
  if (const auto found = index.find(lower); found != index.end()) return &found->second;
  for (const assembly::DirectiveRow& row : assembler.directives) {
    if (assembly::isAmong(lower, row.names)) return &row.directive;
  }
  return nullptr;
}

}  // namespace usm::gas
