// Points the lines of the API page at this service, behind whatever prefix, and copies them.

const base = new URL(".", location.href).href.replace(/\/$/, "");
for (const span of document.querySelectorAll(".base")) span.textContent = base;

for (const button of document.querySelectorAll(".command button")) {
  const line = /** @type {HTMLElement} */ (button.previousElementSibling);
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(line);
    // The clipboard is only there over HTTPS and on this computer.
    const isCopied = await navigator.clipboard?.writeText(line.innerText).then(() => true, () => false);
    button.textContent = isCopied ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}
