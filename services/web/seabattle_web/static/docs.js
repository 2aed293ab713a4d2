// Starts Swagger UI at /docs. The page is in a sandbox, where it can load no module and send no request.

const hidden = () => null;
document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);
Reflect.get(window, "SwaggerUIBundle")({
  domNode: document.querySelector("main"),
  spec: JSON.parse(document.getElementById("openapi")?.textContent ?? "{}"),
  supportedSubmitMethods: [],
  plugins: [() => ({ components: { authorizeBtn: hidden, authorizeOperationBtn: hidden } })],
});
