// The buttons that copy the commands which a page suggests.

async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  // Where the clipboard is out of bounds, as in a notebook, the text is left selected.
  button.textContent = await navigator.clipboard?.writeText(code.textContent)
    .then(() => "Copied", () => null) ?? "Selected";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

document.addEventListener("click", ({ target }) => target.matches(".command button") && copy(target));
for (const button of document.querySelectorAll(".command button")) button.hidden = false;
