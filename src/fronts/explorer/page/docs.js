// Points the commands of the API page at this service, behind whatever prefix.

const base = new URL(".", location.href).href;
for (const code of document.querySelectorAll("pre code")) {
  code.textContent = code.textContent?.replaceAll("http://127.0.0.1:8464/", base) ?? "";
}
