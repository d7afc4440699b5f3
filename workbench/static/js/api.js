// The API reference. Its "Try it out" acts as the person who is signed in.
const main = document.getElementById("reference");
const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.onchange();

// Swagger UI leaves its title outside any landmark.
const inRegion = (Info, { React }) => (props) =>
  React.createElement("section", { "aria-label": document.title }, React.createElement(Info, props));

SwaggerUIBundle({
  domNode: main,
  url: main.dataset.schema,
  validatorUrl: null,
  defaultModelsExpandDepth: -1,
  plugins: [() => ({ wrapComponents: { InfoContainer: inRegion } })],
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = main.dataset.csrf;
    return request;
  },
});
