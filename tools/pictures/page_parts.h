#pragma once

#include <string_view>

// What is the same on every page of stages.
namespace usm::page {

constexpr std::string_view head = R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<style>
body { margin: 0; height: 100vh; display: flex; flex-direction: column; font: 14px sans-serif; color: #222; background: #fff }
header { padding: 8px 12px; border-bottom: 1px solid #bbb }
h1 { display: inline; margin-right: 1em; font-size: 16px }
main { display: flex; flex: 1; min-height: 0; overflow-x: auto }
details { flex: none; max-width: 70vw; overflow: auto; padding: 0 12px; border-right: 1px solid #ddd }
summary { position: sticky; top: 0; padding: 8px 0; background: #fff; font-weight: bold; white-space: nowrap; cursor: pointer }
details:not([open]) summary { writing-mode: vertical-lr }
pre, text { margin: 0; font: 12px monospace }
var, dfn { font-style: normal; color: #14509b; cursor: pointer }
.origin { outline: 1px dashed #b58900 }
var.lit { background: #ffe98a }
dfn.lit { background: #ffb35c; font-weight: bold }
rect { fill: #eef3fa; stroke: #557 }
text { text-anchor: middle }
.edge, .join { fill: none; stroke: #444; marker-end: url(#arrow) }
.join { stroke: #c0392b; stroke-dasharray: 5 3 }
</style>
)html";

constexpr std::string_view arrow =
    R"html(<svg width="0" height="0"><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4"
markerWidth="7" markerHeight="7" orient="auto"><path d="M0 0L8 4L0 8z" fill="#444"/></marker></svg>
)html";

constexpr std::string_view script = R"html(<script>
const values = document.querySelectorAll("#values li");
const status = document.getElementById("status");
const hint = status.textContent;
function descends(value, from) {
  while (value !== undefined && value !== from) value = values[value].dataset.origin;
  return value !== undefined;
}
document.querySelector("main").addEventListener("click", event => {
  if (event.target.closest("summary")) return;
  const chosen = event.target.dataset.value;
  for (const mention of document.querySelectorAll("[data-value]")) {
    const isLit = descends(mention.dataset.value, chosen);
    mention.classList.toggle("lit", isLit);
    mention.classList.toggle("origin", !isLit && descends(chosen, mention.dataset.value));
  }
  status.textContent = hint;
  if (chosen === undefined) return;
  const registers = new Set([...values].flatMap((value, i) =>
      descends(String(i), chosen) ? value.dataset.registers.split(" ").filter(Boolean) : []));
  status.textContent = "%" + values[chosen].textContent +
      (registers.size ? " ends up in " + [...registers].sort().join(", ") : " has no register of its own in the final code");
});
</script>
</html>
)html";

}  // namespace usm::page
