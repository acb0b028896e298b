// A question's anywidget. widget.py puts question.js before this file.

const STYLE_ID = "course-math-style";

async function render({ model, host, el }) {
  el.innerHTML = model.get("html");
  const stylesheet = await host.getModel(model.get("math_stylesheet"));
  if (document.getElementById(STYLE_ID)) return;
  const style = Object.assign(document.createElement("style"), { id: STYLE_ID });
  style.textContent = stylesheet.get("css");
  document.head.append(style);
}

export default { render };
