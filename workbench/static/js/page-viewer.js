// Lights a section both on the scan and in the list, and turns pages with the arrow keys.

function light({ target }) {
  const chosen = target.closest("[data-section]")?.dataset.section;
  for (const each of document.querySelectorAll("[data-section]")) {
    each.classList.toggle("lit", each.dataset.section === chosen);
  }
}

document.addEventListener("pointerover", light);
document.addEventListener("focusin", light);

document.addEventListener("keydown", (event) => {
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (modified || event.target.matches("input, .printed-table")) return;
  document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`)?.click();
});

document.querySelector("svg .cited")?.scrollIntoView({ block: "center" });
