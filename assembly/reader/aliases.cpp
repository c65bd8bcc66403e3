#include "assembly/reader/aliases.h"

#include <algorithm>

namespace usm::gas {
namespace {

std::string upperCase(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = isLetter(c) ? static_cast<char>(c & ~0x20) : c;
  return upper;
}

}  // namespace

void RegisterAliases::request(std::string_view name, std::string_view value) {
  if (const auto found = aliases_.find(value); found != aliases_.end()) value = found->second.value;
  if (value.empty()) fail({}, "'.req' needs a register");
  const bool isLikeRegister = listing_.syntax->findRegister(lowerCase(name)) != noMachineRegister;
  if (isLikeRegister && (name == lowerCase(name) || name == upperCase(name))) return;
  if (!aliases_.emplace(name, Alias{value, true}).second) return;
  for (const std::string& other : {lowerCase(name), upperCase(name)}) {
    if (other != name && !isLikeRegister) {
      aliases_.emplace(listing_.keep(other), Alias{value, true});
    }
  }
}

void RegisterAliases::forget(std::string_view name) {
  aliases_.erase(name);
  aliases_.erase(lowerCase(name));
  aliases_.erase(upperCase(name));
}

bool RegisterAliases::set(std::string_view name, std::string_view value) {
  if (isSet(value)) value = aliases_.at(value).value;
  if (const auto isRegister = listing_.syntax->assembler.isRegisterValue; isRegister && isRegister(value)) {
    aliases_.insert_or_assign(name, Alias{value, false});
    return true;
  }
  if (isSet(name)) aliases_.erase(name);
  return false;
}

bool RegisterAliases::isSet(std::string_view name) const {
  const auto found = aliases_.find(name);
  return found != aliases_.end() && !found->second.isRequested;
}

std::string_view RegisterAliases::replaceAll(std::string_view text) {
  const assembly::Syntax& syntax = *listing_.syntax;
  const std::string_view mnemonic = leadingName(text);
  std::string result;
  size_t copied = 0;
  bool inExpression = false;  // from a mark that only an expression can follow, to the end of the operand
  for (size_t at = mnemonic.size(); at < text.size();) {
    const std::string_view word = leadingName(text.substr(at));
    if (word.empty()) {
      const char c = text[at];
      if (c == ',' || syntax.assembler.expressionMarks.find(c) != text.npos) inExpression = c != ',';
      at += c == '%' || c == '@' ? 1 + leadingName(text.substr(at + 1)).size()
                                 : std::max<size_t>(matchVirtualName(text.substr(at)), 1);
      continue;
    }
    // An arrangement may follow, as in `state.4s`.
    auto found = aliases_.find(word);
    if (found == aliases_.end()) {
      found = aliases_.find(word.substr(0, word.rfind('.')));
      if (found != aliases_.end() && !found->second.isRequested) found = aliases_.end();
    }
    const size_t start = std::exchange(at, at + word.size());
    if (found == aliases_.end() || matchVirtualName(text.substr(at)) != 0) continue;
    // A label or a condition may have the same name as an alias of `.req`.
    if (found->second.isRequested &&
        (inExpression || (at == text.size() && syntax.endsInName(assembly::lowered(mnemonic)))))
      continue;
    result.append(text.substr(copied, start - copied)).append(found->second.value);
    copied = start + found->first.size();
  }
  return copied == 0 ? text : listing_.keep(std::move(result.append(text.substr(copied))));
}

}  // namespace usm::gas
