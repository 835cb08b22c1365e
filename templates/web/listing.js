// Colours the sources on a submission's page.

import { drawLine, tokenise } from "./highlight.js";

for (const listing of document.querySelectorAll("pre[data-language]")) {
  const lines = tokenise(listing.textContent ?? "", listing.getAttribute("data-language") ?? "");
  const last = lines.pop() ?? [];
  listing.replaceChildren();
  for (const tokens of lines) listing.append(drawLine([...tokens, ["\n", ""]]));
  if (last.length > 0) listing.append(drawLine(last));
}
